// What the lowerings from modarith to a representation have in common.
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Rebuilder.h"

namespace mlir::pmns {

class FieldLowering : public Rebuilder {
public:
  /// `element` is the representation's type for an element of its field. Other fields are left alone.
  FieldLowering(ModuleOp module, modarith::EncodedType element);

protected:
  virtual Value multiply(Value lhs, Value rhs) = 0;
  virtual Value square(Value input) = 0;
  virtual Value encode(Value integer) = 0;
  virtual Value decode(Value input, Type integer) = 0;
  virtual LogicalResult randomize(modarith::RandomizeOp op) { return op.emitOpError("needs --repr pmns"); }
  /// These defaults are right for a prime field.
  virtual Value frobenius(Value input, unsigned /*power*/) { return input; }
  virtual Value multiplyByBase(Value lhs, Value rhs) { return multiply(lhs, rhs); }

  Value constant(const BigInt &value);

  modarith::EncodedType element;

private:
  SmallVector<Type> convert(Type type) final;
  LogicalResult lower(Operation *op) final;

  Type field;
  int64_t maxScale;
};

/// The types of the elements that the module states a system for.
DenseSet<Type> fieldsWithSystems(ModuleOp module);

/// The systems of the module's fields. It is an error if a field has none, or two.
FailureOr<SmallVector<modarith::RepresentationAttr>> systemsOf(ModuleOp module);

/// Runs a Lowering for each of the module's systems that is a SystemAttr. There must be one.
template <typename Lowering, typename SystemAttr, typename... Options>
LogicalResult lowerFields(ModuleOp module, Options... options) {
  FailureOr<SmallVector<modarith::RepresentationAttr>> systems = systemsOf(module);
  if (failed(systems))
    return failure();
  if (llvm::none_of(*systems, llvm::IsaPred<SystemAttr>))
    return emitError(module.getLoc())
           << "the module needs the attribute " << modarith::kRepresentationAttr << " = #" << SystemAttr::name
           << "<...>, which `pmns search --mlir` prints";
  for (Attribute system : *systems)
    if (auto own = dyn_cast<SystemAttr>(system); own && failed(Lowering(module, own, options...).run()))
      return failure();
  return success();
}

} // namespace mlir::pmns
