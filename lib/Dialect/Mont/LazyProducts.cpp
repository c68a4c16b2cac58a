// Sums wrap, so a column is exact whenever its own value fits, whatever the sums on the way to it.
#include "LazyProducts.h"

namespace mlir::mont {

using limb::Multiplier;

static bool always(int64_t, int64_t) { return true; }

Value LazyProducts::convolve(Multiplier multiplier, Value acc, Value lhs, Value rhs, int64_t shift,
                             function_ref<bool(int64_t, int64_t)> wanted) {
  auto part = [&](Multiplier kind, Value sum, int64_t up) {
    return arrays.mac(kind, sum, lhs, rhs, [&](int64_t i, int64_t column) {
      int64_t j = column - up - i;
      return wanted(i, j) ? j : -1;
    });
  };
  if (radix != 52)
    return part(multiplier, acc, shift);
  return part(Multiplier::High52, part(Multiplier::Low52, acc, shift), shift + 1);
}

Value LazyProducts::slice(Value array, int64_t start, int64_t size) {
  return arrays.gather(arrays.integers(size), array, [&](int64_t j) { return start + j; });
}

// With Y = 2^(radix h), a b = (1 + Y)(a0 b0 + Y a1 b1) + Y (a0 - a1)(b1 - b0).
Value LazyProducts::product(Value lhs, Value rhs) {
  if (!takesKaratsuba(radix, n))
    return convolve(narrow, zero, lhs, rhs, 0, always);
  int64_t h = (n + 1) / 2;
  Value ends = convolve(narrow, zero, slice(lhs, 0, h), rhs, 0, [&](int64_t, int64_t j) { return j < h; });
  ends = convolve(narrow, ends, slice(lhs, h, n - h), rhs, 0, [&](int64_t, int64_t j) { return j >= h; });
  Value right = arrays.subtract(slice(rhs, h, h), slice(rhs, 0, h));
  Value left = arrays.subtract(slice(lhs, 0, h), slice(lhs, h, h));
  return convolve(Multiplier::Signed32, arrays.add(ends, slice(ends, -h, 2 * n)), left, right, h, always);
}

Value LazyProducts::square(Value input) {
  if (radix == 52) {
    Value cross = convolve(narrow, zero, input, input, 0, std::less<>());
    return convolve(narrow, arrays.add(cross, cross), input, input, 0, std::equal_to<>());
  }
  Value diagonal = convolve(narrow, zero, input, input, 0, std::equal_to<>());
  return convolve(narrow, diagonal, arrays.add(input, input), input, 0, std::less<>());
}

} // namespace mlir::mont
