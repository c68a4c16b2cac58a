#ifndef PMNS_PAFF_TD
#define PMNS_PAFF_TD

include "pmns/Dialect/ModArith/Representation.td"

class PAFF_Doc<string prose, string arguments, list<string> lines> : Representation_Doc<prose, [
    "#paff = #paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>",
    "!poly = !paff.poly<#paff>",
    "!wide = !paff.wide<#paff>"], arguments, lines>;

def PAFF_Dialect : Representation_Dialect<"paff"> {
  let summary = "Processor adequate finite fields: GF(p)[X]/(X^m - b) for a word-sized p";
  let description = Representation_Before<[{
    If p fits a word, a large field can be had as an extension, whose m coefficients need no carries between
    them. This dialect follows Avanzi and Mihailescu, "Generic Efficient Arithmetic Algorithms for PAFFs". It
    sums products of coefficients in double precision, and reduces each sum once, by Barrett's method.

    Coefficients are signed and may outgrow p, so sums are free, and the planner places `correct` where a
    bound calls for it. An element is *reduced* if they are in [0, p), or in [0, 4p) if p leaves the
    multiplier enough room. A *factor* must be reduced, or with yet more room, below 8p or 16p; the system
    fixes which. Below, w is the multiplier's width.

    Here is a b + c d before the conversion:
  }], "7, degree = 3, nonresidue = 2">.text # PAFF_Doc<[{
    After `paff-plan` each coefficient has one reduction:
  }], "%a: !poly, %b: !poly, %c: !poly, %d: !poly", [
      "%ab = paff.product %a, %b : !poly -> !wide",
      "%cd = paff.product %c, %d : !poly -> !wide",
      "%sum = modarith.add %ab, %cd : !wide",
      "%r = paff.barrett %sum : !wide -> !poly"]>.text;
}

def PAFF_SystemAttr : Representation_SystemAttr<PAFF_Dialect> {
  let description = [{
    `#paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>`

    The word is the multiplier's width w: 32, 52 or 64. Karatsuba halves a product until it reaches the
    *socle*, the size that is left to the schoolbook method. It reduces at the `end` or in the `socle`.
  }];
}

def PAFF_PolyType : Representation_Type<PAFF_SystemAttr, "Poly", "m coefficients of single precision", /*wide=*/0>;
def PAFF_WideType : Representation_Type<PAFF_SystemAttr, "Wide", "m coefficients of double precision", /*wide=*/1>;

class PAFF_Op<string mnemonic, list<Trait> traits = []>
    : Op<PAFF_Dialect, mnemonic, traits # [Pure, Bounded, OneRepresentation]>;

class PAFF_UnaryOp<string mnemonic, Type from, Type to, list<Trait> traits = [], dag extra = (ins),
                   string syntax = ""> : PAFF_Op<mnemonic, traits> {
  let arguments = !con((ins from:$input), extra);
  let results = (outs to:$result);
  let assemblyFormat =
      "$input " # syntax # " attr-dict `:` qualified(type($input)) `->` qualified(type($result))";
}

class PAFF_BinaryOp<string mnemonic, Type to, list<Trait> traits = []>
    : PAFF_Op<mnemonic, traits # [SameTypeOperands]> {
  let arguments = (ins PAFF_PolyType:$lhs, PAFF_PolyType:$rhs);
  let results = (outs to:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($lhs)) `->` qualified(type($result))";
}

defvar PAFF_Count = ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<128>]>;
defvar PAFF_Offset = ConfinedAttr<I64Attr, [IntNonNegative]>;

def PAFF_ProductOp : PAFF_BinaryOp<"product", PAFF_WideType, [Multiplies]> {
  let summary = "The product of two elements, with its coefficients not yet reduced";
  let description = PAFF_Doc<[{
    Computes lhs rhs modulo X^m - b, in double precision throughout: the first variant in section 4.3 of the
    paper. Both operands must be factors. Each coefficient of the result is non-negative, and at most the
    largest sum in the socle, doubled for each level of Karatsuba.
  }], "%a: !poly, %b: !poly", [
      "%w = paff.product %a, %b : !poly -> !wide"]>.text;
}

def PAFF_MulOp : PAFF_BinaryOp<"mul", PAFF_PolyType, [Outlined, Multiplies, Reduces]> {
  let summary = "The product of two elements, reduced in the socle";
  let description = PAFF_Doc<[{
    Computes lhs rhs modulo X^m - b. Each schoolbook product is reduced at once, so Karatsuba's sums are in
    single precision: the second variant in section 4.3. Both operands must be factors. With k levels of
    Karatsuba, the result is in [0, 2^k 4p).
  }], "%a: !poly, %b: !poly", [
      "%r = paff.mul %a, %b : !poly -> !poly"]>.text;
}

def PAFF_BaseProductOp : PAFF_BinaryOp<"base_product", PAFF_WideType, [Multiplies]> {
  let summary = "The product by an element of GF(p)";
  let description = PAFF_Doc<[{
    Multiplies each coefficient of lhs by the constant coefficient of rhs. Both operands must be factors. The
    result is non-negative, and at most the product of their bounds.
  }], "%a: !poly, %b: !poly", [
      "%w = paff.base_product %a, %b : !poly -> !wide"]>.text;
}

