// A module's fields may have systems of both kinds, so each value's type picks the rules.
#include "ToLimb.h"
#include "Lazy.h"
#include "Passes.h"

namespace mlir::pmns {
namespace {
class Rules : public LimbRules {
public:
  explicit Rules(LimbLowering &lowering)
      : LimbRules(lowering), canonical(makeCanonicalRules(lowering)), lazy(makeLazyRules(lowering)) {}

private:
  LimbRules &of(Type type) { return rns::Lazy::of(type) ? *lazy : *canonical; }

  SmallVector<Type> convert(Type type) override { return of(type).convert(type); }
  SmallVector<Part> parts(Type type) override { return of(type).parts(type); }
  BigVector encode(Type type, const BigInt &value) override { return of(type).encode(type, value); }
  Value add(Type type, Value lhs, Value rhs) override { return of(type).add(type, lhs, rhs); }
  Value subtract(Type type, Value lhs, Value rhs) override { return of(type).subtract(type, lhs, rhs); }
  Value scale(Type type, Value input, int64_t factor) override { return of(type).scale(type, input, factor); }

  LogicalResult lower(Operation *op) override {
    bool isLazy = llvm::any_of(op->getOperandTypes(), rns::Lazy::of) ||
                  llvm::any_of(op->getResultTypes(), rns::Lazy::of);
    return (isLazy ? lazy : canonical)->lower(op);
  }

  std::unique_ptr<LimbRules> canonical, lazy;
};
} // namespace

std::unique_ptr<LimbRules> makeRNSRules(LimbLowering &lowering) { return std::make_unique<Rules>(lowering); }

} // namespace mlir::pmns
