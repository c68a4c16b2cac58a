// Montgomery's products and reductions, on full words.
#include "Chains.h"

namespace mlir::pmns::to_word {

namespace {
/// One odd modulus p, of n words.
class Modulus {
public:
  Modulus(Context &c, ArrayRef<int64_t> words) : c(c), words(words), n(words.size()) {}

  Value inMemory() { return c.w.table(c.b.getI64TensorAttr(words)); }

  /// The multiple of p that clears a word.
  Value quotient(Value word) {
    int64_t inverse = (-APInt(64, words[0]).multiplicativeInverse()).getSExtValue();
    if (!c.target.has(Capabilities::MemoryOperands) || inverse == 1 || inverse == -1)
      return c.w.multiply(word, c.w.index(inverse));
    // A constant would take an instruction to load, or several shifts and additions.
    return c.w.multiply(word, c.w.reload(c.b.getI64Type(), c.w.table(c.b.getI64TensorAttr(inverse))));
  }

  /// Adds the multiple of p that clears the lowest of `size` words, and drops that word.
  Values reduceRow(ValueRange sum, size_t size) {
    Value q = quotient(sum.front());
    if (auto sparse = limb::SparseWords::of(words))
      return addSparseMultiple(sum.drop_front(), *sparse, q, size - 1);
    Values total = rowsInMemory(c) ? addRowAt(c, sum, inMemory(), n, q, size, /*clears=*/true)
                                   : addRow(c, sum, constantWords(c, words), q, size);
    return {total.begin() + 1, total.end()};
  }

  /// A lazy result is known to fit n words.
  Values finish(ValueRange value, bool lazy) {
    return lazy ? Values(value.take_front(n)) : subtractOnce(c, value, words);
  }

private:
  /// sum + q high - floor(q low / 2^64) in `size` words, which may wrap on the way.
  Values addSparseMultiple(ValueRange sum, const limb::SparseWords &form, Value q, size_t size) {
    auto times = [&](uint64_t word) {
      auto factor = static_cast<int64_t>(word);
      return rowsInMemory(c) ? addRowAt(c, {}, c.w.table(c.b.getI64TensorAttr(factor)), 1, q, 2)
                             : addRow(c, {}, c.w.index(factor), q, 2);
    };
    size_t first = llvm::find_if(form.high, [](uint64_t word) { return word != 0; }) - form.high.begin();
    Values multiple;
    for (size_t j = first; j < form.high.size(); ++j) {
      if (!form.high[j])
        continue;
      multiple.resize(j - first, c.w.index(0));
      multiple.append(times(form.high[j]));
    }
    // For p = 2^(64 n) - c, the last product may reach past the sum.
    multiple.truncate(std::min(multiple.size(), size - first));
    Values total(sum.take_front(first));
    total.append(addWords(c, sum.drop_front(first), multiple, size - first));
    return form.low == 1 ? total : subtractWords(c, total, times(form.low).back(), size);
  }

  Context &c;
  ArrayRef<int64_t> words;
  size_t n;
};
} // namespace

/// The low half of a wide value, divided by R: at most p.
static Values reduceLowHalf(Context &c, Modulus &p, Values low) {
  size_t n = low.size();
  if (n <= kMaxUnrolledRows) {
    for (size_t i = 0; i < n; ++i)
      low = p.reduceRow(low, n + 1);
    return low;
  }
  if (!rowsInMemory(c))
    return c.w.loop(c.w.index(n), low, [&](Value, ValueRange t) { return p.reduceRow(t, n + 1); });
  Type word = c.b.getI64Type();
  Value modulus = p.inMemory();
  Value sums = slidingSum(c, low, n, [&](Value t, Value) {
    c.b.create<word::MacRowInPlaceOp>(t, modulus, p.quotient(c.w.load(word, t)), n);
  });
  return c.load(RankedTensorType::get({static_cast<int64_t>(n)}, word), c.w.offset(sums, 8 * n));
}

// The high half is below p, so the two sum to less than 2p.
static Values reduce(Context &c, ArrayRef<Value> wide, ArrayRef<int64_t> modulus, bool lazy) {
  Modulus p(c, modulus);
  size_t n = modulus.size();
  Values low = reduceLowHalf(c, p, Values(wide.take_front(n)));
  return p.finish(addWords(c, low, wide.drop_front(n), lazy ? n : twiceSize(modulus)), lazy);
}

Values lower(Context &c, limb::MontReduceOp op) {
  return reduce(c, c.all(op.getInput()), op.getModulus(), /*lazy=*/false);
}

Values lower(Context &c, limb::MontSquareOp op) {
  return reduce(c, square(c, op.getInput(), op), op.getModulus(), op.getLazy());
}

/// The algorithm of the next function, for sums too long for registers. They slide along a buffer.
static Values longMontMul(Context &c, limb::MontMulOp op) {
  Modulus p(c, op.getModulus());
  int64_t n = limb::sizeOf(op);
  Type word = c.b.getI64Type();
  Value lhs = c.addressOf(op.getLhs(), op), rhs = c.addressOf(op.getRhs(), op);
  Value modulus = p.inMemory();
  Value sums = slidingSum(c, {}, n, [&](Value t, Value bytes) {
    c.b.create<word::MacRowInPlaceOp>(t, lhs, c.w.load(word, c.w.offset(rhs, bytes)), n);
    c.b.create<word::MacRowInPlaceOp>(t, modulus, p.quotient(c.w.load(word, t)), n);
  });
  return p.finish(c.load(op.getType().clone({n + 1}), c.w.offset(sums, 8 * n)), op.getLazy());
}

// Coarsely integrated operand scanning. Between rows t < a + p, which fits the words that 2p
// takes. Within one, t + a b_i + q p < (a + p) 2^64 takes one more. At the end t < a b / R + p < 2p.
Values lower(Context &c, limb::MontMulOp op) {
  ArrayRef<int64_t> modulus = op.getModulus();
  Modulus p(c, modulus);
  size_t n = modulus.size(), size = twiceSize(modulus) + 1;
  if (rowsInMemory(c) && size > c.target.chainRegisters)
    return longMontMul(c, op);
  Value lhs = rowsInMemory(c) ? c.addressOf(op.getLhs(), op) : Value();
  Value rhs = c.addressOf(op.getRhs(), op);
  // If 2p takes n + 1 words then a < p, so t + a b_i < p (2^64 + 1). That takes n + 2 only if p is nearly R.
  size_t beforeReduction = modulus.back() == -1 || modulus.back() == -2 ? n + 2 : n + 1;

  auto row = [&](Value i, ValueRange t) {
    Value factor = c.w.load(c.b.getI64Type(), c.w.offset(rhs, c.w.shift(i, 3)));
    size_t words = t.empty() ? n + 1 : beforeReduction;
    return p.reduceRow(
        lhs ? addRowAt(c, t, lhs, n, factor, words) : addRow(c, t, c.all(op.getLhs()), factor, words), size);
  };
  Values t;
  if (n > kMaxUnrolledRows)
    t = c.w.loop(c.w.index(static_cast<int64_t>(n)), Values(size - 1, c.w.index(0)), row);
  else
    for (int64_t i = 0; i < static_cast<int64_t>(n); ++i)
      t = row(c.w.index(i), t);
  return p.finish(t, op.getLazy());
}

} // namespace mlir::pmns::to_word
