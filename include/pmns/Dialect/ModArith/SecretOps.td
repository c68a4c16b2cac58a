#ifndef PMNS_MODARITH_SECRETOPS_TD
#define PMNS_MODARITH_SECRETOPS_TD

include "pmns/Dialect/ModArith/FieldOps.td"

class ModArith_SecretOp<string mnemonic, string text> : ModArith_BinaryOp<mnemonic, ModArith_SecretType> {
  let summary = text;
  let description = [{
    The operands and the result have one width, and so are in [0, 2^width).
  }] # SecretExample<"%x: !byte, %y: !byte", ["%r = modarith." # mnemonic # " %x, %y : !byte"]>.text;
}

def ModArith_AndOp : ModArith_SecretOp<"and", "Bitwise and of secret integers">;
def ModArith_OrOp : ModArith_SecretOp<"or", "Bitwise or of secret integers">;
def ModArith_XorOp : ModArith_SecretOp<"xor", "Bitwise exclusive or of secret integers">;
def ModArith_IntAddOp : ModArith_SecretOp<"int_add", "lhs + rhs modulo 2^width">;
def ModArith_IntSubOp : ModArith_SecretOp<"int_sub", "lhs - rhs modulo 2^width">;
def ModArith_IntMulOp : ModArith_SecretOp<"int_mul", "lhs * rhs modulo 2^width">;

def ModArith_IntInverseOp : ModArith_Op<"int_inverse", [Pure, SameOperandsAndResultType]> {
  let summary = "The inverse of a secret integer modulo an odd constant of the same width, or 0 for 0";
  let description = [{
    The result is below the modulus. It means nothing for any other input with no inverse. The attribute
    `modarith.uniform` promises that all lanes hold one value, which is then inverted only once.
  }] # SecretExample<"%x: !byte", [
      "%r = modarith.int_inverse %x mod 251 : !byte"]>.text;
  let arguments = (ins ModArith_SecretType:$input, ModArith_IntAttr:$modulus);
  let results = (outs ModArith_SecretType:$result);
  let assemblyFormat = "$input `mod` $modulus attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def ModArith_BitsOp : ModArith_Op<"bits", [Pure]> {
  let summary = "floor(input / 2^offset) modulo 2^width; a negative offset shifts left";
  let description = [{
    The result's type gives the width, and it is in [0, 2^width). Bits beyond either end of the input are
    zero.
  }] # SecretExample<"%x: !byte", [
      "%top = modarith.bits %x from 7 : !byte -> !bit"]>.text;
  let arguments = (ins ModArith_SecretType:$input, SI32Attr:$offset);
  let results = (outs ModArith_SecretType:$result);
  let assemblyFormat =
      "$input `from` $offset attr-dict `:` qualified(type($input)) `->` qualified(type($result))";
}

def ModArith_IsZeroOp : ModArith_Op<"is_zero", [Pure]> {
  let summary = "Whether a secret integer is 0. For an element, decode it first.";
  let description = [{
    The result is 1 for zero, and 0 for any other input.
  }] # SecretExample<"%x: !byte", [
      "%zero = modarith.is_zero %x : !byte -> !bit"]>.text;
  let arguments = (ins ModArith_SecretType:$input);
  let results = (outs ModArith_Bit:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($input)) `->` type($result)";
}

def ModArith_SelectOp : ModArith_Op<"select", [Pure, Bounded, AllTypesMatch<["ifSet", "ifClear", "result"]>]> {
  let summary = "bit ? ifSet : ifClear, by a mask that LLVM cannot see through";
  let description = [{
    Both values are read, and no branch is taken. The result's bound is the larger of theirs.
  }] # FieldExample<"%bit: !modarith.secret<1>, %a: !f, %b: !f", [
      "%r = modarith.select %bit, %a, %b : !modarith.secret<1>, !f"]>.text;
  let arguments = (ins ModArith_Bit:$bit, ModArith_Data:$ifSet, ModArith_Data:$ifClear);
  let results = (outs ModArith_Data:$result);
  let assemblyFormat = "$bit `,` $ifSet `,` $ifClear attr-dict `:` type($bit) `,` type($result)";
  let hasFolder = 1;
}

def ModArith_SwapOp : ModArith_Op<"swap", [Pure, Bounded, AllTypesMatch<["lhs", "rhs", "first", "second"]>]> {
  let summary = "bit ? (rhs, lhs) : (lhs, rhs), by a mask that LLVM cannot see through";
  let description = [{
    No branch is taken. Each result's bound is the larger of the operands'.
  }] # FieldExample<"%bit: !modarith.secret<1>, %a: !f, %b: !f", [
      "%r:2 = modarith.swap %bit, %a, %b : !modarith.secret<1>, !f"]>.text;
  let arguments = (ins ModArith_Bit:$bit, ModArith_Data:$lhs, ModArith_Data:$rhs);
  let results = (outs ModArith_Data:$first, ModArith_Data:$second);
  let assemblyFormat = "$bit `,` $lhs `,` $rhs attr-dict `:` type($bit) `,` type($first)";
}

def ModArith_RandomizeOp : ModArith_Op<"randomize", [Pure, AllTypesMatch<["input", "result"]>]> {
  let summary = "The same element, in a form that `random` picks. Only PMNS lowers it.";
  let description = [{
    `random` has a byte for each coefficient, and the system must have `random_bits`. See `pmns.randomize` for
    the bound.
  }] # FieldExample<"%a: !f, %random: !modarith.secret<16>", [
      "%r = modarith.randomize %a, %random : !f, !modarith.secret<16>"]>.text;
  let arguments = (ins ModArith_ElemType:$input, ModArith_SecretType:$random);
  let results = (outs ModArith_ElemType:$result);
  let assemblyFormat = "$input `,` $random attr-dict `:` qualified(type($input)) `,` qualified(type($random))";
}

def ModArith_FromMaskOp : ModArith_Op<"from_mask", [Pure]> {
  let summary = "In lane i, bit i of a C argument";
  let description = [{
    The result is 0 or 1, and is treated as secret from here on.
  }] # SecretExample<"%mask: i64", [
      "%bit = modarith.from_mask %mask : !bit"]>.text;
  let arguments = (ins I64:$mask);
  let results = (outs ModArith_Bit:$result);
  let assemblyFormat = "$mask attr-dict `:` type($result)";
}

def ModArith_ToMaskOp : ModArith_Op<"to_mask", [Pure]> {
  let summary = "A word with lane i's bit in bit i, for a C result. This declassifies the bits.";
  let description = [{
    The result is below 2^lanes.
  }] # SecretExample<"%bit: !bit", [
      "%mask = modarith.to_mask %bit : !bit"]>.text;
  let arguments = (ins ModArith_Bit:$bit);
  let results = (outs I64:$mask);
  let assemblyFormat = "$bit attr-dict `:` type($bit)";
}

#endif
