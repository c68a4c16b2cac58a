// Memory is little-endian, and a vector's lanes lie in order.

def Word_SlotOp : Word_Op<"slot"> {
  let summary = "Room on the stack for `count` registers";
  let description = [{
    The room lasts until the function returns, and holds nothing at first. It is aligned to 8 bytes for
    each lane, up to 64. `count` is a positive constant, and the op stands outside all loops and branches.
  }] # FunctionExample<"", ["%count = arith.constant 5 : i64", "%0 = word.slot %count x vector<4xi64>"]>.text;
  let arguments = (ins TypeAttrOf<Word_Register>:$element, I64:$count);
  let results = (outs Res<Word_Address, "", [MemAlloc<AutomaticAllocationScopeResource>]>:$result);
  let assemblyFormat = "$count `x` $element attr-dict";
  let hasVerifier = 1;
}

def Word_TableOp : Word_PureOp<"table"> {
  let summary = "The address of constants";
  let description = [{
    `values` is a tensor of one dimension, of integers or doubles, each of a power of two of bytes. They lie
    in order, aligned to at least 8 bytes, and may not be written. Equal tables share their memory.
  }] # FunctionExample<"", ["%0 = word.table dense<[3, 5, 7]> : tensor<3xi64>"]>.text;
  let arguments = (ins ElementsAttr:$values);
  let results = (outs Word_Address:$result);
  let assemblyFormat = "$values attr-dict";
  let hasVerifier = 1;
}

def Word_OffsetOp : Word_PureOp<"offset"> {
  let summary = "An address plus a signed number of bytes";
  let description = [{
    The result may lie anywhere, so long as nothing is read or written there. `bytes` must not be secret.
  }] # FunctionExample<"%p: !word.ptr, %bytes: i64", ["%0 = word.offset %p, %bytes"]>.text;
  let arguments = (ins Word_Address:$base, I64:$bytes);
  let results = (outs Word_Address:$result);
  let assemblyFormat = "$base `,` $bytes attr-dict";
}

def Word_Alignment : ConfinedAttr<I32Attr, [IntPositive, AttrConstraint<
    CPred<"::llvm::cast<::mlir::IntegerAttr>($_self).getValue().isPowerOf2()">, "and a power of two">]>;

def Word_LoadOp : Word_Op<"load"> {
  let summary = "The register at an address";
  let description = [{
    The address is a multiple of `alignment` bytes. `again` asks that the load be neither shared with
    another nor moved. It can then be an operand of the instruction that uses it, and takes no register.
  }] # FunctionExample<"%p: !word.ptr", ["%0 = word.load again %p align 8 : vector<4xi64>"]>.text;
  let arguments = (ins Arg<Word_Address, "", [MemRead]>:$address, Word_Alignment:$alignment, UnitAttr:$again);
  let results = (outs Word_Register:$result);
  let assemblyFormat = "(`again` $again^)? $address `align` $alignment attr-dict `:` type($result)";
}

def Word_StoreOp : Word_Op<"store"> {
  let summary = "Writes a register at an address";
  let description = [{
    The address is a multiple of `alignment` bytes, and lies in no table.
  }] # FunctionExample<"%a: i32, %p: !word.ptr", ["word.store %a, %p align 1 : i32"]>.text;
  let arguments = (ins Word_Register:$value, Arg<Word_Address, "", [MemWrite]>:$address,
                       Word_Alignment:$alignment);
  let assemblyFormat = "$value `,` $address `align` $alignment attr-dict `:` type($value)";
}

def Word_PrefetchOp : Word_Op<"prefetch"> {
  let summary = "Asks that the memory at an address be brought into the cache";
  let description = [{
    It changes no value, and the address may lie anywhere.
  }] # FunctionExample<"%p: !word.ptr", ["word.prefetch %p"]>.text;
  let arguments = (ins Word_Address:$address);
  let assemblyFormat = "$address attr-dict";
}
