// Ops on unsigned integers of full words. Those have 64 bits, unless the modulus is one word of 32.

def Limb_FullWords : Type<Or<[Limb_Words.predicate, And<[Limb_Unpacked<I32, "i32">.predicate,
    CPred<"::llvm::cast<::mlir::ShapedType>($_self).getNumElements() <= 2">]>]>,
    "unpacked array of i64, or of one or two i32", "::mlir::RankedTensorType">;

class Limb_FitsModulus<string array, int times = 1, int odd = 1>
    : CPred<"::mlir::limb::fitsModulus(" # array # ".getType(), getModulus(), " # times # ", " # odd # ")">;

class Limb_FullWordOp<string mnemonic,
                      Pred fits = Or<[Limb_FitsModulus<"$lhs", 1, 0>, Limb_FitsModulus<"$lhs", 2, 0>]>,
                      string text = "as long as the operands, or half as long">
    : Limb_Op<mnemonic, [SameOperandsAndResultType, PredOpTrait<"the modulus is " # text, fits>]> {
  let arguments = (ins Limb_FullWords:$lhs, Limb_FullWords:$rhs, DenseI64ArrayAttr:$modulus);
  let results = (outs Limb_FullWords:$result);
  let assemblyFormat = "$lhs `,` $rhs `mod` custom<Digits>($modulus) attr-dict `:` type($result)";
}

def Limb_AddModOp : Limb_FullWordOp<"add_mod"> {
  let summary = "lhs + rhs modulo p, in [0, p)";
  let description = [{
    The operands and the modulus p are unsigned integers of n full words, lowest first. The sum must
    be below 2p, and for n = 1, `rhs` at most p. Operands of 2n words are added modulo p 2^(64 n) instead.

    The ops on full words need the carry flag, and so work on one lane. The exception is n = 1, in this op,
    `sub_mod`, `add_words`, `sub_words`, `mul_words`, `mont_mul` and `mont_reduce`. They then work in any number
    of lanes, and the word may also be an `i32`, for which 2^32 stands in place of 2^64.
  }] # FunctionExample<"%a: tensor<2xi64>, %b: tensor<2xi64>", [
    "%0 = limb.add_mod %a, %b mod [-1, 9223372036854775807] : tensor<2xi64>"]>.text;
}

def Limb_SubModOp : Limb_FullWordOp<"sub_mod"> {
  let summary = "lhs - rhs modulo p, in [0, p)";
  let description = [{
    The result is lhs - rhs, plus p if that is negative. The operands are unsigned integers of n full words,
    and `rhs` is below p. In words of 64 bits `lhs` may be larger, and the result is then at most `lhs`.

    With 2n words, p 2^(64 n) stands for p.
  }] # FunctionExample<"%a: tensor<2xi64>, %b: tensor<2xi64>", [
    "%0 = limb.sub_mod %a, %b mod [-1, 9223372036854775807] : tensor<2xi64>"]>.text;
}

def Limb_MontMulOp : Limb_FullWordOp<"mont_mul", Limb_FitsModulus<"$lhs">, "odd and as long as the operands"> {
  let summary = "lhs * rhs / 2^(64 n) modulo p, in [0, p)";
  let description = [{
    Montgomery's product, with a row of the reduction after each row of the product. The operands have
    n full words. With R = 2^(64 n), their product is below p R. Unless n is 1, each is below p or at
    most R - p.

    With the attribute `lazy`, p is not subtracted at the end. The operands have the same limits. The result is
    (lhs rhs + q p) / R, for the q in [0, R) that makes the division exact, and must be below R. It always is
    if lhs rhs / R + p is at most R.
  }] # FunctionExample<"%a: tensor<2xi64>, %b: tensor<2xi64>", [
    "%0 = limb.mont_mul %a, %b mod [-1, 9223372036854775807] : tensor<2xi64>"]>.text;
  let arguments = (ins Limb_FullWords:$lhs, Limb_FullWords:$rhs, DenseI64ArrayAttr:$modulus, UnitAttr:$lazy);
}

