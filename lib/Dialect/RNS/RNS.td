#ifndef PMNS_RNS_TD
#define PMNS_RNS_TD

include "mlir/IR/EnumAttr.td"
include "pmns/Dialect/ModArith/Representation.td"

defvar RNS_Aliases = ["!value = !rns.value<#rns>", "!wide = !rns.wide<#rns>"];
defvar RNS_Example =
    "#rns = #rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>";
class RNS_Doc<string prose, string arguments, list<string> lines>
    : Representation_Doc<prose, [RNS_Example] # RNS_Aliases, arguments, lines>;
class RNS_StepDoc<string prose, string arguments, list<string> lines> : Representation_Doc<prose,
    [RNS_Example] # RNS_Aliases # ["!base1 = !rns.half<#rns, 1>", "!base2 = !rns.half<#rns, 2>"], arguments, lines>;
class RNS_PairDoc<string prose, string arguments, list<string> lines> : Representation_Doc<prose,
    ["#rns = #rns.system<p = 4294574087, width = 16, first = [3], second = [1, 5], sbmm>"] # RNS_Aliases, arguments, lines>;

class RNS_LazyDoc<string prose, string arguments, list<string> lines> : Representation_Doc<prose,
    ["#rns = #rns.system<p = 101, width = 40, first = [293], second = [213], lazy>"] # RNS_Aliases, arguments, lines>;

def RNS_Dialect : Representation_Dialect<"rns"> {
  let summary = "The Residue Number System";
  let description = Representation_Before<[{
    Residues modulo several small moduli add and multiply one modulus at a time, with no carries between
    them, so a product takes time linear in their number. This dialect holds a signed integer by its residues
    in two *bases*, which are lists of moduli 2^width - c. Each modulus is a *channel*, and M1 and M2 are the
    products of the bases. Bounds are about the integer, and residues are canonical unless the system is lazy.

    The cost is in the reduction, which needs two *base extensions*: from an integer's residues in one base
    to those in the other. A system has one of three reductions:

    - With Montgomery's, the element a is an integer congruent to a M1. It is *reduced* within a few
      multiples of p. See Didier, Robert, Dosso and El Mrabet, "A software comparison of RNS and PMNS".
    - A *lazy* system has Montgomery's too, with every constant factor folded into the stored residues or
      the extensions. Its residues are any signed words within the bound, and a product keeps its two halves,
      so neither a sum nor a product reduces a channel. It follows Langowski, He and Devadas's VROOM.
    - With SBMM, p = M1^2 - 2, and an element is a *pair* (K, R) that stands for K M1 + R. It is reduced
      if both are within about 5 M1 / 8 of zero. See Bigou and Tisserand, "Single base modular
      multiplication for efficient hardware RNS implementations of ECC".

    Here is a b + c d before the conversion:
  }]>.text # RNS_Doc<[{
    After `modarith-to-rns` and the planner it has one reduction, which `rns-expand` then spells out:
  }], "%a: !value, %b: !value, %c: !value, %d: !value", [
      "%ab = rns.mul %a, %b : (!value, !value) -> !wide",
      "%cd = rns.mul %c, %d : (!value, !value) -> !wide",
      "%sum = modarith.add %ab, %cd : !wide",
      "%r = rns.reduce %sum : (!wide) -> !value"]>.text;
}

def RNS_Extension : I32EnumAttr<"Extension", "a method of base extension", [
    I32EnumAttrCase<"BajardImbert", 0, "bajard_imbert">,
    I32EnumAttrCase<"Kawamura", 1, "kawamura">,
    I32EnumAttrCase<"ShenoyKumaresan", 2, "shenoy_kumaresan">,
    I32EnumAttrCase<"MixedRadix", 3, "mixed_radix">]> {
  let cppNamespace = "::mlir::rns";
}

