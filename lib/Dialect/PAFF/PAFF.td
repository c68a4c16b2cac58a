#ifndef PMNS_PAFF_TD
#define PMNS_PAFF_TD

include "pmns/Dialect/ModArith/Types.td"

def PAFF_Dialect : Dialect {
  let name = "paff";
  let cppNamespace = "::mlir::paff";
  let summary = "Processor adequate finite fields: GF(p)[X]/(X^m - b) for a word-sized p";
  let description = [{
    After Avanzi and Mihailescu, "Generic Efficient Arithmetic Algorithms for PAFFs". An element is
    m signed coefficients, which may outgrow p: sums are free, and `correct` is placed where a bound
    calls for it. Reduced means in [0, p), or in [0, 4p) if p leaves the multiplier enough room.
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let dependentDialects = ["::mlir::modarith::ModArithDialect"];
}

def PAFF_SystemAttr : AttrDef<PAFF_Dialect, "System", [DeclareAttrInterfaceMethods<RepresentationAttrInterface>]> {
  let mnemonic = "system";
  let summary = "A checked parameter set";
  let description = [{
    `#paff.system<p = 7, degree = 3, nonresidue = 2, word = 32, socle = 3, reduce = end>`. The word is
    the multiplier's width w: 32, 52 or 64. Karatsuba halves a product until it reaches the socle, the
    size that is left to the schoolbook method. It reduces at the `end` or in the `socle`.
  }];
  let parameters = (ins "::mlir::modarith::Shared<::mlir::paff::System>":$shared);
  let hasCustomAssemblyFormat = 1;
}

class PAFF_Type<string name, string keyword, string text, string wide>
    : TypeDef<PAFF_Dialect, name, [EncodedTypeInterface]> {
  let mnemonic = keyword;
  let summary = text;
  let parameters = (ins PAFF_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return " # wide # "; }";
}

def PAFF_PolyType : PAFF_Type<"Poly", "poly", "m coefficients of single precision", "false">;
def PAFF_WideType : PAFF_Type<"Wide", "wide", "m coefficients of double precision", "true">;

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
  let summary = "lhs * rhs modulo X^m - b, in double precision throughout: section 4.3's first variant";
}

def PAFF_MulOp : PAFF_BinaryOp<"mul", PAFF_PolyType, [Outlined, Multiplies, Reduces]> {
  let summary = "lhs * rhs modulo X^m - b, reduced in the socle: section 4.3's second variant";
}

def PAFF_BaseProductOp : PAFF_BinaryOp<"base_product", PAFF_WideType, [Multiplies]> {
  let summary = "Each coefficient of lhs times the constant one of rhs";
}

def PAFF_ReduceOp : PAFF_UnaryOp<"reduce", PAFF_WideType, PAFF_PolyType, [Outlined, Reduces, Delayable]> {
  let summary = "`barrett`, after whatever `incomplete_reduce` its input turns out to need";
}

def PAFF_IncompleteReduceOp : PAFF_UnaryOp<"incomplete_reduce", PAFF_WideType, PAFF_WideType, [],
    (ins PAFF_Offset:$offset, PAFF_Count:$steps), "`plus` $offset `steps` $steps"> {
  let summary = "Algorithm 4: input + offset p 2^w, brought into [0, p 2^w)";
  let description = [{
    The high word loses 2^j p if it can, for j from steps - 1 down to 0. One step is the paper's
    line 3. Words have room for the carries, so k steps serve a sum of 2^k products.
  }];
}

def PAFF_BarrettOp : PAFF_UnaryOp<"barrett", PAFF_WideType, PAFF_PolyType, [Outlined, Reduces]> {
  let summary = "Algorithm 3, lines 1 to 3: from [0, p 2^w) into [0, 4p)";
}

def PAFF_CorrectOp : PAFF_UnaryOp<"correct", PAFF_PolyType, PAFF_PolyType, [Reduces],
    (ins PAFF_Offset:$offset, PAFF_Count:$high, PAFF_Count:$low), "`plus` $offset `from` $high `to` $low"> {
  let summary = "Algorithm 3, line 4: input + offset p, from [0, 2^high p) into [0, 2^low p)";
  let description = "Each coefficient loses 2^j p if it can, for j from high - 1 down to low.";
}

def PAFF_FrobeniusOp : PAFF_UnaryOp<"frobenius", PAFF_PolyType, PAFF_PolyType, [Outlined],
    (ins PAFF_Count:$power), "`power` $power"> {
  let summary = "input^(p^power) in [0, 2p): X^t becomes b^floor(t p^power / m) X^(t p^power mod m)";
}

def PAFF_ScaleOp : PAFF_UnaryOp<"scale", PAFF_PolyType, PAFF_PolyType, [Outlined],
    (ins ModArith_IntAttr:$factor), "`by` $factor"> {
  let summary = "factor * input in [0, 2p), for any constant of GF(p)";
}

def PAFF_FromIntegerOp : PAFF_UnaryOp<"from_integer", ModArith_SecretType, PAFF_PolyType> {
  let summary = "The coefficients that `modarith.encode` finds in an integer, each below 2p";
}

def PAFF_ToIntegerOp : PAFF_UnaryOp<"to_integer", PAFF_PolyType, ModArith_SecretType, [Outlined]> {
  let summary = "The coefficients in [0, p), side by side. The input must be reduced.";
}

#endif
