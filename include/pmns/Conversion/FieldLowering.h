// What the lowerings from modarith to a representation have in common.
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Rebuilder.h"

namespace mlir::pmns {

class FieldLowering : public Rebuilder {
public:
  /// `element` is the representation's type for a field element.
  FieldLowering(ModuleOp module, modarith::EncodedType element);
  /// Checks that the module's fields are the representation's, then lowers it.
  LogicalResult lowerModule();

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

  int64_t maxScale;
};

/// The module's system, or null after an error that says how to give one.
template <typename SystemAttr>
SystemAttr requireSystem(ModuleOp module) {
  auto system = module->getAttrOfType<SystemAttr>(modarith::kRepresentationAttr);
  if (!system)
    emitError(module.getLoc()) << "the module needs the attribute " << modarith::kRepresentationAttr << " = #"
                               << SystemAttr::name << "<...>, which `pmns search --mlir` prints";
  return system;
}

} // namespace mlir::pmns