def RNS_SystemAttr : Representation_SystemAttr<RNS_Dialect> {
  let description = [{
    `#rns.system<p = 101, width = 28, first = [1], second = [3], montgomery(bajard_imbert, kawamura)>`

    The lists give each modulus's c. The last entry names the two extensions, or is `sbmm` or `lazy`.

    `sbmm(extra_bits = 6)` ends the second base with one more modulus, 2^6, which costs little in hardware. Only
    `rns-to-microcode` takes such a system: it has no lowering to `limb`, and so the interpreter cannot run it.

    A lazy system has two bases of the same size, up to 16, and a width from 40 to 50. Each modulus m is a
    prime that is 3 modulo 4. Modulo m, -p M1 / m must be a square in base 1, and M1 M2 / m in base 2.
  }];
}

def RNS_ValueType : Representation_Type<RNS_SystemAttr, "Value", "element in both bases", /*wide=*/0>;
def RNS_WideType : Representation_Type<RNS_SystemAttr, "Wide", "product in both bases", /*wide=*/1>;
def RNS_HalfType : Representation_Type<RNS_SystemAttr, "Half", "integer in base 1 or base 2 alone", /*wide=*/1> {
  let parameters = (ins RNS_SystemAttr:$system, "unsigned":$base);
  let assemblyFormat = "`<` qualified($system) `,` $base `>`";
  let genVerifyDecl = 1;
}

defvar RNS_IsSingle = CPred<"::llvm::cast<::mlir::rns::ValueType>($_self).getSystem().getShared()->isSingle()">;
def RNS_Pair : ConfinedType<RNS_ValueType, [RNS_IsSingle], "element of an sbmm system">;
def RNS_Montgomery : ConfinedType<RNS_ValueType, [Neg<RNS_IsSingle>], "element of a montgomery system">;
def RNS_Lazy : ConfinedType<RNS_ValueType,
    [CPred<"::llvm::cast<::mlir::rns::ValueType>($_self).getSystem().getShared()->isLazy()">], "element of a lazy system">;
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

// The steps of a reduction check where their operands come from.
def RNS_Step : ModArith_Trait<"Inseparable">;

def RNS_MulOp : RNS_Op<"mul", [Multiplies]> {
  let summary = "The product in each channel";
  let description = RNS_Doc<[{
    The product of the two integers. For pairs it is the pair `V = Kx Ry + Rx Ky`, `U = 2 Kx Ky + Rx Ry`, as
    M1^2 = 2 modulo p.

    The bound follows from the operands' in the same way. Channels work modulo M1 M2, and only what is
    extended must be in range. So the one condition is a lazy system's: each word of a factor must be in
    [0, 2^52).
  }], "%a: !value, %b: !value", [
      "%s = rns.mul %a, %b : (!value, !value) -> !wide"]>.text;
  let arguments = (ins RNS_ValueType:$lhs, RNS_ValueType:$rhs);
  let results = (outs RNS_WideType:$result);
}

def RNS_ReduceOp : RNS_UnaryOp<"reduce", RNS_WideType, RNS_Montgomery, [Outlined, Reduces, Delayable]> {
  let summary = "Montgomery's reduction: divides by M1 modulo p";
  let description = RNS_Doc<[{
    Computes (s + t p) / M1 for an input s, where t makes the division exact. `rns-expand` spells it out as
    `quotient`, `extend`, `divide`, `extend` and `join`, and it has their conditions and bound. With n channels
    and the default extensions, the result is below s / M1 + n p, and must be within about M2 / 2 of zero.

    In a lazy system it stays one op. The result is within about n p / 2 of s / M1, and must be within M2 / 4 of
    zero. The input's low words must be within 2^62 of zero, and its high ones within 2^60.
  }], "%a: !value, %b: !value", [
      "%s = rns.mul %a, %b : (!value, !value) -> !wide",
      "%r = rns.reduce %s : (!wide) -> !value"]>.text;
}

def RNS_QuotientOp : RNS_UnaryOp<"quotient", RNS_WideType, RNS_In<1>, [RNS_Step]> {
  let summary = "The multiple of p that makes a product divisible by M1";
  let description = RNS_StepDoc<[{
    Computes t = -s / p modulo M1 for any input s, in base 1 alone. The result is in [0, M1).
  }], "%a: !value, %b: !value", [
      "%s = rns.mul %a, %b : (!value, !value) -> !wide",
      "%t1 = rns.quotient %s : (!wide) -> !base1"]>.text;
}

