// The ops that pass bits from limb to limb.
#include "Interleave.h"
#include "Lowerings.h"

#include <set>

namespace mlir::pmns::to_word {

using limb::Multiplier;

/// AVX2 has no signed shift of 64-bit lanes.
static bool lacksSignedShift(const Context &c) {
  return c.lanes > 1 && c.target.has(Capabilities::MemoryOperands) &&
         !c.target.has(Capabilities::Multiplier64);
}

// Without a signed shift, each limb but the last is raised by 2^63, and the next is lowered to match. Up to
// radix 31, neither touches the bits that a limb keeps.
Values lower(Context &c, limb::CarryOp op) {
  Values limbs = c.all(op.getInput());
  int64_t radix = op.getRadix();
  bool raised = lacksSignedShift(c) && radix < 32;
  for (size_t i = 0; raised && i < limbs.size(); ++i) {
    uint64_t top = uint64_t{1} << 63, bias = (i + 1 < limbs.size() ? top : 0) - (i ? top >> radix : 0);
    limbs[i] = c.w.add(limbs[i], c.w.constant(limbs[i].getType(), static_cast<int64_t>(bias)));
  }
  for (size_t i = 0; i + 1 < limbs.size(); ++i) {
    Value excess = raised ? c.w.shift(limbs[i], -radix) : c.w.shiftSigned(limbs[i], radix);
    limbs[i + 1] = c.w.add(limbs[i + 1], excess);
    limbs[i] = c.w.lowBits(limbs[i], radix);
  }
  return limbs;
}

/// Gives the constant of each step that has one. From a table, it needs no broadcast.
static std::function<Value(int64_t)> constantsOf(Context &c, ArrayRef<limb::Step> steps, Type type) {
  SetVector<int64_t, SmallVector<int64_t>, std::set<int64_t>> amounts;
  for (const limb::Step &step : steps)
    if (step.kind == limb::Step::Add || step.kind == limb::Step::Signed32)
      amounts.insert(step.amount);
  if (c.lanes == 1 || c.target.has(Capabilities::BroadcastOperands) || amounts.empty())
    return [&c, type](int64_t amount) { return c.w.constant(type, amount); };
  SmallVector<int64_t> words;
  for (int64_t amount : amounts)
    words.append(c.lanes, amount);
  Value table = c.w.opaque(c.w.table(c.b.getI64TensorAttr(words)));
  return [&c, type, table, words](int64_t amount) {
    return c.w.reload(type, c.w.offset(table, 8 * (llvm::find(words, amount) - words.begin())));
  };
}

Values lower(Context &c, limb::StepsOp op) {
  constexpr int64_t kMostWordsUnmixed = 12; // A core overlaps a shorter product by itself.
  using limb::Step;
  Values inputs = c.all(op.getInput());
  Type type = inputs.front().getType();
  SmallVector<Step> steps = op.getSteps();
  std::function<Value(int64_t)> constant = constantsOf(c, steps, type);
  // A word is its input, if that has not been read yet, plus its sum. `unmasked` has the same low 52 bits.
  inputs.resize(limb::sizeOf(op));
  Values sums(inputs.size()), unmasked(inputs.size());
  auto read = [&](int64_t k) {
    sums[k] = c.w.add(std::exchange(inputs[k], Value()), sums[k]);
    return c.w.orZero(sums[k], type);
  };
  for (const Step &step : steps) {
    Value from = step.kind == Step::Add ? Value() : read(step.from), &sum = sums[step.to];
    auto add = [&](Value term, bool negated = false) {
      sum = negated ? c.w.subtract(sum ? sum : read(step.to), term) : c.w.add(sum, term);
    };
    switch (step.kind) {
    case Step::Add:
      // The constant goes to the input, which is ready before any carry.
      if (Value input = inputs[step.to])
        inputs[step.to] = c.w.add(input, constant(step.amount));
      else
        add(constant(step.amount));
      break;
    case Step::Carry:
    case Step::SignedCarry:
      add(step.kind == Step::Carry ? c.w.shift(from, -step.amount) : c.w.shiftSigned(from, step.amount));
      sums[step.from] = c.w.lowBits(from, step.amount);
      unmasked[step.from] = step.amount >= 52 ? from : Value();
      break;
    case Step::Shift:
      add(c.w.shift(from, llvm::Log2_64(std::abs(step.amount))), step.amount < 0);
      break;
    case Step::Signed32:
      add(c.multiplyAdd(Multiplier::Signed32, {}, from, constant(step.amount)));
      break;
    case Step::Low52:
    case Step::High52:
      Multiplier half = step.kind == Step::Low52 ? Multiplier::Low52 : Multiplier::High52;
      Value factor = unmasked[step.from] ? unmasked[step.from] : from;
      Value digit = c.w.constant(type, std::abs(step.amount));
      if (step.amount > 0)
        sum = c.multiplyAdd(half, sum ? sum : read(step.to), factor, digit);
      else
        add(c.multiplyAdd(half, {}, factor, digit), /*negated=*/true);
    }
    unmasked[step.to] = {};
  }
  Values words = llvm::map_to_vector(llvm::seq(limb::sizeOf(op)), read);
  if (c.lanes > 1 && limb::sizeOf(op.getInput()) > kMostWordsUnmixed)
    interleave(c);
  return words;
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
