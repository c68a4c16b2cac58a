// The lowering to limb of what every representation has: secret integers, constants, linear ops and
// choices. The rest goes to each representation's LimbRules.
#pragma once

#include "pmns/Dialect/Limb/Arrays.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Rebuilder.h"

namespace mlir::pmns {

class LimbRules;

/// On a module: its callers' memory holds each element in `LimbRules::compactArray`, where there is one.
constexpr StringLiteral kCompactAttr = "modarith.compact";

class LimbLowering final : public Rebuilder {
public:
  LimbLowering(ModuleOp module, bool packed);
  ~LimbLowering() override;

  SmallVector<Type> convert(Type type) override;
  /// Lowers an op that is not of a representation's dialect.
  LogicalResult lowerShared(Operation *op);

  int64_t secretWords(Type secret) { return cast<ShapedType>(convert(secret).front()).getNumElements(); }
  /// `limbs / 2^(radix * rounds)` in [0, p), as a secret integer. The input must be below
  /// p 2^(radix * rounds), in `rounds` more limbs than 2p takes.
  Value canonicalInteger(Value limbs, unsigned radix, unsigned rounds, const BigInt &p, Type secret);

  const bool packed;
  limb::Arrays arrays;

private:
  LogicalResult lower(Operation *op) override;
  LimbRules &rulesOf(Type encoded);
  LogicalResult lowerSecret(Operation *op);
  Value multiplySecrets(Value lhs, Value rhs, modarith::SecretType secret);
  LogicalResult lowerAccess(Operation *op);
  /// The array for a value of `type` at this address, if the memory is compact and that matters.
  Type compactArray(Value pointer, Type type);
  LogicalResult lowerCompactAccess(Operation *op, Type array);
  LogicalResult lowerTable(modarith::TableOp op);
  /// Clears the bits above the width of a secret integer.
  Value truncate(Value words, Type secret);
  /// Sets `result` to `build(k)` for each of its arrays.
  LogicalResult setEach(Value result, function_ref<Value(unsigned)> build);

  DenseMap<Dialect *, std::unique_ptr<LimbRules>> rules;
  DenseSet<Value> compactPointers;
};

} // namespace mlir::pmns