def Limb_MontSquareOp : Limb_Op<"mont_square", [SameOperandsAndResultType,
    PredOpTrait<"the modulus is odd and as long as the operand",
                CPred<"::mlir::limb::fitsModulus($input.getType(), getModulus())">>,
    PredOpTrait<"the operand has at most nine words", CPred<"getModulus().size() <= kMaxWords">>]> {
  let summary = "input^2 / 2^(64 n) modulo p, in [0, p)";
  let description = [{
    As `limb.mont_mul` of the input by itself, but each cross product is made once. The input has at most
    nine words.
  }] # FunctionExample<"%a: tensor<2xi64>", [
    "%0 = limb.mont_square %a mod [-1, 9223372036854775807] : tensor<2xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, DenseI64ArrayAttr:$modulus, UnitAttr:$lazy);
  let results = (outs Limb_Words:$result);
  let assemblyFormat = "$input `mod` custom<Digits>($modulus) attr-dict `:` type($result)";
  let extraClassDeclaration = [{
    /// A row of a longer one would not fit in registers.
    static constexpr size_t kMaxWords = 9;
    /// Whether a square of so many words is quicker than a product.
    static bool pays(size_t words) { return words > 2 && words <= kMaxWords; }
  }];
}

def Limb_AddWordsOp : Limb_Op<"add_words", [SameOperandsAndResultType]> {
  let summary = "lhs + rhs modulo 2^(64 n)";
  let description = [{
    The operands are unsigned integers of n full words. One or two words may be in any number of lanes.
  }] # FunctionExample<"%a: tensor<2xi64>, %b: tensor<2xi64>", [
    "%0 = limb.add_words %a, %b : tensor<2xi64>"]>.text;
  let arguments = (ins Limb_FullWords:$lhs, Limb_FullWords:$rhs);
  let results = (outs Limb_FullWords:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def Limb_SubWordsOp : Limb_Op<"sub_words", [SameOperandsAndResultType]> {
  let summary = "lhs - rhs modulo 2^(64 n)";
  let description = [{
    The operands are unsigned integers of n full words. One or two words may be in any number of lanes.
  }] # FunctionExample<"%a: tensor<2xi64>, %b: tensor<2xi64>", [
    "%0 = limb.sub_words %a, %b : tensor<2xi64>"]>.text;
  let arguments = (ins Limb_FullWords:$lhs, Limb_FullWords:$rhs);
  let results = (outs Limb_FullWords:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def Limb_AddWrapOp : Limb_Op<"add_wrap", [SameOperandsAndResultType,
    PredOpTrait<"`worth` has from one word to as many as the operands",
                CPred<"!getWorth().empty() && int64_t(getWorth().size()) <= ::mlir::limb::sizeOf($lhs)">>]> {
  let summary = "lhs + rhs, where a carry out of the last word counts as `worth`";
  let description = [{
    The operands are unsigned integers of n full words, on one lane. If their sum carries, it loses
    2^(64 n) and gains `worth`, and must then fit as many words as `worth` has.
  }] # FunctionExample<"%a: tensor<4xi64>, %b: tensor<4xi64>", [
    "%0 = limb.add_wrap %a, %b worth [38] : tensor<4xi64>"]>.text;
  let arguments = (ins Limb_Words:$lhs, Limb_Words:$rhs, DenseI64ArrayAttr:$worth);
  let results = (outs Limb_Words:$result);
  let assemblyFormat = "$lhs `,` $rhs `worth` custom<Digits>($worth) attr-dict `:` type($result)";
}

def Limb_ScaleWordsOp : Limb_Op<"scale_words", [
    PredOpTrait<"the result has one word more than the input",
                CPred<"::mlir::limb::sizeOf($result) == ::mlir::limb::sizeOf($input) + 1">>]> {
  let summary = "factor * input, exactly";
  let description = [{
    The input is an unsigned integer of full words, on one lane.
  }] # FunctionExample<"%a: tensor<2xi64>", [
    "%0 = limb.scale_words %a by 121665 : tensor<2xi64> -> tensor<3xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, ConfinedAttr<I64Attr, [IntPositive]>:$factor);
  let results = (outs Limb_Words:$result);
  let assemblyFormat = "$input `by` $factor attr-dict `:` type($input) `->` type($result)";
}

def Limb_MulWordsOp : Limb_Op<"mul_words", [SameTypeOperands, SameOperandsAndResultElementType,
    PredOpTrait<"the result is twice as long as the operands",
                CPred<"::mlir::limb::sizeOf($result) == 2 * ::mlir::limb::sizeOf($lhs)">>]> {
  let summary = "lhs * rhs, exactly";
  let description = [{
    The operands are unsigned integers of n full words, on one lane unless n is 1. The result has 2n.
  }] # FunctionExample<"%a: tensor<2xi64>, %b: tensor<2xi64>", [
    "%0 = limb.mul_words %a, %b : tensor<2xi64> -> tensor<4xi64>"]>.text;
  let arguments = (ins Limb_FullWords:$lhs, Limb_FullWords:$rhs);
  let results = (outs Limb_FullWords:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)";
}

