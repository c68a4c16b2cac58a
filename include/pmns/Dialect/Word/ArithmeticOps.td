// Arithmetic on one register, a lane at a time.

def Word_MulWideOp : Word_PureOp<"mul_wide", [SameTypeOperands]> {
  let summary = "A product that is twice as wide as its factors";
  let description = [{
    A result of `i128` is the product of two words. One of `i64` is the product of their low 32 bits.
    The factors are unsigned, unless the op says `signed`. The result is exact.
  }] # FunctionExample<"%a: i64, %v: vector<4xi64>", [
    "%0 = word.mul_wide signed %a, %a : i64 -> i128",
    "%1 = word.mul_wide %v, %v : vector<4xi64> -> vector<4xi64>"]>.text;
  let arguments = (ins Word_Words:$lhs, Word_Words:$rhs, UnitAttr:$isSigned);
  let results = (outs Word_Integers:$result);
  let assemblyFormat = "(`signed` $isSigned^)? $lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)";
  let hasVerifier = 1;
}

def Word_Madd52Op : Word_PureOp<"madd52", [SameOperandsAndResultType]> {
  let summary = "acc plus one half of a product of 52-bit words";
  let description = [{
    Multiplies the low 52 bits of `lhs` and `rhs`, and adds the product's low 52 bits to `acc`, or with
    `high` its upper 52. The term is in [0, 2^52), and the sum wraps modulo 2^64.
  }] # FunctionExample<"%acc: vector<8xi64>, %a: vector<8xi64>",
                       ["%0 = word.madd52 high %acc, %a, %a : vector<8xi64>"]>.text;
  let arguments = (ins Word_Words:$acc, Word_Words:$lhs, Word_Words:$rhs, UnitAttr:$high);
  let results = (outs Word_Words:$result);
  let assemblyFormat = "(`high` $high^)? $acc `,` $lhs `,` $rhs attr-dict `:` type($result)";
}

def Word_FmaOp : Word_PureOp<"fma", [SameOperandsAndResultType]> {
  let summary = "lhs * rhs + acc in doubles, rounded once";
  let description = [{
    The result is exact if a double can hold it. The target must have a fused multiply-add.
  }] # FunctionExample<"%a: f64, %acc: f64", ["%0 = word.fma %a, %a, %acc : f64"]>.text;
  let arguments = (ins Word_Doubles:$lhs, Word_Doubles:$rhs, Word_Doubles:$acc);
  let results = (outs Word_Doubles:$result);
  let assemblyFormat = "$lhs `,` $rhs `,` $acc attr-dict `:` type($result)";
}

def Word_RoundOp : Word_PureOp<"round", [SameOperandsAndResultType]> {
  let summary = "The nearest integer, as a double";
  let description = [{
    The result is within 1/2 of the input, and even in a tie, whatever rounding mode the caller has set.
    The target must have a fused multiply-add.
  }] # FunctionExample<"%a: vector<4xf64>", ["%0 = word.round %a : vector<4xf64>"]>.text;
  let arguments = (ins Word_Doubles:$input);
  let results = (outs Word_Doubles:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def Word_SubtractOnceOp : Word_PureOp<"subtract_once", [SameOperandsAndResultType]> {
  let summary = "lhs - rhs, or lhs if that would be negative";
  let description = [{
    The lanes are `i64` or `i128`, and neither operand may be negative. For lhs < 2 rhs the result is in
    [0, rhs). Where rhs is 0, as in the spare lanes of a packed array, any lhs is its own result.
  }] # FunctionExample<"%a: i64, %p: i64", ["%0 = word.subtract_once %a, %p : i64"]>.text;
  let arguments = (ins Word_Integers:$lhs, Word_Integers:$rhs);
  let results = (outs Word_Integers:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Word_ByteSwapOp : Word_PureOp<"byte_swap", [SameOperandsAndResultType]> {
  let summary = "The bytes of an integer in the opposite order";
  let description = [{
    Memory is little-endian, so this follows the load of a big-endian integer, or precedes its store.
  }] # FunctionExample<"%a: i32", ["%0 = word.byte_swap %a : i32"]>.text;
  let arguments = (ins AnyTypeOf<[I16, I32, I64]>:$input);
  let results = (outs AnyTypeOf<[I16, I32, I64]>:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def Word_Hideable : AnyTypeOf<[Word_Words, Word_RegisterOf<"isSignlessInteger(32)", "i32 or vector of i32">,
                               Word_Address]>;

def Word_OpaqueOp : Word_PureOp<"opaque", [SameOperandsAndResultType]> {
  let summary = "The same value, about which no later pass may assume anything";
  let description = [{
    An optimiser that sees that a word is 0 or -1 may turn the arithmetic on it into a branch. This op
    hides that, and costs no instruction.
  }] # FunctionExample<"%mask: i64", ["%0 = word.opaque %mask : i64"]>.text;
  let arguments = (ins Word_Hideable:$input);
  let results = (outs Word_Hideable:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def Word_SelectOp : Word_PureOp<"select", [SameVariadicOperandSize,
    RangedTypesMatchWith<"the choices have the results' types", "results", "ifSet", "$_self">,
    RangedTypesMatchWith<"the choices have the results' types", "results", "ifClear", "$_self">]> {
  let summary = "One of two lists of registers, by a secret mask";
  let description = [{
    Gives `ifSet` in the lanes where `mask` is -1, and `ifClear` where it is 0. It may hold nothing else.
    The registers are of one type, with lanes of `i32`, `i64`, `i128` or `f64`. The mask has as many lanes,
    or is one word for all the lanes of up to 64 bits.

    Unlike `arith.select`, it never becomes a branch. It is a conditional move, or arithmetic on an
    opaque mask.
  }] # FunctionExample<"%mask: i64, %a: i64, %b: i64",
                       ["%swapped:2 = word.select %mask : i64, [%b, %a], [%a, %b] : i64, i64"]>.text;
  let arguments = (ins Word_Words:$mask, Variadic<Word_Register>:$ifSet, Variadic<Word_Register>:$ifClear);
  let results = (outs Variadic<Word_Register>:$results);
  let assemblyFormat =
      "$mask `:` type($mask) `,` ` ` `[` $ifSet `]` `,` ` ` `[` $ifClear `]` attr-dict `:` type($results)";
  let hasVerifier = 1;
}
