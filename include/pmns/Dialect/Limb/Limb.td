#ifndef PMNS_LIMB_TD
#define PMNS_LIMB_TD

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "pmns/Support/FunctionExample.td"

def Limb_Dialect : Dialect {
  let name = "limb";
  let cppNamespace = "::mlir::limb";
  let summary = "Arrays of machine words";
  let description = [{
    `limb` is where the representations meet. Each lowers once, to these ops and to elementwise `arith`
    ops, and `limb-to-word` lowers those once. So no code is written for a pair of a representation and
    a target. An op works on whole arrays, which leaves the choice of loops and registers open.

    An array's type gives its shape in registers. Each word of a `tensor<6xf64>` has a register of its
    own, in which the lanes are separate inputs. A `vector<6xf64>` is *packed*: it is one input, with up
    to eight words to a register. A *limb* is a word that holds one digit of an integer. An array of `i32`
    or `i128` is never packed. A register has twice as many lanes of `i32` as of `i64`.

    A product of two limbs by two, in `mont`, where `!e` is an element and `!w` an unreduced product:

    ```text
    %t = mont.product %a, %b : !e -> !w
    ```

    The same in `limb`, for a radix below 32:

    ```text
    %t = limb.mac u32 %zero, %a, %b {pattern = dense<[[0, 1, -1, -1], [-1, 0, 1, -1]]> : tensor<2x4xi32>}
        : tensor<4xi64>, tensor<2xi64>, tensor<2xi64>
    ```

    An op that multiplies names its *multiplier*, which says what acc + a * b means:

    | Multiplier | Factors | The term that is added |
    |---|---|---|
    | `wrap` | Integers | The product, modulo the word |
    | `s64` | Signed `i64` | The whole product, to an `i128` |
    | `s32`, `u32` | The low 32 bits of an `i64`, signed or unsigned | The whole product |
    | `lo52`, `hi52` | The low 52 bits of an `i64` | The low or the high 52 bits of the product |
    | `mod52` | The same | As `lo52`, but only the sum's low 52 bits mean anything |
    | `fma` | Doubles | The product; the sum is rounded once |

    What an op needs of its operands' values, no verifier checks. A representation proves it from its bounds,
    and the pass `interpret` checks it on the values that it runs. Where an op leaves a choice open, such as
    the order of a sum, the interpreter and each target may choose differently.
  }];
}

def Limb_Multiplier : I32EnumAttr<"Multiplier", "what acc + a * b means", [
    I32EnumAttrCase<"Wrap", 0, "wrap">, I32EnumAttrCase<"Signed64", 1, "s64">,
    I32EnumAttrCase<"Signed32", 2, "s32">, I32EnumAttrCase<"Unsigned32", 3, "u32">,
    I32EnumAttrCase<"Low52", 4, "lo52">, I32EnumAttrCase<"High52", 5, "hi52">,
    I32EnumAttrCase<"Modulo52", 7, "mod52">, I32EnumAttrCase<"Fma", 6, "fma">]> {
  let cppNamespace = "::mlir::limb";
}

def Limb_Array : Type<CPred<"::mlir::limb::isArray($_self)">, "array of i32, i64, i128 or f64", "::mlir::ShapedType">;
class Limb_Unpacked<Type word, string name>
    : ConfinedType<1DTensorOf<[word]>, [Limb_Array.predicate], "unpacked array of " # name>;
def Limb_Words : Limb_Unpacked<I64, "i64">;

class Limb_Op<string mnemonic, list<Trait> traits = []> : Op<Limb_Dialect, mnemonic, traits # [Pure]>;

