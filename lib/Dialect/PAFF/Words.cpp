#include "Words.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::pmns;
using limb::Multiplier;

Value Words::lowBits(Value input, unsigned count) {
  return b.create<arith::AndIOp>(input, like(input, BigInt::power2(count) - 1));
}

Value Words::shiftRight(Value input, unsigned count) {
  return b.create<arith::ShRUIOp>(input, like(input, count));
}

Value Words::plus(Value input, const BigInt &constant) {
  return constant == 0 ? input : arrays.add(input, like(input, constant));
}

Value Words::multiply(Value lhs, Value rhs) {
  if (word.w == 64) {
    Value masked = lowBits(lhs, 64); // Instruction selection makes this one widening multiply.
    return b.create<arith::MulIOp>(masked, lowBits(rhs, 64));
  }
  return arrays.multiplyAdd(word.w == 52 ? Multiplier::Low52 : Multiplier::Unsigned32, like(lhs, 0), lhs,
                            rhs);
}

Value Words::addHigh(Value acc, Value lhs, Value rhs) {
  if (word.w == 52)
    return arrays.multiplyAdd(Multiplier::High52, acc, lhs, rhs);
  return arrays.add(acc, shiftRight(multiply(lhs, rhs), word.w));
}

Value Words::remainder(Value x, Value q) {
  if (word.w != 52)
    return arrays.subtract(x, multiply(q, like(q, word.p)));
  return lowBits(arrays.multiplyAdd(Multiplier::Low52, x, q, like(q, BigInt::power2(52) - word.p)), 52);
}

DoubleWords Words::product(Value lhs, Value rhs) {
  Value low = multiply(lhs, rhs);
  return {word.w == 52 ? low : lowBits(low, word.w), addHigh(like(lhs, 0), lhs, rhs)};
}

Value Words::timesSmall(Value input, const BigInt &factor) {
  if (factor == BigInt::power2(factor.length() - 1))
    return arrays.shift(input, factor.length() - 1);
  return multiply(input, like(input, factor));
}

Value Words::timesConstants(Value input, const BigVector &factors) {
  BigVector ratios;
  for (const BigInt &factor : factors)
    ratios.push_back((factor << word.w) / word.p);
  Value scaled = arrays.constant(input.getType(), ratios);
  Value q = addHigh(like(input, 0), input, scaled);
  return remainder(multiply(input, arrays.constant(input.getType(), factors)), q);
}

Value Words::correct(Value input, unsigned high, unsigned low) {
  for (unsigned j = high; j-- > low;)
    input = b.create<limb::SubtractOnceOp>(input, like(input, word.p << j));
  return input;
}

DoubleWords Words::incompleteReduce(DoubleWords x, const BigInt &offset, unsigned steps) {
  // Without an offset nothing is negative, and AVX2 has only the logical shift.
  Value carry = offset == 0 ? shiftRight(x.low, word.w) : arrays.shift(x.low, -int64_t{word.w});
  return {lowBits(x.low, word.w), correct(plus(arrays.add(x.high, carry), offset * word.p), steps, 0)};
}

std::pair<Value, Value> Words::barrett(DoubleWords x) {
  unsigned u = word.p.length();
  Value top = shiftRight(x.low, u);
  top = arrays.add(top, arrays.shift(x.high, word.w - u));
  Value q = addHigh(top, top, like(top, BigInt::power2(word.w + u) / word.p - BigInt::power2(word.w)));
  return {q, remainder(word.w == 52 ? x.low : arrays.add(x.low, arrays.shift(x.high, word.w)), q)};
}

std::pair<Value, Value> Words::divide(Value x, const BigInt &largest) {
  Value q = like(x, 0), r = x;
  for (unsigned j = word.magnitude(largest); j-- > 0;) {
    Value isLess = shiftRight(plus(r, -(word.p << j)), word.container() - 1);
    q = arrays.subtract(plus(q, BigInt::power2(j)), arrays.shift(isLess, j));
    r = correct(r, j + 1, j);
  }
  return {q, r};
}