def PAFF_ReduceOp : PAFF_UnaryOp<"reduce", PAFF_WideType, PAFF_PolyType, [Outlined, Reduces, Delayable]> {
  let summary = "Brings wide coefficients into [0, 4p)";
  let description = PAFF_Doc<[{
    `barrett`, after whatever `incomplete_reduce` the input turns out to need, with their conditions. It stands
    for both until the planner has settled which products share it; `place-incomplete-reductions` then spells
    it out.
  }], "%a: !poly, %b: !poly", [
      "%w = paff.product %a, %b : !poly -> !wide",
      "%r = paff.reduce %w : !wide -> !poly"]>.text;
}

def PAFF_IncompleteReduceOp : PAFF_UnaryOp<"incomplete_reduce", PAFF_WideType, PAFF_WideType, [],
    (ins PAFF_Offset:$offset, PAFF_Count:$steps), "`plus` $offset `steps` $steps"> {
  let summary = "Brings wide coefficients into the range of Barrett's reduction";
  let description = PAFF_Doc<[{
    Adds offset p 2^w to each coefficient. Then its high word loses 2^j p if it can, for j from steps - 1 down
    to 0. This is the paper's Algorithm 4, which has one step; k steps serve a sum of 2^k products.

    After the offset the input must be in [0, 2^steps p 2^w). The result is in [0, p 2^w).
  }], "%a: !poly, %b: !poly", [
      "%w = paff.product %a, %b : !poly -> !wide",
      "%n = modarith.neg %w : !wide",
      "%r = paff.incomplete_reduce %n plus 1 steps 1 : !wide -> !wide"]>.text;
}

def PAFF_BarrettOp : PAFF_UnaryOp<"barrett", PAFF_WideType, PAFF_PolyType, [Outlined, Reduces]> {
  let summary = "Barrett's reduction of each coefficient";
  let description = PAFF_Doc<[{
    Subtracts q p from each coefficient, with q estimated from its top bits: lines 1 to 3 of the paper's
    Algorithm 3. The input must be in [0, p 2^w). The result is in [0, 4p).
  }], "%a: !poly, %b: !poly", [
      "%w = paff.product %a, %b : !poly -> !wide",
      "%r = paff.barrett %w : !wide -> !poly"]>.text;
}

def PAFF_CorrectOp : PAFF_UnaryOp<"correct", PAFF_PolyType, PAFF_PolyType, [Reduces],
    (ins PAFF_Offset:$offset, PAFF_Count:$high, PAFF_Count:$low), "`plus` $offset `from` $high `to` $low"> {
  let summary = "Subtracts multiples of p under masks, and keeps the element";
  let description = PAFF_Doc<[{
    Adds offset p to each coefficient, which then loses 2^j p if it can, for j from high - 1 down to low. This
    is line 4 of the paper's Algorithm 3, in constant time.

    After the offset the input must be in [0, 2^high p). The result is in [0, 2^low p).
  }], "%a: !poly, %b: !poly", [
      "%d = modarith.sub %a, %b : !poly",
      "%r = paff.correct %d plus 4 from 3 to 0 : !poly -> !poly"]>.text;
}

def PAFF_FrobeniusOp : PAFF_UnaryOp<"frobenius", PAFF_PolyType, PAFF_PolyType, [Outlined],
    (ins PAFF_Count:$power), "`power` $power"> {
  let summary = "Raises an element to p^power";
  let description = PAFF_Doc<[{
    The map only permutes and scales the coefficients: with e = t p^power, X^t becomes b^floor(e / m) X^(e mod m).
    The input must be non-negative, and below the largest 2^k p that fits w bits. The result is in [0, 2p).
  }], "%a: !poly", [
      "%r = paff.frobenius %a power 1 : !poly -> !poly"]>.text;
}

def PAFF_ScaleOp : PAFF_UnaryOp<"scale", PAFF_PolyType, PAFF_PolyType, [Outlined],
    (ins ModArith_IntAttr:$factor), "`by` $factor"> {
  let summary = "The product by any constant of GF(p)";
  let description = PAFF_Doc<[{
    Multiplies each coefficient by `factor`, with a precomputed quotient in place of a reduction. The input must
    be non-negative, and below the largest 2^k p that fits w bits. The result is in [0, 2p).
  }], "%a: !poly", [
      "%r = paff.scale %a by 5 : !poly -> !poly"]>.text;
}

def PAFF_FromIntegerOp : PAFF_UnaryOp<"from_integer", ModArith_SecretType, PAFF_PolyType> {
  let summary = "The coefficients that lie side by side in a secret integer";
  let description = PAFF_Doc<[{
    Coefficient i starts at bit 32 i, or 64 i if p needs that, and has as many bits as p. So each is in
    [0, 2p).
  }], "%x: !modarith.secret<67>", [
      "%r = paff.from_integer %x : !modarith.secret<67> -> !poly"]>.text;
}

def PAFF_ToIntegerOp : PAFF_UnaryOp<"to_integer", PAFF_PolyType, ModArith_SecretType, [Outlined]> {
  let summary = "The coefficients side by side, as a secret integer";
  let description = PAFF_Doc<[{
    Brings each coefficient into [0, p), and lays them out as `paff.from_integer` reads them. The input must be
    reduced.
  }], "%a: !poly", [
      "%x = paff.to_integer %a : !poly -> !modarith.secret<67>"]>.text;
}

#endif
