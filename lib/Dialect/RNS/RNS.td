#ifndef PMNS_RNS_TD
#define PMNS_RNS_TD

include "mlir/IR/EnumAttr.td"
include "pmns/Dialect/ModArith/Types.td"

def RNS_Dialect : Dialect {
  let name = "rns";
  let cppNamespace = "::mlir::rns";
  let summary = "The Residue Number System";
  let description = [{
    A signed integer is held as its residues in two bases of moduli 2^width - c. Residues are always
    canonical; bounds are about the integer. M1 and M2 are the products of the bases.

    With Montgomery's reduction, the element a is an integer congruent to a M1 (Didier, Robert, Dosso
    and El Mrabet, "A software comparison of RNS and PMNS", Algorithm 1). With SBMM, p = M1^2 - 2 and an
    element is a pair (K, R) that stands for K M1 + R (Bigou and Tisserand, "Single base modular
    multiplication for efficient hardware RNS implementations of ECC").
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let dependentDialects = ["::mlir::modarith::ModArithDialect"];
}

def RNS_Extension : I32EnumAttr<"Extension", "a method of base extension", [
    I32EnumAttrCase<"BajardImbert", 0, "bajard_imbert">,
    I32EnumAttrCase<"Kawamura", 1, "kawamura">,
    I32EnumAttrCase<"ShenoyKumaresan", 2, "shenoy_kumaresan">,
    I32EnumAttrCase<"MixedRadix", 3, "mixed_radix">]> {
  let cppNamespace = "::mlir::rns";
}

def RNS_SystemAttr : AttrDef<RNS_Dialect, "System", [DeclareAttrInterfaceMethods<RepresentationAttrInterface>]> {
  let mnemonic = "system";
  let summary = "A checked parameter set";
  let description = [{
    `#rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>`

    The lists give each modulus's c. The last entry names the two extensions, or is `sbmm`.
  }];
  let parameters = (ins "::mlir::modarith::Shared<::mlir::rns::System>":$shared);
  let hasCustomAssemblyFormat = 1;
}

def RNS_ValueType : TypeDef<RNS_Dialect, "Value", [EncodedTypeInterface]> {
  let mnemonic = "value";
  let summary = "element in both bases";
  let parameters = (ins RNS_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return false; }";
}

def RNS_WideType : TypeDef<RNS_Dialect, "Wide", [EncodedTypeInterface]> {
  let mnemonic = "wide";
  let summary = "product in both bases";
  let parameters = (ins RNS_SystemAttr:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return true; }";
}

def RNS_HalfType : TypeDef<RNS_Dialect, "Half", [EncodedTypeInterface]> {
  let mnemonic = "half";
  let summary = "integer in base 1 or base 2 alone";
  let parameters = (ins RNS_SystemAttr:$system, "unsigned":$base);
  let assemblyFormat = "`<` qualified($system) `,` $base `>`";
  let extraClassDeclaration = "bool isWide() const { return true; }";
  let genVerifyDecl = 1;
}

defvar RNS_IsSingle = CPred<"::llvm::cast<::mlir::rns::ValueType>($_self).getSystem().getShared()->isSingle()">;
def RNS_Pair : ConfinedType<RNS_ValueType, [RNS_IsSingle], "element of an sbmm system">;
def RNS_Montgomery : ConfinedType<RNS_ValueType, [Neg<RNS_IsSingle>], "element of a montgomery system">;
class RNS_In<int base> : ConfinedType<RNS_HalfType,
    [CPred<"::llvm::cast<::mlir::rns::HalfType>($_self).getBase() == " # base>], "integer in base " # base>;

class RNS_Op<string mnemonic, list<Trait> traits = []>
    : Op<RNS_Dialect, mnemonic, traits # [Pure, Bounded, OneRepresentation]> {
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

class RNS_UnaryOp<string mnemonic, Type from, Type to, list<Trait> traits = []> : RNS_Op<mnemonic, traits> {
  let arguments = (ins from:$input);
  let results = (outs to:$result);
}

def RNS_MulOp : RNS_Op<"mul", [Multiplies]> {
  let summary = "The product in each channel. For pairs, V = Kx Ry + Rx Ky and U = 2 Kx Ky + Rx Ry.";
  let arguments = (ins RNS_ValueType:$lhs, RNS_ValueType:$rhs);
  let results = (outs RNS_WideType:$result);
}

def RNS_ReduceOp : RNS_UnaryOp<"reduce", RNS_WideType, RNS_Montgomery, [Outlined, Reduces, Delayable]> {
  let summary = "Montgomery's reduction. `rns-expand` spells it out as the four ops below.";
}

def RNS_QuotientOp : RNS_UnaryOp<"quotient", RNS_WideType, RNS_In<1>> {
  let summary = "t = -s / p modulo M1";
}

def RNS_ExtendOp : RNS_UnaryOp<"extend", RNS_HalfType, RNS_HalfType> {
  let summary = "From a base of n channels and product M to the other base";
  let description = [{
    The result is congruent to the input v modulo M. The bounds record whether it is v itself:

    | Method | Result | Exact if |
    |---|---|---|
    | `bajard_imbert` | in [0, nM) | never |
    | `kawamura` | in [-M/2, M/2 + e M), e the error of its estimate | -M/2 + e M <= v < M/2 |
    | `mixed_radix` | in [-M/2, M/2) | v is in that range |
    | `shenoy_kumaresan` | v | required: abs(v) < M / m, with the last modulus m as the extra one |
  }];
  let arguments = (ins RNS_Extension:$method, RNS_HalfType:$input);
  let assemblyFormat = "$method $input attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

def RNS_DivideOp : RNS_Op<"divide"> {
  let summary = "w = (s + t p) / M1, where t extends the quotient of s";
  let arguments = (ins RNS_WideType:$input, RNS_In<2>:$quotient);
  let results = (outs RNS_In<2>:$result);
  let hasVerifier = 1;
}

def RNS_JoinOp : RNS_Op<"join", [Outlined, Reduces]> {
  let summary = "An element, from its residues in base 2 and their exact extension";
  let arguments = (ins RNS_In<1>:$first, RNS_In<2>:$second);
  let results = (outs RNS_Montgomery:$result);
  let hasVerifier = 1;
}

def RNS_RefreshOp : RNS_UnaryOp<"refresh", RNS_Montgomery, RNS_Montgomery, [Outlined, Reduces]> {
  let summary = "A smaller integer for the same element: the reduced product by 1";
}

def RNS_SplitOp : RNS_UnaryOp<"split", RNS_WideType, RNS_Pair, [Outlined, Reduces, Delayable]> {
  let summary = "Algorithm 4's lines 3 to 5: Split U and V into K M1 + R, and return (Ku + Rv, 2 Kv + Ru)";
  let description = [{
    Both extensions are centred, so K and R are signed. K = -1 is then an ordinary value, and the
    paper's correction of it is not needed.
  }];
}

def RNS_CompressOp : RNS_UnaryOp<"compress", RNS_Pair, RNS_Pair, [Outlined, Reduces]> {
  let summary = "Algorithm 5, with signed quotients, and the last modulus of base 2 as m_gamma";
}

def RNS_FromIntegerOp : RNS_UnaryOp<"from_integer", ModArith_SecretType, RNS_WideType> {
  let summary = "Digits times precomputed residues; a reduction completes the encoding";
}

def RNS_ToIntegerOp : RNS_UnaryOp<"to_integer", RNS_ValueType, ModArith_SecretType, [Outlined]> {
  let summary = "The element's integer in [0, p). The input must be reduced.";
}

#endif
