#ifndef PMNS_MONT_TD
#define PMNS_MONT_TD

include "pmns/Dialect/ModArith/Representation.td"

class Mont_Doc<string prose, string arguments, list<string> lines> : Representation_Doc<prose, [
    "#mont = #mont.system<p = 101, radix = 52, limbs = 1>",
    "!limbs = !mont.limbs<#mont>",
    "!wide = !mont.wide<#mont>"], arguments, lines>;
class Mont_FullDoc<string prose, string arguments, list<string> lines> : Representation_Doc<prose, [
    "!limbs = !mont.limbs<#mont.system<p = 101, radix = 64, limbs = 1>>"], arguments, lines>;

def Mont_Dialect : Representation_Dialect<"mont"> {
  let summary = "Montgomery's representation";
  let description = Representation_Before<[{
    Montgomery's method reduces a product with multiplications and shifts, where a remainder would need a
    division. The element a is held as an integer congruent to a R, in n *limbs* of `radix` bits, with
    R = 2^(radix n). This dialect makes the product and its reduction separate ops, so that several products
    can share a reduction.

    At radix 64 the words are *full*, and values are never negative. An element is reduced if it is in
    [0, p), and a wide value stays in [0, p R). The linear ops of `modarith` take such values and keep them
    so, with a conditional subtraction each. `place-lazy-sums` drops that wherever the next op has room,
    by turning them into `mont.add`, `mont.sub` and `mont.scale`. In a `solinas` system of radix 64, m takes
    the place of p in this: the largest p 2^j below R.

    Radix 32 is the same in one word of 32 bits, for a prime below 2^32. What is said below of radix 64 holds for
    it too. One full word, of either width, can be in vector lanes.

    At any other radix the limbs are
    *lazy*: they are signed and may outgrow the radix, so a sum needs no carries. The planner places `carry`
    and `fold` where a bound calls for them. A lazy value is *carried* if each limb is in [0, 2^radix), and
    *reduced* if it is also in [0, 2p). A limb must always stay below 2^63 in absolute value.

    A `solinas` system of a smaller radix reduces by the form of p = 2^k - c, and can reduce a value of any
    size. So its bounds limit only limbs. A value is reduced if its limbs are in [0, 2^52) at radix 52, and
    otherwise within 2^(radix - 1) (1 + 1/64) of zero, or less for the last. Those limbs go into products with
    their signs.

    Here is a b + c d before the conversion:
  }]>.text # Mont_Doc<[{
    After `mont-plan` it has one reduction:
  }], "%a: !limbs, %b: !limbs, %c: !limbs, %d: !limbs", [
      "%ab = mont.product %a, %b : !limbs -> !wide",
      "%cd = mont.product %c, %d : !limbs -> !wide",
      "%sum = modarith.add %ab, %cd : !wide",
      "%loose = mont.redc %sum : !wide -> !limbs",
      "%r = mont.carry %loose plus 0 : !limbs -> !limbs"]>.text;
}

def Mont_SystemAttr : Representation_SystemAttr<Mont_Dialect> {
  let description = [{
    `#mont.system<p = 101, radix = 52, limbs = 1>`

    The radix is 64, 52, 32, or from 24 to 30. `limbs` is the least n with R > p, or R > 4p for lazy limbs, or
    one more. At radix 32 it is 1.

    `#mont.system<p = 170141183460469231731687303715884105727, radix = 26, limbs = 5, solinas>`

    With `solinas`, products are reduced by the form of p, which must suit the radix, and `limbs` is the least
    n with R > p. Elements then carry no factor R, and ops that would divide by R do not. The exception is a
    radix up to 30 where p is -1 modulo 2^radix and 2^k - p has three nonzero digits or more.
  }];
}

def Mont_LimbsType : Representation_Type<Mont_SystemAttr, "Limbs", "integer of n limbs", /*wide=*/0>;
def Mont_WideType : Representation_Type<Mont_SystemAttr, "Wide", "integer of 2n limbs", /*wide=*/1>;

class Mont_Op<string mnemonic, list<Trait> traits = []>
    : Op<Mont_Dialect, mnemonic, traits # [Pure, Bounded, OneRepresentation]>;

class Mont_UnaryOp<string mnemonic, Type from, Type to, list<Trait> traits = []> : Mont_Op<mnemonic, traits> {
  let arguments = (ins from:$input);
  let results = (outs to:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($input)) `->` qualified(type($result))";
}

class Mont_BinaryOp<string mnemonic, Type from, Type to, list<Trait> traits = []>
    : Mont_Op<mnemonic, traits # [SameTypeOperands]> {
  let arguments = (ins from:$lhs, from:$rhs);
  let results = (outs to:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($lhs)) `->` qualified(type($result))";
}

defvar Mont_IsFull = CPred<"::llvm::cast<::mlir::mont::LimbsType>($_self).getSystem().getShared()->isFull()">;
def Mont_FullLimbs : ConfinedType<Mont_LimbsType, [Mont_IsFull], "limbs of radix 64 or 32">;
def Mont_LazyLimbs : ConfinedType<Mont_LimbsType, [Neg<Mont_IsFull>], "lazy limbs">;

