#ifndef PMNS_MODARITH_FIELDOPS_TD
#define PMNS_MODARITH_FIELDOPS_TD

include "pmns/Dialect/ModArith/Types.td"

def ModArith_ConstantOp : ModArith_Op<"constant", [Pure, ConstantLike, Bounded]> {
  let summary = "A constant in [0, p), or in the range of a secret type";
  let description = [{
    An element's value is in [0, p), and a secret integer's is in [0, 2^width). An encoded constant has the
    bound of its own words.
  }] # FieldExample<"", [
      "%three = modarith.constant 3 : !f",
      "%byte = modarith.constant 255 : !modarith.secret<8>"]>.text;
  let arguments = (ins ModArith_IntAttr:$value);
  let results = (outs AnyTypeOf<[ModArith_FieldLike, ModArith_SecretType]>:$result);
  let assemblyFormat = "$value attr-dict `:` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

class ModArith_BinaryOp<string mnemonic, Type type, list<Trait> traits = []>
    : ModArith_Op<mnemonic, traits # [Pure, SameOperandsAndResultType]> {
  let arguments = (ins type:$lhs, type:$rhs);
  let results = (outs type:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($result))";
}

class ModArith_UnaryOp<string mnemonic, Type type, list<Trait> traits = []>
    : ModArith_Op<mnemonic, traits # [Pure, SameOperandsAndResultType]> {
  let arguments = (ins type:$input);
  let results = (outs type:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($result))";
}

let hasFolder = 1 in {

let hasCanonicalizeMethod = 1 in {

def ModArith_AddOp : ModArith_BinaryOp<"add", ModArith_FieldLike, [Commutative, Bounded]> {
  let summary = "lhs + rhs";
  let description = [{
    The sum in the field. Encoded operands, wide ones too, are added word by word, so the result's bound is
    the sum of theirs. Montgomery's radix 64 is the exception: it takes reduced values and gives one.
  }] # FieldExample<"%a: !f, %b: !f", [
      "%r = modarith.add %a, %b : !f"]>.text;
}

def ModArith_SubOp : ModArith_BinaryOp<"sub", ModArith_FieldLike, [Bounded]> {
  let summary = "lhs - rhs";
  let description = [{
    The difference in the field. Its bound follows as that of `modarith.add` does, and may reach below zero.
  }] # FieldExample<"%a: !f, %b: !f", [
      "%r = modarith.sub %a, %b : !f"]>.text;
}

def ModArith_MulOp : ModArith_BinaryOp<"mul", ModArith_ElemType, [Commutative]> {
  let summary = "lhs * rhs";
  let description = [{
    The product in the field. It takes no encoded values, and so has no bound: a conversion turns it into a
    product and a reduction.
  }] # FieldExample<"%a: !f, %b: !f", [
      "%r = modarith.mul %a, %b : !f"]>.text;
}

def ModArith_ScaleOp : ModArith_UnaryOp<"scale", ModArith_FieldLike, [Bounded]> {
  let summary = "factor * input, for a small factor";
  let description = [{
    The multiple by a signed 32-bit constant. Encoded, its bound is the input's times the factor. A conversion
    turns it into a product if the representation has no room for that.
  }] # FieldExample<"%a: !f", [
      "%r = modarith.scale %a by -3 : !f"]>.text;
  let arguments = (ins ModArith_FieldLike:$input, SI32Attr:$factor);
  let assemblyFormat = "$input `by` $factor attr-dict `:` type($result)";
}

} // hasCanonicalizeMethod

def ModArith_NegOp : ModArith_UnaryOp<"neg", ModArith_FieldLike, [Bounded]> {
  let summary = "-input";
  let description = [{
    The additive inverse. Its bound is that of `modarith.scale` by -1.
  }] # FieldExample<"%a: !f", [
      "%r = modarith.neg %a : !f"]>.text;
}

def ModArith_SquareOp : ModArith_UnaryOp<"square", ModArith_ElemType> {
  let summary = "input^2";
  let description = [{
    As `modarith.mul` of the input by itself, which most representations do with about half the word products.
    It has no bound.
  }] # FieldExample<"%a: !f", [
      "%r = modarith.square %a : !f"]>.text;
}

let hasVerifier = 1,
    assemblyFormat = "$input attr-dict `:` qualified(type($input)) `->` qualified(type($result))" in {

def ModArith_EncodeOp : ModArith_Op<"encode", [Pure]> {
  let summary = "The residue of an integer as wide as p";
  let description = [{
    The integer must have exactly as many bits as p, so it is below 2p. The result is its residue. In GF(p^m)
    the same holds for each coefficient.
  }] # FieldExample<"%x: !modarith.secret<7>", [
      "%r = modarith.encode %x : !modarith.secret<7> -> !f"]>.text;
  let arguments = (ins ModArith_SecretType:$input);
  let results = (outs ModArith_ElemType:$result);
}

def ModArith_DecodeOp : ModArith_Op<"decode", [Pure]> {
  let summary = "The one integer in [0, p) that an element stands for";
  let description = [{
    The result is in [0, p), with as many bits as p. Equal elements give equal integers, whatever their forms.
  }] # FieldExample<"%a: !f", [
      "%x = modarith.decode %a : !f -> !modarith.secret<7>"]>.text;
  let arguments = (ins ModArith_ElemType:$input);
  let results = (outs ModArith_SecretType:$result);
}

} // hasVerifier
} // hasFolder

#endif