def Limb_MacOp : Limb_Op<"mac", [AllTypesMatch<["acc", "result"]>]> {
  let summary = "result[j] = acc[j] + the sum over i of lhs[i] * rhs[pattern[i][j]]";
  let description = [{
    A vector times a matrix whose entries come from `rhs`; -1 in the pattern is a zero. The pattern
    makes it a convolution, a Toeplitz product or half of a square. Terms are summed in any order, so a
    sum of doubles must be exact in every order, or have its error bounded for all. Its terms are finite,
    and a sum of zero may have either sign. Integer sums wrap, so any integers will do.

    `acc` and `rhs` are both packed, or neither is. `lhs` may be packed only if they are.

    The example multiplies two polynomials of degree 1.
  }] # FunctionExample<"%acc: tensor<3xi64>, %a: tensor<2xi64>, %b: tensor<2xi64>", [
    "%0 = limb.mac u32 %acc, %a, %b {pattern = dense<[[0, 1, -1], [-1, 0, 1]]> : tensor<2x3xi32>}",
    "    : tensor<3xi64>, tensor<2xi64>, tensor<2xi64>"]>.text;
  let arguments = (ins Limb_Multiplier:$multiplier, Limb_Array:$acc, Limb_Array:$lhs, Limb_Array:$rhs,
                       I32ElementsAttr:$pattern);
  let results = (outs Limb_Array:$result);
  let assemblyFormat =
      "$multiplier $acc `,` $lhs `,` $rhs attr-dict `:` type($acc) `,` type($lhs) `,` type($rhs)";
  let hasVerifier = 1;
}

def Limb_MatVecOp : Limb_Op<"matvec", [AllTypesMatch<["acc", "result"]>]> {
  let summary = "result[j] = acc[j] + the sum over i of lhs[i] * matrix[i][j]";
  let description = [{
    As `limb.mac`, for a constant matrix. It has a row for each word of `lhs`, and a column for each of
    `acc`. Its zeros cost nothing.
  }] # FunctionExample<"%acc: tensor<2xi64>, %a: tensor<2xi64>", [
    "%0 = limb.matvec wrap %acc, %a {matrix = dense<[[3, 0], [-1, 5]]> : tensor<2x2xi64>}",
    "    : tensor<2xi64>, tensor<2xi64>"]>.text;
  let arguments = (ins Limb_Multiplier:$multiplier, Limb_Array:$acc, Limb_Array:$lhs, ElementsAttr:$matrix);
  let results = (outs Limb_Array:$result);
  let assemblyFormat = "$multiplier $acc `,` $lhs attr-dict `:` type($acc) `,` type($lhs)";
  let hasVerifier = 1;
}

def Limb_MulAddOp : Limb_Op<"muladd", [AllTypesMatch<["acc", "result"]>, AllTypesMatch<["lhs", "rhs"]>]> {
  let summary = "result[j] = acc[j] + lhs[j] * rhs[j]";
  let description = [{
    One product for each word, with the multiplier's own range. The arrays have one shape.
  }] # FunctionExample<"%acc: tensor<2xi128>, %a: tensor<2xi64>", [
    "%0 = limb.muladd s64 %acc, %a, %a : tensor<2xi128>, tensor<2xi64>"]>.text;
  let arguments = (ins Limb_Multiplier:$multiplier, Limb_Array:$acc, Limb_Array:$lhs, Limb_Array:$rhs);
  let results = (outs Limb_Array:$result);
  let assemblyFormat = "$multiplier $acc `,` $lhs `,` $rhs attr-dict `:` type($acc) `,` type($lhs)";
  let hasVerifier = 1;
}

def Limb_Doubles : Limb_Unpacked<F64, "f64">;

def Limb_SplitMacOp : Limb_Op<"split_mac", [AllTypesMatch<["high", "low", "newHigh", "newLow"]>]> {
  let summary = "As `limb.mac` in doubles, for sums that are held exactly in two parts";
  let description = [{
    For each term a b, in the order of `lhs`, `high` becomes `u = fma(a, b, high)`, and `low` gains what
    that rounded away: `fma(a, b, high - u)`.

    Let all words be integers, and let `high` keep its exponent, so that its last place is always some 2^k.
    Then `low` gains less than 2^k from each term, in any rounding mode. While it stays within 2^53, the two
    parts add up to the exact sum.
  }] # FunctionExample<"%high: tensor<3xf64>, %low: tensor<3xf64>, %a: tensor<2xf64>", [
    "%h, %l = limb.split_mac %high, %low, %a, %a {pattern = dense<[[0, 1, -1], [-1, 0, 1]]> : tensor<2x3xi32>}",
    "    : tensor<3xf64>, tensor<2xf64>, tensor<2xf64>"]>.text;
  let arguments = (ins Limb_Doubles:$high, Limb_Doubles:$low, Limb_Doubles:$lhs, Limb_Doubles:$rhs,
                       I32ElementsAttr:$pattern);
  let results = (outs Limb_Doubles:$newHigh, Limb_Doubles:$newLow);
  let assemblyFormat = "$high `,` $low `,` $lhs `,` $rhs attr-dict `:` type($high) `,` type($lhs) `,` type($rhs)";
  let hasVerifier = 1;
}