def Mont_MulOp : Mont_BinaryOp<"mul", Mont_FullLimbs, Mont_FullLimbs,
    [Outlined, Multiplies, Reduces, DeclareOpInterfaceMethods<FusedProductOpInterface>]> {
  let summary = "The reduced product of two elements on full words";
  let description = Mont_FullDoc<[{
    Computes lhs rhs / R modulo p, with the rows of the product and of the reduction interleaved. The radix
    must be 64 or 32. Their product is below p R, and unless n is 1, each operand is below p or at most R - p. The
    result is in [0, p). With the attribute `lazy`, p is not subtracted at the end, so the result is only below
    lhs rhs / R + p, which must be at most R.

    In a `solinas` system any operands will do, and the result is below 2p.
  }], "%a: !limbs, %b: !limbs", [
      "%r = mont.mul %a, %b : !limbs -> !limbs"]>.text;
  let arguments = (ins Mont_FullLimbs:$lhs, Mont_FullLimbs:$rhs, UnitAttr:$lazy);
}

def Mont_ProductOp : Mont_BinaryOp<"product", Mont_LimbsType, Mont_WideType, [Multiplies]> {
  let summary = "The product of two integers, not yet reduced";
  let description = Mont_Doc<[{
    Computes the integer lhs rhs in 2n limbs, with no carries. The operands' limbs must be non-negative and
    fit the multiplier: below 2^52 at radix 52, and below 2^32 otherwise.

    The result is at most the product of the operands' bounds. Each limb sums up to n products of limbs, or
    at radix 52, n low and n high halves of them. At radix 64 any operands will do, and the product is carried.

    In a `solinas` system of a radix up to 30, limbs may be negative, and within 2^31 of zero. Karatsuba's method,
    which takes 12 to 24 limbs of such a radix, needs one bit more of room in any system.
  }], "%a: !limbs, %b: !limbs", [
      "%w = mont.product %a, %b : !limbs -> !wide"]>.text;
}

def Mont_SquareOp : Mont_UnaryOp<"square", Mont_LimbsType, Mont_WideType, [Multiplies]> {
  let summary = "The square of an integer, not yet reduced";
  let description = Mont_Doc<[{
    The value, conditions and bound of `mont.product` with equal operands, in n(n + 1)/2 products of words.
    Signed limbs must be within 2^30 of zero.
  }], "%a: !limbs", [
      "%w = mont.square %a : !limbs -> !wide"]>.text;
}

def Mont_RedcOp : Mont_UnaryOp<"redc", Mont_WideType, Mont_LimbsType, [Outlined, Reduces, Delayable]> {
  let summary = "Montgomery's reduction: divides by R modulo p";
  let description = Mont_Doc<[{
    Computes (input + q p) / R, where q in [0, R) makes the division exact. The input's limbs must have room
    for those of q p.

    An input in [-L, H] gives a result in [-L / R, H / R + p). So a product of two reduced values gives one
    below 2p. The result is not carried. At radix 64 the input must be below p R, and the result is in [0, p).

    In a `solinas` system of a radix below 64, the input may be a sum of products up to a limit that depends on
    p. The result is reduced, except at radix 52, where it is not carried.
  }], "%a: !limbs, %b: !limbs", [
      "%w = mont.product %a, %b : !limbs -> !wide",
      "%r = mont.redc %w : !wide -> !limbs"]>.text;
}

def Mont_CarryOp : Mont_UnaryOp<"carry", Mont_LazyLimbs, Mont_LazyLimbs, [Carries]> {
  let summary = "Moves each limb's excess into the next";
  let description = Mont_Doc<[{
    Computes input + offset p, carried. That value must be in [0, R), and is the result's bound. The offset
    lifts a difference above zero.

    In a `solinas` system the offset is 0, and the result is reduced. The input's limbs must be within 2^62 of
    zero at radix 52, and otherwise within 2^(radix + 18) and 2^(2 radix - 8). `mont.fold` does the same.
  }], "%a: !limbs, %b: !limbs", [
      "%d = modarith.sub %a, %b : !limbs",
      "%r = mont.carry %d plus 2 : !limbs -> !limbs"]>.text;
  let arguments = (ins Mont_LazyLimbs:$input, ConfinedAttr<I64Attr, [IntNonNegative]>:$offset);
  let assemblyFormat =
      "$input `plus` $offset attr-dict `:` qualified(type($input)) `->` qualified(type($result))";
}

