#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::modarith {

/// On a module: the system that its elements are lowered to, or a list with one for each field.
constexpr StringLiteral kRepresentationAttr = "modarith.representation";
/// On a module: the least degree of an extension whose products use Karatsuba's method, or 0 for none.
constexpr StringLiteral kKaratsubaAttr = "modarith.karatsuba";
/// On an op: the planner added it.
constexpr StringLiteral kInsertedAttr = "modarith.inserted";
/// On such an op: why, for people to read.
constexpr StringLiteral kReasonAttr = "modarith.reason";
/// On a loop: a bound for each encoded value that it carries.
constexpr StringLiteral kInvariantAttr = "modarith.invariant";
/// On an argument or a result of a private function: the bound that it keeps to.
constexpr StringLiteral kBoundAttr = "modarith.bound";
/// On a private function: it states no bounds, and is proved anew with those of each call.
constexpr StringLiteral kOutlinedAttr = "modarith.outlined";
/// On a function: do not outline its products.
constexpr StringLiteral kInlineAttr = "modarith.inline";

/// A lowered secret integer has this many bits in each word, which leaves room for carries.
constexpr unsigned kSecretRadix = 32;

/// Whether the type is a secret bit, lowered or not.
bool isBit(Type type);
LogicalResult verifyOneRepresentation(Operation *op);

// Interfaces.td says what these traits mean.
template <typename Op>
struct Outlined : OpTrait::TraitBase<Op, Outlined> {};
template <typename Op>
struct Multiplies : OpTrait::TraitBase<Op, Multiplies> {};
template <typename Op>
struct Reduces : OpTrait::TraitBase<Op, Reduces> {};
template <typename Op>
struct Carries : OpTrait::TraitBase<Op, Carries> {};
template <typename Op>
struct Delayable : OpTrait::TraitBase<Op, Delayable> {};

template <typename Op>
struct OneRepresentation : OpTrait::TraitBase<Op, OneRepresentation> {
  static LogicalResult verifyTrait(Operation *op) { return verifyOneRepresentation(op); }
};

} // namespace mlir::modarith

#include "pmns/Dialect/ModArith/Interfaces-attr.h.inc"
#include "pmns/Dialect/ModArith/Interfaces-op.h.inc"
#include "pmns/Dialect/ModArith/Interfaces-type.h.inc"
#include "pmns/Dialect/ModArith/ModArith-dialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "pmns/Dialect/ModArith/ModArith-attrdef.h.inc"
#define GET_TYPEDEF_CLASSES
#include "pmns/Dialect/ModArith/ModArith-typedef.h.inc"
#define GET_OP_CLASSES
#include "pmns/Dialect/ModArith/ModArith-op.h.inc"

namespace mlir::modarith {

inline bool isEncoded(Value value) { return isa<EncodedType>(value.getType()); }

inline bool isWide(Value value) { return isEncoded(value) && cast<EncodedType>(value.getType()).isWide(); }

inline const Representation &representationOf(Value value) {
  return cast<EncodedType>(value.getType()).getRepresentation();
}

inline bool isLinear(Operation *op) { return isa<AddOp, SubOp, NegOp, ScaleOp>(op); }

/// Whether the op gives a value from the memory behind its first operand.
inline bool isLoad(Operation *op) { return isa<LoadOp, LookupOp, LoadRowsOp>(op); }
/// Whether the op puts its first operand in the memory behind its second.
inline bool isStore(Operation *op) { return isa<StoreOp, StoreRowsOp>(op); }

/// The type that the op takes its memory to hold: i8 for bytes, and null if it does not matter.
Type contentUsed(Operation *op);
/// "the array holds elements, not secrets of 8 bits", at the op.
InFlightDiagnostic reportWrongContent(Operation *user, Type held, Type used);
/// Whether memory that holds one type may be used as the other. Secrets that fill their words may be
/// split and joined through it.
bool canShareMemory(Type held, Type used);
/// The modulus of a field element, encoded or not.
BigInt modulusOf(Type type);
/// The bits of the integer that stands for an element of GF(p^degree).
unsigned integerWidth(const BigInt &p, unsigned degree);
/// Fails, with the reason, unless X^degree - b defines a field that this compiler takes.
llvm::Error requireExtension(const BigInt &p, const BigInt &degree, const BigInt &b);
/// GF(p), for an element of GF(p^m).
ElemType baseOf(ElemType field);
BigInt powerModulo(const BigInt &base, const BigInt &exponent, const BigInt &modulus);

/// Prints a dialect's system attribute once, under the dialect's name.
struct RepresentationAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;
  AliasResult getAlias(Attribute attribute, raw_ostream &os) const override;
};

/// Ends the parsing of a system attribute with the system, or with the reason it was refused.
template <typename Attr, typename System>
Attribute makeSystemAttr(AsmParser &parser, llvm::Expected<std::shared_ptr<const System>> system) {
  if (system)
    return Attr::get(parser.getContext(), *system);
  parser.emitError(parser.getNameLoc(), llvm::toString(system.takeError()));
  return {};
}

} // namespace mlir::modarith
