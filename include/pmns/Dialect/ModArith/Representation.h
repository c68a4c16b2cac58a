// What the budget passes need to know about a number system.
#pragma once

#include "pmns/Support/BigInt.h"

#include "mlir/IR/Builders.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <memory>

namespace mlir::modarith {

/// Upper limits on a value. A representation chooses what each entry limits;
/// a larger entry always allows more.
using Bound = BigVector;

bool isWithin(const Bound &bound, const Bound &limit);
Bound join(const Bound &a, const Bound &b);

template <typename... Arguments>
llvm::Error violation(const char *format, Arguments &&...arguments) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
}

/// Fails, with the numbers, unless `value < 2^bits`.
llvm::Error requireBelow(const BigInt &value, unsigned bits, StringRef what);

struct Term {
  const Bound &bound;
  int64_t factor;
};

/// What `delay-reductions` weighs, in any one unit.
struct DelayPrices {
  int64_t reduction = 16;
  /// How much more a linear op costs on wide values than on elements.
  int64_t sum = 1;
  /// How much more a product and a reduction cost apart than as a FusedProductOp.
  int64_t split = 0;
  /// Whether to scale a product before its reduction, which then shrinks the multiple at no cost.
  bool multiples = true;
};

class Representation {
public:
  virtual ~Representation() = default;

  const BigInt &modulus() const { return p; }
  /// The field is GF(p)[X]/(X^degree - nonresidue). A prime field has 1 and 0.
  unsigned degree() const { return extensionDegree; }
  const BigInt &nonresidue() const { return extensionNonresidue; }
  /// The bound of elements in memory and across calls, unless a contract states another.
  const Bound &reduced() const { return reducedBound; }
  llvm::Error requireReduced(const Bound &bound, StringRef what) const;
  /// The parameters as their attribute prints them.
  const std::string &text() const { return printed; }

  /// How many integers the bound of a value of `type` has.
  virtual size_t boundSize(Type /*type*/) const { return reduced().size(); }
  virtual Bound constant(const BigInt &value) const = 0;
  /// The bound of a linear combination of values of `type`.
  virtual llvm::Expected<Bound> linear(Type type, ArrayRef<Term> terms) const = 0;
  /// The largest factor for which `modarith.scale` beats a product and is sure to fit.
  virtual int64_t maxScale(Type type) const;
  /// Whether a copy of the product in each reduction would overflow the CPU's cache of decoded instructions.
  virtual bool hasLongProducts() const { return false; }
  /// Whether a sum passes a carry through all its words, so that two cannot take turns on them.
  virtual bool hasCarryChains() const { return false; }
  /// Whether a product is so short that a call of it costs a good part of its time.
  virtual bool hasShortProducts() const { return false; }

  /// Whether the value can still be brought back to the reduced bound.
  virtual bool isRecoverable(Type type, const Bound &bound) const = 0;
  /// How much a reduction would help. The planner shrinks the neediest operand first.
  virtual double need(const Bound &bound) const = 0;
  /// Builds one op that takes a recoverable value towards the reduced bound.
  virtual Value shrink(OpBuilder &builder, Value value, const Bound &bound) const = 0;
  /// Builds the Delayable op that reduces a wide value. Null if no one op does.
  virtual Value buildReduction(OpBuilder &builder, Value wide) const = 0;
  virtual DelayPrices delayPrices() const { return {}; }

  /// The bound of a multiple that is left unreduced, or none if the compiler would never leave it so.
  virtual std::optional<Bound> lazyMultiple(Type type, const Bound &bound, int64_t factor) const;
  /// The one number by which `pmns explain` compares the bounds of a type.
  virtual BigInt extent(Type /*type*/, const Bound &bound) const { return largest(bound); }
  virtual std::string describe(const Bound &bound) const = 0;
  /// The derived parameters, for the frontend.
  virtual llvm::json::Object parameters() const = 0;

protected:
  BigInt p, extensionNonresidue;
  unsigned extensionDegree = 1;
  Bound reducedBound;
  std::string printed;
};

/// An attribute parameter that keeps a system's derived data for all its users.
template <typename System>
struct Shared : std::shared_ptr<const System> {
  Shared(std::shared_ptr<const System> system) : std::shared_ptr<const System>(std::move(system)) {}
  bool operator==(const Shared &other) const { return (*this)->text() == other->text(); }
  friend llvm::hash_code hash_value(const Shared &shared) { return llvm::hash_value(shared->text()); }
};

} // namespace mlir::modarith