def Mont_FoldOp : Mont_UnaryOp<"fold", Mont_LimbsType, Mont_LimbsType, [Outlined, Reduces]> {
  let summary = "Subtracts a multiple of p, and keeps the element";
  let description = Mont_Doc<[{
    Computes input - q p, with q estimated from the top bits. The input must be within 512 p of zero, and
    need not be carried. The result is in [0, 49p/32], and is not carried. At radix 64 the input must be
    below 2p, and the result is in [0, p).
  }], "%a: !limbs", [
      "%s = modarith.scale %a by 100 : !limbs",
      "%r = mont.fold %s : !limbs -> !limbs"]>.text;
}

def Mont_FullValue : ConfinedType<AnyTypeOf<[Mont_LimbsType, Mont_WideType]>,
    [CPred<"::mlir::mont::systemOf($_self).isFull()">], "limbs or a wide value of radix 64 or 32">;

def Mont_AddOp : Mont_Op<"add", [SameOperandsAndResultType]> {
  let summary = "A sum on full words, with no subtraction of p";
  let description = Mont_FullDoc<[{
    Computes the integer lhs + rhs, whose bound is the sum of theirs. It must stay below R, or for wide
    values, below R^2.
  }], "%a: !limbs, %b: !limbs", [
      "%s = mont.add %a, %b : !limbs",
      "%r = mont.mul %s, %s : !limbs -> !limbs"]>.text;
  let arguments = (ins Mont_FullValue:$lhs, Mont_FullValue:$rhs);
  let results = (outs Mont_FullValue:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def Mont_SubOp : Mont_Op<"sub", [SameOperandsAndResultType]> {
  let summary = "A difference on full words, lifted above zero by a fixed multiple of p";
  let description = Mont_FullDoc<[{
    Computes the integer lhs + offset p - rhs. `rhs` must be at most offset p, and lhs + offset p below R.
  }], "%a: !limbs, %b: !limbs", [
      "%d = mont.sub %a, %b plus 1 : !limbs",
      "%r = mont.mul %d, %d : !limbs -> !limbs"]>.text;
  let arguments = (ins Mont_FullLimbs:$lhs, Mont_FullLimbs:$rhs, ConfinedAttr<I64Attr, [IntNonNegative]>:$offset);
  let results = (outs Mont_FullLimbs:$result);
  let assemblyFormat = "$lhs `,` $rhs `plus` $offset attr-dict `:` qualified(type($result))";
}

def Mont_AddWrapOp : Mont_Op<"add_wrap", [SameOperandsAndResultType]> {
  let summary = "A sum on full words that is reduced only if it reaches R";
  let description = Mont_FullDoc<[{
    Computes lhs + rhs, less m if that is R or more. m is p, or in a `solinas` system, the largest
    p 2^j below R. Once m is taken off, the sum must fit `words` words; the fewer, the quicker.
  }], "%a: !limbs, %b: !limbs", [
      "%s = mont.add_wrap %a, %b words 1 : !limbs",
      "%r = mont.mul %s, %s : !limbs -> !limbs"]>.text;
  let arguments = (ins Mont_FullLimbs:$lhs, Mont_FullLimbs:$rhs, ConfinedAttr<I32Attr, [IntPositive]>:$words);
  let results = (outs Mont_FullLimbs:$result);
  let assemblyFormat = "$lhs `,` $rhs `words` $words attr-dict `:` qualified(type($result))";
}

def Mont_ScaleOp : Mont_Op<"scale", [SameOperandsAndResultType]> {
  let summary = "A small multiple on full words, with no subtraction of p";
  let description = Mont_FullDoc<[{
    Computes the integer factor * input. The limits are those of `mont.add`.
  }], "%a: !limbs", [
      "%r = mont.scale %a by 3 : !limbs"]>.text;
  let arguments = (ins Mont_FullValue:$input, ConfinedAttr<I32Attr, [IntPositive]>:$factor);
  let results = (outs Mont_FullValue:$result);
  let assemblyFormat = "$input `by` $factor attr-dict `:` type($result)";
}

def Mont_FromIntegerOp : Mont_UnaryOp<"from_integer", ModArith_SecretType, Mont_LimbsType> {
  let summary = "A secret integer as limbs";
  let description = Mont_Doc<[{
    The integer must have as many bits as p, so it is below 2p. The result is congruent to it, and
    reduced, except in one word of Montgomery's, where it is the integer itself. It still lacks the factor R, which a reduced product by R^2 brings.
  }], "%x: !modarith.secret<7>", [
      "%r = mont.from_integer %x : !modarith.secret<7> -> !limbs"]>.text;
}

def Mont_ToIntegerOp : Mont_UnaryOp<"to_integer", Mont_LimbsType, ModArith_SecretType, [Outlined]> {
  let summary = "The element that the limbs stand for, as a secret integer";
  let description = Mont_Doc<[{
    Computes input / R modulo p, in [0, p). The input must be reduced, and the result has as many bits as p.
    With `as_held`, which a `solinas` system does not take, there is no division by R.
  }], "%a: !limbs", [
      "%x = mont.to_integer %a : !limbs -> !modarith.secret<7>"]>.text;
  let arguments = (ins Mont_LimbsType:$input, UnitAttr:$as_held);
}

#endif
