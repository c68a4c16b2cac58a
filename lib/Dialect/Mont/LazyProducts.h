// Products of lazy limbs, as 2n columns with no carries.
#pragma once

#include "pmns/Dialect/Limb/Arrays.h"

namespace mlir::mont {

/// Whether a product is made of three of half the size. The difference of two limbs of a factor must then fit
/// a signed 32-bit multiplier. Beyond 24 limbs a product is a loop.
inline bool takesKaratsuba(unsigned radix, unsigned n) { return radix != 52 && n >= 12 && n <= 24; }

class LazyProducts {
public:
  /// `narrow` is the multiplier for a radix below 52.
  LazyProducts(limb::Arrays &arrays, unsigned radix, unsigned n, limb::Multiplier narrow)
      : arrays(arrays), radix(radix), n(n), narrow(narrow),
        zero(arrays.splat(arrays.integers(2 * this->n), 0)) {}

  Value product(Value lhs, Value rhs);
  /// Below radix 52, twice a limb must fit the multiplier.
  Value square(Value input);

private:
  /// Adds lhs[i] * rhs[j] to column i + j + shift, for the pairs that `wanted` picks.
  Value convolve(limb::Multiplier multiplier, Value acc, Value lhs, Value rhs, int64_t shift,
                 function_ref<bool(int64_t, int64_t)> wanted);
  Value slice(Value array, int64_t start, int64_t size);

  limb::Arrays &arrays;
  const unsigned radix;
  const int64_t n;
  const limb::Multiplier narrow;
  const Value zero;
};

} // namespace mlir::mont
