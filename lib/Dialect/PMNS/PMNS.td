#ifndef PMNS_PMNS_TD
#define PMNS_PMNS_TD

include "pmns/Dialect/ModArith/Types.td"

def PMNS_Dialect : Dialect {
  let name = "pmns";
  let cppNamespace = "::mlir::pmns";
  let summary = "The Polynomial Modular Number System";
  let description = [{
    The element a is a polynomial A of degree below n, with small signed coefficients and
    A(gamma) = a phi (mod p). Names follow Dosso, Duquesne, El Mrabet and Gautier, "PMNS arithmetic
    for elliptic curve cryptography".
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let dependentDialects = ["::mlir::modarith::ModArithDialect"];
}

def PMNS_SystemAttr : AttrDef<PMNS_Dialect, "System", [DeclareAttrInterfaceMethods<RepresentationAttrInterface>]> {
  let mnemonic = "system";
  let summary = "A checked parameter set";
  let description = [{
    `#pmns.system<p = 19, gamma = 7, E = [1, 1, 1], G = [[-2, 3], [-3, -5]], phi_bits = 64>`

    E lists its coefficients from the lowest degree. The rows of G vanish at gamma. An optional
    `delta = 3` fixes the budget; without it, the largest that can be proved is taken. After it,
    `random_bits = 4` widens the reduced bound to leave room for `pmns.randomize`.
  }];
  let parameters = (ins "::mlir::modarith::Shared<::mlir::pmns::System>":$shared);
  let hasCustomAssemblyFormat = 1;
}

def PMNS_PolyType : TypeDef<PMNS_Dialect, "Poly", [EncodedTypeInterface]> {
  let mnemonic = "poly";
  let summary = "polynomial of n one-word coefficients";
  let parameters = (ins PMNS_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return false; }";
}

def PMNS_WideType : TypeDef<PMNS_Dialect, "Wide", [EncodedTypeInterface]> {
  let mnemonic = "wide";
  let summary = "polynomial of n double-word coefficients";
  let parameters = (ins PMNS_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return true; }";
}

def PMNS_LongType : TypeDef<PMNS_Dialect, "Long", [EncodedTypeInterface]> {
  let mnemonic = "long";
  let summary = "polynomial of 2n - 1 double-word coefficients";
  let parameters = (ins PMNS_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return true; }";
}

class PMNS_Op<string mnemonic, list<Trait> traits = []>
    : Op<PMNS_Dialect, mnemonic, traits # [Pure, Bounded, OneRepresentation]>;

class PMNS_UnaryOp<string mnemonic, Type from, Type to, list<Trait> traits = []> : PMNS_Op<mnemonic, traits> {
  let arguments = (ins from:$input);
  let results = (outs to:$result);
  let assemblyFormat = "$input attr-dict `:` qualified(type($input)) `->` qualified(type($result))";
}

class PMNS_ProductOp<string mnemonic, Type to> : PMNS_Op<mnemonic, [SameTypeOperands, Multiplies]> {
  let arguments = (ins PMNS_PolyType:$lhs, PMNS_PolyType:$rhs);
  let results = (outs to:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` qualified(type($lhs)) `->` qualified(type($result))";
}

def PMNS_PolyMulOp : PMNS_ProductOp<"poly_mul", PMNS_LongType> {
  let summary = "The polynomial product, in n^2 word products";
}

def PMNS_PolySquareOp : PMNS_UnaryOp<"poly_square", PMNS_PolyType, PMNS_LongType, [Multiplies]> {
  let summary = "The polynomial square, in n(n + 1)/2 word products. Twice the input must fit a word.";
}

def PMNS_ExternalReduceOp : PMNS_UnaryOp<"external_reduce", PMNS_LongType, PMNS_WideType> {
  let summary = "input mod E";
}

def PMNS_ToeplitzMulOp : PMNS_ProductOp<"toeplitz_mul", PMNS_WideType> {
  let summary = "lhs * rhs mod E, as lhs times the matrix with rows X^i rhs mod E";
  let description = [{
    The value and bound of `poly_mul` and `external_reduce`, with the reduction done on single
    words. The entries of the matrix must fit a word.

    For E = X^n - lambda the matrix is Toeplitz, and each of the `splits` makes three half-size products
    of four. Each takes one more bit of both operands' words.
  }];
  let arguments = (ins PMNS_PolyType:$lhs, PMNS_PolyType:$rhs,
                       DefaultValuedAttr<ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<4>]>, "0">:$splits);
  let hasVerifier = 1;
}

def PMNS_InternalReduceOp : PMNS_UnaryOp<"internal_reduce", PMNS_WideType, PMNS_PolyType, [Outlined, Reduces, Delayable]> {
  let summary = "Shrinks the coefficients, and divides the value by phi";
  let description = [{
    Algorithm 1, GMont-like, with signed Q: `Q = V G' mod phi` in [-phi/2, phi/2), and
    `S = (V + Q G) / phi`. So `|S_j| <= |V_j| / phi + c_j / 2`, where c_j sums column j of |G|.
    With phi = 1 it rounds against the basis, as `exact_reduce` does.
  }];
}

def PMNS_ExactReduceOp : PMNS_UnaryOp<"exact_reduce", PMNS_PolyType, PMNS_PolyType, [Outlined, Reduces]> {
  let summary = "Shrinks the coefficients, and keeps the value";
  let description = "`S = A - round(A / G) G`, so `|S_j|` is c_j / 2 and a little for the rounding error.";
}

def PMNS_RandomizeOp : Op<PMNS_Dialect, "randomize", [Pure, Bounded, Outlined, AllTypesMatch<["input", "result"]>]> {
  let summary = "The exact reduction of the input, plus z G";
  let description = [{
    z_i is the low r bits of byte i of `random`, less 2^(r - 1), where r is the system's `random_bits`.
    So `|S_j|` is about `(1/2 + 2^(r - 1)) c_j`, and each z gives another polynomial.
  }];
  let arguments = (ins PMNS_PolyType:$input, ModArith_SecretType:$random);
  let results = (outs PMNS_PolyType:$result);
  let assemblyFormat = "$input `,` $random attr-dict `:` qualified(type($input)) `,` qualified(type($random))";
  let hasVerifier = 1;
}

def PMNS_FromIntegerOp : PMNS_UnaryOp<"from_integer", ModArith_SecretType, PMNS_WideType> {
  let summary = "Algorithm 4 without its last line: digits times precomputed polynomials";
}

def PMNS_ToIntegerOp : PMNS_UnaryOp<"to_integer", PMNS_PolyType, ModArith_SecretType, [Outlined]> {
  let summary = "A(gamma) / phi in [0, p). The input must be reduced.";
}

#endif
