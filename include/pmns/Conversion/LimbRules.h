// How one representation's values and ops become arrays of words.
#pragma once

#include "pmns/Conversion/LimbLowering.h"

namespace mlir::pmns {

class LimbRules {
public:
  explicit LimbRules(LimbLowering &lowering)
      : lowering(lowering), b(lowering.b), arrays(lowering.arrays), packed(lowering.packed) {}
  virtual ~LimbRules() = default;

  /// The arrays that hold a value of one of the dialect's types.
  virtual SmallVector<Type> convert(Type type) = 0;
  /// A run of words in an element's memory. They have 64 bits, unless its array is of `i32`.
  struct Part {
    int64_t start, words;
  };
  /// The words of an element that are not padding.
  virtual SmallVector<Part> parts(Type type) {
    auto array = cast<ShapedType>(convert(type).front());
    return {{0, array.getNumElements() * (array.getElementType().isInteger(128) ? 2 : 1)}};
  }
  /// The words of a constant element.
  virtual BigVector encode(Type type, const BigInt &value) = 0;
  /// Gets each op that has a value of the dialect's types, and must pass on those of other dialects.
  virtual LogicalResult lower(Operation *op) { return lowering.lowerShared(op); }
  /// These act on one array of a value of `type`. By default they are elementwise.
  virtual Value add(Type /*type*/, Value lhs, Value rhs) { return arrays.add(lhs, rhs); }
  virtual Value subtract(Type /*type*/, Value lhs, Value rhs) { return arrays.subtract(lhs, rhs); }
  virtual Value scale(Type /*type*/, Value input, int64_t factor) { return arrays.scale(input, factor); }

  /// The array that holds a reduced element in compact memory. Null if that is no shorter.
  virtual Type compactArray(Type /*type*/) { return {}; }
  /// These take the array of a reduced element to that, and back.
  virtual Value compact(Type /*type*/, Value array) { return array; }
  virtual Value expand(Type /*type*/, Value array) { return array; }

protected:
  Values all(Value old) const { return lowering.all(old); }
  Value one(Value old) const { return lowering.one(old); }
  LogicalResult set(Value old, ValueRange values) { return lowering.set(old, values); }
  int64_t secretWords(Type secret) { return lowering.secretWords(secret); }

  /// Non-negative words of at most `bits` bits, each with a weight.
  struct Weighted {
    Value words;
    unsigned bits;
    BigVector weights;
  };
  /// The offset plus all words times their weights, in [0, p), as a secret integer.
  Value weightedSum(ArrayRef<Weighted> terms, const BigInt &offset, const BigInt &p, Type secret);

  LimbLowering &lowering;
  ImplicitLocOpBuilder &b;
  limb::Arrays &arrays;
  const bool packed;
};

} // namespace mlir::pmns
