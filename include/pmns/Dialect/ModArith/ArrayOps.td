#ifndef PMNS_MODARITH_ARRAYOPS_TD
#define PMNS_MODARITH_ARRAYOPS_TD

include "pmns/Dialect/ModArith/Types.td"

// What code over arrays needs, beside loads and stores of whole values.

def ModArith_CarveOp : ModArith_Op<"carve", [Pure]> {
  let summary = "The address `offset` bytes further on, as the start of an array of its own";
  let description = [{
    This divides a C caller's scratch space into arrays of different types. It promises that they do not
    overlap, which nothing checks. Elements there are reduced, as in all the caller's memory.
  }] # FieldExample<"%scratch: !modarith.ptr, %offset: i64", [
      "%array = modarith.carve %scratch at %offset in !modarith.ptr<!f>"]>.text;
  let arguments = (ins ModArith_BytePtr:$base, I64:$offset);
  let results = (outs ModArith_PtrType:$result);
  let assemblyFormat = "$base `at` $offset attr-dict `` custom<Pointer>(type($result))";
  let hasVerifier = 1;
}

def ModArith_LoadRowsOp : ModArith_Op<"load_rows", [MemoryEffects<[MemRead]>]> {
  let summary = "In each lane, the row with that lane's index";
  let description = [{
    A *row* is one lane of a value, with its words next to each other. So the memory of one value holds a row
    for each lane, but what `store_rows` writes only `load_rows` can read. There is an index for each lane, or
    one for all. The result has the bound of a load.
  }] # FieldExample<"%base: !modarith.ptr<!f>, %i: i64, %j: i64", [
      "%a = modarith.load_rows %base[%i, %j] : !f in !modarith.ptr<!f>"]>.text;
  let arguments = (ins ModArith_PtrType:$base, Variadic<I64>:$indices);
  let results = (outs ModArith_Data:$result);
  let assemblyFormat = "$base `[` $indices `]` attr-dict `:` type($result) `` custom<Pointer>(type($base))";
  let hasVerifier = 1;
}

def ModArith_StoreRowsOp : ModArith_Op<"store_rows", [MemoryEffects<[MemWrite]>]> {
  let summary = "Writes each lane to the row with its index";
  let description = [{
    There is an index for each lane, or one for the first lane alone. Of lanes with the same index, the last
    is kept. The value must keep to the same bound as in a store.
  }] # FieldExample<"%a: !f, %base: !modarith.ptr<!f>, %i: i64, %j: i64", [
      "modarith.store_rows %a, %base[%i, %j] : !f in !modarith.ptr<!f>"]>.text;
  let arguments = (ins ModArith_Data:$value, ModArith_PtrType:$base, Variadic<I64>:$indices);
  let assemblyFormat =
      "$value `,` $base `[` $indices `]` attr-dict `:` type($value) `` custom<Pointer>(type($base))";
  let hasVerifier = 1;
}

def ModArith_PublicBytes : ConfinedAttr<I64Attr, [AttrConstraint<
    CPred<"::llvm::is_contained({1, 2, 4, 8}, ::llvm::cast<::mlir::IntegerAttr>($_self).getInt())">,
    "of 1, 2, 4 or 8">]>;

def ModArith_LoadPublicOp : ModArith_Op<"load_public", [MemoryEffects<[MemRead]>]> {
  let summary = "An unsigned public integer from `bytes` unaligned little-endian bytes";
  let description = [{
    Any memory may hold a secret, so this declassifies. If the result reaches a branch or an address,
    `analyse-secrecy` marks the function as variable-time.
  }] # FieldExample<"%address: !modarith.ptr", [
      "%n = modarith.load_public 4 at %address"]>.text;
  let arguments = (ins ModArith_BytePtr:$address, ModArith_PublicBytes:$bytes);
  let results = (outs I64:$result);
  let assemblyFormat = "$bytes `at` $address attr-dict";
}

def ModArith_StorePublicOp : ModArith_Op<"store_public", [MemoryEffects<[MemWrite]>]> {
  let summary = "The low `bytes` bytes of a public integer, unaligned and little-endian";
  let description = [{
    It writes once, however many lanes there are.
  }] # FieldExample<"%n: i64, %address: !modarith.ptr", [
      "modarith.store_public %n, 4 at %address"]>.text;
  let arguments = (ins I64:$value, ModArith_BytePtr:$address, ModArith_PublicBytes:$bytes);
  let assemblyFormat = "$value `,` $bytes `at` $address attr-dict";
}

def ModArith_PrefetchOp : ModArith_Op<"prefetch"> {
  let summary = "Asks that the memory at an address be brought into the cache";
  let description = [{
    It changes no value, and the address may lie anywhere. Like any other, the address shows in the timing.
  }] # FieldExample<"%address: !modarith.ptr", [
      "modarith.prefetch %address"]>.text;
  let arguments = (ins ModArith_PtrType:$address);
  let assemblyFormat = "$address attr-dict `` custom<Pointer>(type($address))";
}

def ModArith_ForeignCallOp : ModArith_Op<"foreign_call", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "Calls `callee(target, source, count)`, a public function of another module of the object";
  let description = [{
    Two modules may hold elements in different systems. One asks the other to turn its own into bytes, or
    back. The callee returns nothing, and only the linking of the modules checks that it exists.
  }] # FieldExample<"%target: !modarith.ptr, %source: !modarith.ptr, %count: i64", [
      "modarith.foreign_call \"other.to_integers\"(%target, %source, %count)"]>.text;
  let arguments = (ins StrAttr:$callee, ModArith_BytePtr:$target, ModArith_BytePtr:$source, I64:$count);
  let assemblyFormat = "$callee `(` $target `,` $source `,` $count `)` attr-dict";
}

#endif