def Limb_LostSumOp : Limb_Op<"lost_sum", [AllTypesMatch<["acc", "result"]>, AllTypesMatch<["lhs", "rhs"]>]> {
  let summary = "result[j] = acc[j] + the sum over i of what rounding takes from (lhs[i] + left[i][j]) (rhs[i] + right[i][j])";
  let description = [{
    The term for factors x and y is `fma(x, y, -(x * y))`. Where abs(x y) is at least 2^52, the rounded product
    is an integer, so the term is x y modulo 1. It is less than the product's last place, in any rounding
    mode. Terms are summed in any order.
  }] # FunctionExample<"%acc: tensor<2xf64>, %a: tensor<1xf64>", [
    "%0 = limb.lost_sum %acc, %a, %a {left = dense<[[5.0e15, 6.0e15]]> : tensor<1x2xf64>,",
    "    right = dense<[[1.5, -1.75]]> : tensor<1x2xf64>} : tensor<2xf64>, tensor<1xf64>"]>.text;
  let arguments = (ins Limb_Doubles:$acc, Limb_Doubles:$lhs, Limb_Doubles:$rhs, F64ElementsAttr:$left,
                       F64ElementsAttr:$right);
  let results = (outs Limb_Doubles:$result);
  let assemblyFormat = "$acc `,` $lhs `,` $rhs attr-dict `:` type($acc) `,` type($lhs)";
  let hasVerifier = 1;
}

def Limb_ToeplitzOp : Limb_Op<"toeplitz", [SameOperandsAndResultType]> {
  let summary = "low[j] + high[j] 2^word = the sum over i of lhs[i] * (upper, lower)[n + j - i]";
  let description = [{
    A product of polynomials of n unsigned coefficients, whose sums outgrow a register. `lower` is the
    second factor, and `upper` is what its coefficients become when they wrap around past degree n.

    A coefficient is below 2^word, where `word` is 32 or 52 for an `i64`, and 64 for an `i128`. upper[0] is
    in no term, and may be anything. Each sum comes in two unsigned parts, with low[j] < n 2^word; how it is
    divided between them is otherwise open. Products are split into these parts `run` at a time, so any
    `run` products of one sum must add up to less than 2^(2 word).

    `symmetric` makes a square in about half the products. The term of lhs[i] and word k of `upper` or
    `lower` then counts twice for i < k, and not at all for i > k.
  }] # FunctionExample<"%a: tensor<4xi64>, %wrapped: tensor<4xi64>, %b: tensor<4xi64>", [
    "%low, %high = limb.toeplitz %a, %wrapped, %b word 52 run 1 : tensor<4xi64>"]>.text;
  let arguments = (ins Limb_Array:$lhs, Limb_Array:$upper, Limb_Array:$lower, I32Attr:$word,
                       ConfinedAttr<I32Attr, [IntPositive]>:$run, UnitAttr:$symmetric);
  let results = (outs Limb_Array:$low, Limb_Array:$high);
  let assemblyFormat = "$lhs `,` $upper `,` $lower `word` $word `run` $run attr-dict `:` type($low)";
  let hasVerifier = 1;
}