def Limb_SquareWordsOp : Limb_Op<"square_words", [
    PredOpTrait<"the result is twice as long as the input, which has at most nine words",
                CPred<"::mlir::limb::sizeOf($result) == 2 * ::mlir::limb::sizeOf($input) && "
                      "::mlir::limb::sizeOf($input) <= int64_t{MontSquareOp::kMaxWords}">>]> {
  let summary = "input^2, exactly";
  let description = [{
    As `limb.mul_words` of the input by itself, but each cross product is made once. The input has at most
    nine words.
  }] # FunctionExample<"%a: tensor<3xi64>", [
    "%0 = limb.square_words %a : tensor<3xi64> -> tensor<6xi64>"]>.text;
  let arguments = (ins Limb_Words:$input);
  let results = (outs Limb_Words:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
}

def Limb_MontReduceOp : Limb_Op<"mont_reduce", [SameOperandsAndResultElementType,
    PredOpTrait<"the modulus is odd, as long as the result and half as long as the input",
                And<[Limb_FitsModulus<"$result">, Limb_FitsModulus<"$input", 2>]>>]> {
  let summary = "input / 2^(64 n) modulo p, in [0, p)";
  let description = [{
    Montgomery's reduction of an unsigned integer below p 2^(64 n), in 2n full words, on one lane unless n is 1.
  }] # FunctionExample<"%a: tensor<4xi64>", [
    "%0 = limb.mont_reduce %a mod [-1, 9223372036854775807] : tensor<4xi64> -> tensor<2xi64>"]>.text;
  let arguments = (ins Limb_FullWords:$input, DenseI64ArrayAttr:$modulus);
  let results = (outs Limb_FullWords:$result);
  let assemblyFormat = "$input `mod` custom<Digits>($modulus) attr-dict `:` type($input) `->` type($result)";
}

def Limb_SolinasReduceOp : Limb_Op<"solinas_reduce"> {
  let summary = "An integer below 2p that is congruent to the input, for p = 2^k - c with a short c";
  let description = [{
    The input is below 2^bits, in full words, on one lane. Since 2^k = c modulo p, its high part is
    multiplied by c and added to its low part, until little is left above bit k. c must be short enough
    for four such steps to do. If p fills its last word, the result is below p.
  }] # FunctionExample<"%a: tensor<4xi64>", [
    "%0 = limb.solinas_reduce %a bits 256 mod [-1, 9223372036854775807] : tensor<4xi64> -> tensor<2xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, I32Attr:$bits, DenseI64ArrayAttr:$modulus);
  let results = (outs Limb_Words:$result);
  let assemblyFormat =
      "$input `bits` $bits `mod` custom<Digits>($modulus) attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    Folding getFolding() { return Folding::of(fromWords(getModulus()), getBits()).value_or(Folding()); }
  }];
}
