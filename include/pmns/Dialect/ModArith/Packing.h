// What a representation's dialect says of its packed form, where an element is only a few registers.
#pragma once

#include "mlir/IR/Dialect.h"
#include "mlir/IR/DialectInterface.h"
#include "mlir/IR/Operation.h"

namespace mlir::modarith {

/// On a function: it has reductions whose instructions should alternate. On an op: others hide its latency.
constexpr StringLiteral kInterleavedAttr = "modarith.interleaved";
/// On a terminator: the most reductions in its block that must follow one another.
constexpr StringLiteral kRoundsAttr = "modarith.rounds";

struct Packing {
  /// How many independent reductions fit the registers together. Each waits mostly for its own last step.
  unsigned reductions = 1;
  /// Whether a product takes fewer instructions than passing its factors to a function would.
  bool inlineProducts = false;
};

struct PackingInterface : DialectInterface::Base<PackingInterface> {
  explicit PackingInterface(Dialect *dialect) : Base(dialect) {}
  virtual Packing of(Type encoded) const = 0;
};

inline Packing packingOf(Type type) {
  const auto *found = type.getDialect().getRegisteredInterface<PackingInterface>();
  return found ? found->of(type) : Packing();
}

} // namespace mlir::modarith
