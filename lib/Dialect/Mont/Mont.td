#ifndef PMNS_MONT_TD
#define PMNS_MONT_TD

include "pmns/Dialect/ModArith/Types.td"

def Mont_Dialect : Dialect {
  let name = "mont";
  let cppNamespace = "::mlir::mont";
  let summary = "Montgomery's representation";
  let description = [{
    The element a is an integer congruent to a R, with R = 2^(radix * limbs).

    At radix 64 the words are full, and every op leaves its result in [0, p). At a smaller radix
    limbs are signed and may outgrow it: sums are free, and `carry` and `fold` are placed where a
    bound calls for them. Reduced then means in [0, 2p), with each limb in [0, 2^radix).
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let dependentDialects = ["::mlir::modarith::ModArithDialect"];
}

def Mont_SystemAttr : AttrDef<Mont_Dialect, "System", [DeclareAttrInterfaceMethods<RepresentationAttrInterface>]> {
  let mnemonic = "system";
  let summary = "A checked parameter set";
  let description = "`#mont.system<p = 101, radix = 52, limbs = 1>`. The radix is 64, 52, or from 24 to 30.";
  let parameters = (ins "::mlir::modarith::Shared<::mlir::mont::System>":$shared);
  let hasCustomAssemblyFormat = 1;
}

def Mont_LimbsType : TypeDef<Mont_Dialect, "Limbs", [EncodedTypeInterface]> {
  let mnemonic = "limbs";
  let summary = "integer of n limbs";
  let parameters = (ins Mont_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return false; }";
}

def Mont_WideType : TypeDef<Mont_Dialect, "Wide", [EncodedTypeInterface]> {
  let mnemonic = "wide";
  let summary = "integer of 2n limbs";
  let parameters = (ins Mont_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return true; }";
  let genVerifyDecl = 1;
}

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
def Mont_FullLimbs : ConfinedType<Mont_LimbsType, [Mont_IsFull], "limbs of radix 64">;
def Mont_LazyLimbs : ConfinedType<Mont_LimbsType, [Neg<Mont_IsFull>], "limbs of a radix below 64">;

def Mont_MulOp : Mont_BinaryOp<"mul", Mont_FullLimbs, Mont_FullLimbs, [Outlined, Multiplies, Reduces]> {
  let summary = "lhs * rhs / R in [0, p), with the product and the reduction interleaved";
}

def Mont_ProductOp : Mont_BinaryOp<"product", Mont_LazyLimbs, Mont_WideType, [Multiplies]> {
  let summary = "lhs * rhs. The limbs must be non-negative and fit the multiplier.";
}

def Mont_SquareOp : Mont_UnaryOp<"square", Mont_LazyLimbs, Mont_WideType, [Multiplies]> {
  let summary = "input^2, in n(n + 1)/2 word products";
}

def Mont_RedcOp : Mont_UnaryOp<"redc", Mont_WideType, Mont_LazyLimbs, [Outlined, Reduces, Delayable]> {
  let summary = "(input + q p) / R with 0 <= q < R; the limbs are not carried";
}

def Mont_CarryOp : Mont_UnaryOp<"carry", Mont_LazyLimbs, Mont_LazyLimbs, [Carries]> {
  let summary = "input + offset * p, which must be in [0, R), with each limb in [0, 2^radix)";
  let arguments = (ins Mont_LazyLimbs:$input, ConfinedAttr<I64Attr, [IntNonNegative]>:$offset);
  let assemblyFormat =
      "$input `plus` $offset attr-dict `:` qualified(type($input)) `->` qualified(type($result))";
}

def Mont_FoldOp : Mont_UnaryOp<"fold", Mont_LazyLimbs, Mont_LazyLimbs, [Outlined, Reduces]> {
  let summary = "input - q p in [0, 2p), with q estimated from the top bits; the limbs are not carried";
}

def Mont_FromIntegerOp : Mont_UnaryOp<"from_integer", ModArith_SecretType, Mont_LimbsType> {
  let summary = "The integer as limbs. It lacks the factor R, which a product by R^2 brings.";
}

def Mont_ToIntegerOp : Mont_UnaryOp<"to_integer", Mont_LimbsType, ModArith_SecretType, [Outlined]> {
  let summary = "input / R in [0, p). The input must be reduced.";
}

#endif
