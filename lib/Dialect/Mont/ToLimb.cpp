// Hands each op to the rules of its system's kind.
#include "ToLimb.h"
#include "Passes.h"

namespace mlir::mont {
namespace {
class AnyRules : public Rules {
public:
  explicit AnyRules(pmns::LimbLowering &lowering)
      : Rules(lowering), full(makeFullRules(lowering)), lazy(makeLazyRules(lowering)),
        solinas(makeSolinasRules(lowering)) {}

private:
  Rules &rulesOf(const System &s) { return s.isFull() ? *full : s.solinas ? *solinas : *lazy; }

  Value add(Type type, Value lhs, Value rhs) override { return rulesOf(systemOf(type)).add(type, lhs, rhs); }

  Value subtract(Type type, Value lhs, Value rhs) override {
    return rulesOf(systemOf(type)).subtract(type, lhs, rhs);
  }

  Value scale(Type type, Value input, int64_t factor) override {
    return rulesOf(systemOf(type)).scale(type, input, factor);
  }

  LogicalResult lower(Operation *op) override {
    return isa<MontDialect>(op->getDialect()) ? rulesOf(systemAt(op)).lower(op) : LimbRules::lower(op);
  }

  std::unique_ptr<Rules> full, lazy, solinas;
};
} // namespace
} // namespace mlir::mont

std::unique_ptr<mlir::pmns::LimbRules> mlir::pmns::makeMontRules(LimbLowering &lowering) {
  return std::make_unique<mont::AnyRules>(lowering);
}
