// Exact arithmetic on the words of field elements and secret integers.
#pragma once

#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Interpreter/Machine.h"

namespace mlir::pmns::interpreter {

/// The field of an element, encoded or not. Null for any other type.
modarith::ElemType fieldOfType(Type type);

/// An encoded type becomes its field, and any other stays.
inline Type lifted(Type type) { return isa<modarith::EncodedType>(type) ? fieldOfType(type) : type; }

inline BigInt toUnsigned(const APInt &integer) { return BigInt(integer.zext(integer.getBitWidth() + 1)); }

/// The words of a secret integer as `limb` holds them, and back. That fails if they are out of range.
void splitSecret(const Shape &secret, In value, Out limbs);
llvm::Error joinSecret(const Shape &secret, In limbs, Out value);

/// The digits that `modarith.read_digits` gives here: the least that it may.
BigInt leastDigits(const BigInt &exponent, const BigInt &p, unsigned degree);

/// A coefficient is `size` words, in [0, p). A result may be an operand, unless a method says otherwise.
class Field {
public:
  explicit Field(modarith::ElemType type);
  using Words = SmallVector<uint64_t, 16>;

  bool isReduced(const uint64_t *a) const;
  /// Takes a value below 2p.
  void reduce(uint64_t *a, bool carry = false) const;
  void add(uint64_t *r, const uint64_t *a, const uint64_t *b) const;
  void subtract(uint64_t *r, const uint64_t *a, const uint64_t *b) const;

  /// A constant in the form that `scale` takes.
  Words factor(const BigInt &value) const;
  void scale(uint64_t *r, const uint64_t *a, const Words &factor) const { divided(r, a, factor.data()); }
  /// The product of two whole elements, or of the first and the `terms` lowest terms of the second.
  /// The result is neither.
  void multiply(uint64_t *r, const uint64_t *a, const uint64_t *b, unsigned terms) const;

  const BigInt p, nonresidue;
  const unsigned degree, size;

private:
  /// a b / 2^(64 size), by Montgomery's method.
  void divided(uint64_t *r, const uint64_t *a, const uint64_t *b) const;

  Words modulus;
  /// -1 / p modulo 2^64.
  uint64_t inverse;
  /// The factors that undo `divided`, for a term that stays below the degree and for one that wraps.
  Words restore, wrap;
};

} // namespace mlir::pmns::interpreter