def RNS_ExtendOp : RNS_UnaryOp<"extend", RNS_HalfType, RNS_HalfType, [RNS_Step]> {
  let summary = "An integer's residues in the other base";
  let description = RNS_StepDoc<[{
    Take an input v in a base of n channels and product M. The result is congruent to v modulo M, and its
    bound records whether it is v itself:

    | Method | Result | Exact if |
    |---|---|---|
    | `bajard_imbert` | in [0, nM) | never |
    | `kawamura` | in [-M/2, M/2 + e M), e the error of its estimate | -M/2 + e M <= v < M/2 |
    | `mixed_radix`, for n up to 32 | in [-M/2, M/2) | v is in that range |
    | `shenoy_kumaresan` | v | required: abs(v) < M / m, with the last modulus m as the extra one |
  }], "%a: !value, %b: !value", [
      "%s = rns.mul %a, %b : (!value, !value) -> !wide",
      "%t1 = rns.quotient %s : (!wide) -> !base1",
      "%t2 = rns.extend bajard_imbert %t1 : (!base1) -> !base2"]>.text;
  let arguments = (ins RNS_Extension:$method, RNS_HalfType:$input);
  let assemblyFormat = "$method $input attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

def RNS_DivideOp : RNS_Op<"divide", [RNS_Step]> {
  let summary = "The exact division of Montgomery's reduction";
  let description = RNS_StepDoc<[{
    Computes w = (s + t p) / M1 in base 2, where s is `input` and t is `quotient`. t must be the extension of
    the `rns.quotient` of this same s. The bound follows from theirs by that formula.
  }], "%a: !value, %b: !value", [
      "%s = rns.mul %a, %b : (!value, !value) -> !wide",
      "%t1 = rns.quotient %s : (!wide) -> !base1",
      "%t2 = rns.extend bajard_imbert %t1 : (!base1) -> !base2",
      "%w2 = rns.divide %s, %t2 : (!wide, !base2) -> !base2"]>.text;
  let arguments = (ins RNS_WideType:$input, RNS_In<2>:$quotient);
  let results = (outs RNS_In<2>:$result);
  let hasVerifier = 1;
}

def RNS_JoinOp : RNS_Op<"join", [Outlined, Reduces]> {
  let summary = "An element, from its residues in each base";
  let description = RNS_StepDoc<[{
    `first` must be the `rns.extend` of `second`, and that extension must be exact. The result has the bound
    of `second`.
  }], "%a: !value, %b: !value", [
      "%s = rns.mul %a, %b : (!value, !value) -> !wide",
      "%t1 = rns.quotient %s : (!wide) -> !base1",
      "%t2 = rns.extend bajard_imbert %t1 : (!base1) -> !base2",
      "%w2 = rns.divide %s, %t2 : (!wide, !base2) -> !base2",
      "%w1 = rns.extend kawamura %w2 : (!base2) -> !base1",
      "%r = rns.join %w1, %w2 : (!base1, !base2) -> !value"]>.text;
  let arguments = (ins RNS_In<1>:$first, RNS_In<2>:$second);
  let results = (outs RNS_Montgomery:$result);
  let hasVerifier = 1;
}

def RNS_RefreshOp : RNS_UnaryOp<"refresh", RNS_Montgomery, RNS_Montgomery, [Outlined, Reduces]> {
  let summary = "A smaller integer for the same element";
  let description = RNS_Doc<[{
    The product by the element 1, and then `rns.reduce`, whose conditions and bound it has.
  }], "%a: !value", [
      "%s = modarith.scale %a by 1000 : !value",
      "%r = rns.refresh %s : (!value) -> !value"]>.text;
}

def RNS_LiftOp : RNS_UnaryOp<"lift", RNS_Lazy, RNS_Lazy, [Carries]> {
  let summary = "Adds a multiple of each channel's modulus to its word";
  let description = RNS_LazyDoc<[{
    The integer stays the same. A difference needs this before it can be a factor, or be trimmed.
  }], "%a: !value, %b: !value", [
      "%s = modarith.sub %a, %b : !value",
      "%r = rns.lift %s by 2 : (!value) -> !value"]>.text;
  let arguments = (ins RNS_Lazy:$input, ConfinedAttr<I64Attr, [IntPositive]>:$multiple);
  let assemblyFormat = "$input `by` $multiple attr-dict `:` functional-type(operands, results)";
}

def RNS_TrimOp : RNS_UnaryOp<"trim", RNS_Lazy, RNS_Lazy, [Carries]> {
  let summary = "Smaller words for the same integer";
  let description = RNS_LazyDoc<[{
    Takes each word low + 2^width high to low + c high, which is little more than its modulus. The words must be
    in [0, 2^63).
  }], "%a: !value", [
      "%s = modarith.scale %a by 100 : !value",
      "%r = rns.trim %s : (!value) -> !value"]>.text;
}

def RNS_SplitOp : RNS_UnaryOp<"split", RNS_WideType, RNS_Pair, [Outlined, Reduces, Delayable]> {
  let summary = "SBMM's reduction: from a product of pairs to a pair";
  let description = RNS_PairDoc<[{
    Divides both halves of the input by M1, as `V = Kv M1 + Rv` and `U = Ku M1 + Ru`, and gives the pair
    `(Ku + Rv, 2 Kv + Ru)`. These are lines 3 to 5 of the paper's Algorithm 4.

    The remainders are within about M1 / 2 of zero, and the quotients must be within about M2 / 2. The bound is
    the sum of those parts. As both are signed, K = -1 is an ordinary value, and needs none of the paper's
    correction.
  }], "%a: !value, %b: !value", [
      "%s = rns.mul %a, %b : (!value, !value) -> !wide",
      "%r = rns.split %s : (!wide) -> !value"]>.text;
}

def RNS_CompressOp : RNS_UnaryOp<"compress", RNS_Pair, RNS_Pair, [Outlined, Reduces]> {
  let summary = "A smaller pair for the same element";
  let description = RNS_PairDoc<[{
    Divides K and R by M1 and recombines them, as `rns.split` does. This is the paper's Algorithm 5. The
    quotients are small, so one channel tells them: the last of base 2. They must be within 2^(width - 2) of
    zero, or less than 2^(extra_bits - 1) from it. Each half of the result is within about M1 / 2, plus the other's quotient once or twice.
  }], "%a: !value, %b: !value", [
      "%s = modarith.add %a, %b : !value",
      "%r = rns.compress %s : (!value) -> !value"]>.text;
}

def RNS_FromIntegerOp : RNS_UnaryOp<"from_integer", ModArith_SecretType, RNS_WideType> {
  let summary = "A secret integer as a wide value";
  let description = RNS_Doc<[{
    Multiplies each digit of the integer by precomputed residues, and sums them. `reduce`, or `split` for
    pairs, completes the encoding. The integer has as many bits as p. With k digits of d bits, the result is at
    most k 2^d p, or k 2^d M1 in each half of a pair.
  }], "%x: !modarith.secret<7>", [
      "%s = rns.from_integer %x : (!modarith.secret<7>) -> !wide",
      "%r = rns.reduce %s : (!wide) -> !value"]>.text;
}

def RNS_ToIntegerOp : RNS_UnaryOp<"to_integer", RNS_ValueType, ModArith_SecretType, [Outlined]> {
  let summary = "The element that the residues stand for, as a secret integer";
  let description = RNS_Doc<[{
    Computes input / M1, or K M1 + R for a pair, modulo p and in [0, p). The input must be reduced, and the
    result has as many bits as p.
  }], "%a: !value", [
      "%x = rns.to_integer %a : (!value) -> !modarith.secret<7>"]>.text;
}

#endif