def Limb_SubtractOnceOp : Limb_Op<"subtract_once", [SameOperandsAndResultType]> {
  let summary = "lhs[j] - rhs[j], or lhs[j] if that would be negative";
  let description = [{
    The words are integers, and none may be negative. Where lhs[j] < 2 rhs[j], the result is in
    [0, rhs[j]).
  }] # FunctionExample<"%a: tensor<3xi64>, %moduli: tensor<3xi64>", [
    "%0 = limb.subtract_once %a, %moduli : tensor<3xi64>"]>.text;
  let arguments = (ins Limb_Array:$lhs, Limb_Array:$rhs);
  let results = (outs Limb_Array:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Limb_GatherOp : Limb_Op<"gather"> {
  let summary = "result[j] = input[indices[j]], or 0 for -1";
  let description = [{
    Moves words without changing them. It may also pack or unpack the array. Between arrays that are not
    packed, it costs no instruction.
  }] # FunctionExample<"%a: tensor<3xi64>", [
    "%0 = limb.gather %a [2, 0, -1, 0] : tensor<3xi64> -> vector<4xi64>"]>.text;
  let arguments = (ins Limb_Array:$input, DenseI32ArrayAttr:$indices);
  let results = (outs Limb_Array:$result);
  let assemblyFormat = "$input $indices attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

def Limb_RoundOp : Limb_Op<"round", [SameOperandsAndResultType]> {
  let summary = "The nearest integers, as doubles";
  let description = [{
    Each result is within 1/2 of its input, and even in a tie, whatever rounding mode the caller has set.
  }] # FunctionExample<"%a: tensor<3xf64>", [
    "%0 = limb.round %a : tensor<3xf64>"]>.text;
  let arguments = (ins ConfinedType<Limb_Array, [FloatLike.predicate], "array of f64">:$input);
  let results = (outs Limb_Array:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
}

def Limb_Radix : ConfinedAttr<I32Attr, [IntPositive, IntMaxValue<64>]>;
def Limb_LazyRadix : ConfinedAttr<I32Attr, [IntPositive, IntMaxValue<52>]>;

def Limb_CarryOp : Limb_Op<"carry", [SameOperandsAndResultType]> {
  let summary = "The same signed integer, with all limbs but the last in [0, 2^radix)";
  let description = [{
    The input stands for the sum of input[i] 2^(radix i), with signed limbs. Each limb passes its excess
    up to the next, and the last keeps the sign. No limb may overflow 64 bits when it gets its carry.
  }] # FunctionExample<"%a: tensor<5xi64>", [
    "%0 = limb.carry %a radix 52 : tensor<5xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, Limb_LazyRadix:$radix);
  let results = (outs Limb_Words:$result);
  let assemblyFormat = "$input `radix` $radix attr-dict `:` type($result)";
}

def Limb_StepsOp : Limb_Op<"steps"> {
  let summary = "Runs a list of carries and multiply-adds on the words of an array";
  let description = [{
    The words w start as the input, followed by zeros, and end as the result. Sums wrap. This is how a
    representation states a reduction that it has derived from its prime. Each step is `kind(to, from, amount)`:

    | Kind | Adds to w[to] |
    |---|---|
    | `add` | `amount`. `from` is the same as `to` |
    | `carry`, `signed_carry` | w[from] shifted right by `amount`, as unsigned or signed. w[from] keeps the bits below |
    | `shift` | w[from] times `amount`, which is a power of two or minus one |
    | `s32` | w[from] times `amount`, by that multiplier |
    | `lo52`, `hi52` | That half of w[from] times the magnitude of `amount`, with its sign |

    The example folds the bits from 2^58 up into the lowest limb, for the prime 2^58 - 27.
  }] # FunctionExample<"%a: tensor<2xi64>", [
    "%0 = limb.steps %a [carry(2, 1, 29), s32(0, 2, 27)] : tensor<2xi64> -> tensor<3xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, DenseI64ArrayAttr:$code);
  let results = (outs Limb_Words:$result);
  let builders = [OpBuilder<(ins "Type":$type, "Value":$input, "ArrayRef<Step>":$steps)>];
  let extraClassDeclaration = "SmallVector<Step> getSteps();";
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Limb_RepackOp : Limb_Op<"repack"> {
  let summary = "floor(input / 2^offset) in another radix";
  let description = [{
    The input's limbs must be in [0, 2^from), and the result's are in [0, 2^to). Bits beyond the result's
    last limb are dropped. A negative offset shifts left.
  }] # FunctionExample<"%a: tensor<8xi64>", [
    "%0 = limb.repack %a radix 32 to 52 offset 0 : tensor<8xi64> -> tensor<5xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, Limb_Radix:$from, Limb_Radix:$to, SI32Attr:$offset);
  let results = (outs Limb_Words:$result);
  let assemblyFormat =
      "$input `radix` $from `to` $to `offset` $offset attr-dict `:` type($input) `->` type($result)";
}

def Limb_RedcOp : Limb_Op<"redc"> {
  let summary = "Montgomery's reduction of signed limbs";
  let description = [{
    Let k be the number of limbs by which the result is shorter, and R = 2^(radix k). The result is
    (input + q p) / R, for the q in [0, R) that makes the division exact. So it is congruent to input / R,
    and lies in [input / R, input / R + p). Its limbs are signed and not carried.

    Each of the k low limbs in turn gives a digit of q, gains its share of that multiple of p, and passes its
    carry up. Once a limb has gained all its terms, it must be in [-2^63, 2^63). It may wrap before that.

    p is odd, and `modulus` holds its digits. A digit may be negative, and one that is zero costs nothing.
    Radix 52 uses the `lo52` and `hi52` multipliers, so a digit's magnitude is below 2^52, and a product goes
    to two limbs. A radix up to 32 uses `u32`: the magnitude is below 2^32, and a product goes to one limb.
  }] # FunctionExample<"%a: tensor<4xi64>", [
    "%0 = limb.redc %a radix 52 mod [-1, 512] : tensor<4xi64> -> tensor<2xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, Limb_LazyRadix:$radix, DenseI64ArrayAttr:$modulus);
  let results = (outs Limb_Words:$result);
  let assemblyFormat =
      "$input `radix` $radix `mod` custom<Digits>($modulus) attr-dict `:` type($input) `->` type($result)";
  let hasVerifier = 1;
}

include "pmns/Dialect/Limb/FullWordOps.td"

def Limb_InverseOp : Limb_Op<"inverse", [SameOperandsAndResultType,
    PredOpTrait<"the modulus is odd and as long as the operand",
                CPred<"::mlir::limb::fitsModulus($input.getType(), getModulus())">>,
    PredOpTrait<"the modulus has digits of 30 bits",
                CPred<"::llvm::all_of(getModulus(), ::llvm::isUInt<kRadix>)">>]> {
  let summary = "1 / input modulo p, in [0, p), or 0 for a multiple of p";
  let description = [{
    The input, the result and the odd modulus p have limbs in [0, 2^30). The input is below 2p. The result
    means nothing for any other input with no inverse.

    `uniform` promises that all lanes hold one value, which scalar code inverts sooner.
  }] # FunctionExample<"%a: tensor<2xi64>", [
    "%0 = limb.inverse %a mod [1073741823, 1] : tensor<2xi64>"]>.text;
  let arguments = (ins Limb_Words:$input, DenseI64ArrayAttr:$modulus, UnitAttr:$uniform);
  let results = (outs Limb_Words:$result);
  let assemblyFormat = "(`uniform` $uniform^)? $input `mod` custom<Digits>($modulus) attr-dict `:` type($result)";
  let extraClassDeclaration = "static constexpr unsigned kRadix = 30;";
}

def Limb_TableOp : Op<Limb_Dialect, "table", [Pure]> {
  let summary = "The address of constant arrays, one for each row of `values`";
  let description = [{
    The arrays have the type `element`, and lie in order, as stores would leave them. They may not be written.
  }] # FunctionExample<"", [
    "%0 = limb.table tensor<2xi64> {values = dense<[[1, 0], [7, 9]]> : tensor<2x2xi64>} : !modarith.ptr"]>.text;
  let arguments = (ins ElementsAttr:$values, TypeAttrOf<Limb_Array>:$element);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$element attr-dict `:` type($result)";
  let hasVerifier = 1;
}

#endif
