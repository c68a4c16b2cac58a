// The ops that pass bits from limb to limb.
#include "Lowerings.h"

namespace mlir::pmns::to_word {

using limb::Multiplier;

Values lower(Context &c, limb::CarryOp op) {
  Values limbs = c.all(op.getInput());
  for (size_t i = 0; i + 1 < limbs.size(); ++i) {
    limbs[i + 1] = c.w.add(limbs[i + 1], c.w.shiftSigned(limbs[i], op.getRadix()));
    limbs[i] = c.w.lowBits(limbs[i], op.getRadix());
  }
  return limbs;
}

Values lower(Context &c, limb::RepackOp op) {
  Values input = c.all(op.getInput()), result;
  int64_t from = op.getFrom(), to = op.getTo();
  for (int64_t j = 0; j < limb::sizeOf(op); ++j) {
    Value word;
    for (auto [i, source] : llvm::enumerate(input)) {
      int64_t position = static_cast<int64_t>(i) * from - (j * to + op.getOffset());
      if (position <= -from || position >= to)
        continue;
      Value part = c.w.shift(source, position);
      word = word ? c.w.bitOr(word, part) : part;
    }
    result.push_back(word ? c.w.lowBits(word, to) : c.w.zero(input.front().getType()));
  }
  return result;
}

/// The multiple of the modulus that clears a limb.
static Value redcQuotient(Context &c, limb::RedcOp op, Value limb) {
  unsigned radix = op.getRadix();
  APInt inverse = -APInt(64, op.getModulus()[0]).trunc(radix).multiplicativeInverse();
  if (!inverse.isOne())
    limb = c.multiplyAdd(radix == 52 ? Multiplier::Low52 : Multiplier::Unsigned32, {}, limb,
                         c.w.constant(limb.getType(), static_cast<int64_t>(inverse.getZExtValue())));
  if (radix == 52)
    return limb;
  // Seeing the mask, LLVM would widen the factors again and use the 64-bit multiplier, which is slower.
  bool hasLongMultiply = c.lanes > 1 && c.target.has(Capabilities::Multiplier64);
  return c.w.lowBits(hasLongMultiply && !inverse.isOne() ? c.w.opaque(limb) : limb, radix);
}

/// Adds limb j of q times the modulus. `table` holds the digits' magnitudes, unless they are constants.
static Value redcTerm(Context &c, limb::RedcOp op, Value sum, Value q, int64_t j, Value table = {}) {
  ArrayRef<int64_t> modulus = op.getModulus();
  auto add = [&](Multiplier multiplier, int64_t k) {
    if (k < 0 || k >= limb::sizeOf(op) || modulus[k] == 0)
      return;
    int64_t magnitude = std::abs(modulus[k]);
    Value digit = table && !llvm::isPowerOf2_64(magnitude)
                      ? c.w.reload(q.getType(), c.w.offset(table, k * c.registerBytes(op.getType())))
                      : c.w.constant(q.getType(), magnitude);
    sum = modulus[k] > 0 ? c.multiplyAdd(multiplier, sum, q, digit)
                         : c.w.subtract(sum, c.multiplyAdd(multiplier, {}, q, digit));
  };
  add(op.getRadix() == 52 ? Multiplier::Low52 : Multiplier::Unsigned32, j);
  if (op.getRadix() == 52)
    add(Multiplier::High52, j - 1);
  return sum;
}

/// What a limb carries once its quotient has cleared it.
static Value redcCarry(Context &c, limb::RedcOp op, Value limb, Value q, Value table = {}) {
  if (op.getRadix() != 52)
    return c.w.shiftSigned(redcTerm(c, op, limb, q, 0, table), op.getRadix());
  // A low half is below 2^52, so it takes the limb to the next multiple, up or down with the digit's sign.
  if (op.getModulus().front() > 0)
    limb = c.w.add(limb, c.w.constant(limb.getType(), llvm::maxIntN(53)));
  return c.w.shiftSigned(limb, 52);
}

/// Clears limb 0 by adding a multiple of the modulus, and carries it into limb 1.
static void redcRound(Context &c, limb::RedcOp op, function_ref<Value(int64_t)> get,
                      function_ref<void(int64_t, Value)> put) {
  Value lowest = get(0), q = redcQuotient(c, op, lowest);
  Value carry = redcCarry(c, op, lowest, q);
  // The next quotient waits for limb 1, so what is ready first is added first.
  put(1, op.getRadix() == 52 ? redcTerm(c, op, c.w.add(get(1), carry), q, 1)
                             : c.w.add(redcTerm(c, op, get(1), q, 1), carry));
  for (int64_t j = 2; j <= limb::sizeOf(op); ++j)
    put(j, redcTerm(c, op, get(j), q, j));
}

/// The same sums a limb at a time, so that only the quotients need registers and nothing is stored twice.
static Values redcByColumn(Context &c, limb::RedcOp op, int64_t rounds) {
  SmallVector<int64_t> magnitudes;
  for (int64_t digit : op.getModulus())
    magnitudes.append(c.lanes, std::abs(digit));
  // From a register, the operands are shorter and need no relocation.
  Value table = c.w.opaque(c.w.table(c.b.getI64TensorAttr(magnitudes))), carry;
  Values quotients, result;
  for (auto [k, word] : llvm::enumerate(c.all(op.getInput()))) {
    Value sum = word;
    for (auto [i, q] : llvm::enumerate(quotients))
      sum = redcTerm(c, op, sum, q, static_cast<int64_t>(k - i), table);
    sum = c.w.add(sum, std::exchange(carry, Value()));
    if (static_cast<int64_t>(k) >= rounds) {
      result.push_back(sum);
      continue;
    }
    quotients.push_back(redcQuotient(c, op, sum));
    carry = redcCarry(c, op, sum, quotients.back(), table);
  }
  return result;
}

Values lower(Context &c, limb::RedcOp op) {
  Values t = c.all(op.getInput());
  int64_t size = limb::sizeOf(op), rounds = limb::sizeOf(op.getInput()) - size;
  if (rounds * size <= kMaxUnrolledTerms) {
    if (c.isCrowded(size + llvm::count_if(op.getModulus(), [](int64_t digit) { return digit != 0; })))
      return redcByColumn(c, op, rounds);
    for (int64_t i = 0; i < rounds; ++i)
      redcRound(c, op, [&](int64_t j) { return t[i + j]; }, [&](int64_t j, Value sum) { t[i + j] = sum; });
    return {t.begin() + rounds, t.end()};
  }
  Type type = t.front().getType();
  int64_t bytes = c.registerBytes(op.getType());
  Value slot = c.w.stackSlot(type, rounds + size);
  c.store(op.getInput(), slot);
  c.w.loop(c.w.index(rounds), {}, [&](Value i, ValueRange) {
    Value start = c.w.offset(slot, c.w.multiply(i, c.w.index(bytes)));
    auto address = [&](int64_t j) { return c.w.offset(start, j * bytes); };
    redcRound(
        c, op, [&](int64_t j) { return c.w.load(type, address(j)); },
        [&](int64_t j, Value sum) { c.w.store(sum, address(j)); });
    return Values();
  });
  return c.load(op.getType(), c.w.offset(slot, rounds * bytes));
}

} // namespace mlir::pmns::to_word
