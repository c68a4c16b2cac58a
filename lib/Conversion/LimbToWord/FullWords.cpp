// Modular arithmetic on full 64-bit words, for one lane.
#include "Lowerings.h"

namespace mlir::pmns::to_word {

/// Longer products loop over their rows.
constexpr size_t kMaxUnrolledRows = 9;

static SmallVector<Type> wordTypes(Context &c, size_t count) {
  return SmallVector<Type>(count, c.b.getI64Type());
}

/// The low `size` words of lhs + rhs, and of lhs - rhs.
static Values addWords(Context &c, ValueRange lhs, ValueRange rhs, size_t size) {
  return c.b.create<word::AddCarryOp>(wordTypes(c, size), lhs, rhs).getResults();
}

static Values subtractWords(Context &c, ValueRange lhs, ValueRange rhs, size_t size) {
  return c.b.create<word::SubBorrowOp>(wordTypes(c, size), lhs, rhs).getResults();
}

/// sum + row * factor, in `size` words.
static Values addRow(Context &c, ValueRange sum, ValueRange row, Value factor, size_t size) {
  return c.b.create<word::MacRowOp>(wordTypes(c, size), sum, row, Value(), factor, IntegerAttr())
      .getResults();
}

/// The same for `length` words in memory. `clears` promises that the lowest word becomes zero.
static Values addRowAt(Context &c, ValueRange sum, Value row, size_t length, Value factor, size_t size,
                       bool clears = false) {
  IntegerAttr count = c.b.getI32IntegerAttr(static_cast<int32_t>(length));
  return c.b.create<word::MacRowOp>(wordTypes(c, size), sum, ValueRange(), row, factor, count, clears)
      .getResults();
}

/// With two carry chains a row is read from memory, which leaves the registers to the sum.
static bool rowsInMemory(const Context &c) { return c.target.has(Capabilities::TwoCarryChains); }

namespace {
/// Reductions by one odd modulus p, of n words.
class Modulus {
public:
  Modulus(Context &c, ArrayRef<int64_t> words) : c(c), words(words), n(words.size()) {}

  /// The words that a value below 2p takes.
  size_t twiceSize() const { return n + (words.back() < 0); }

  /// The words of p, then -1/p.
  Value inMemory() {
    SmallVector<int64_t> table(words);
    table.push_back(negatedInverse());
    return c.w.table(c.b.getI64TensorAttr(table));
  }

  /// The multiple of p that clears a word.
  Value quotient(Value word) {
    int64_t inverse = negatedInverse();
    if (!c.target.has(Capabilities::MemoryOperands) || inverse == 1 || inverse == -1)
      return c.w.multiply(word, c.w.index(inverse));
    // A constant would take an instruction to load, or several shifts and additions.
    Value address = c.w.offset(inMemory(), 8 * static_cast<int64_t>(n));
    return c.w.multiply(word, c.w.reload(c.b.getI64Type(), address));
  }

  /// Adds the multiple of p that clears the lowest of `size` words, and drops that word.
  Values reduceRow(ValueRange sum, size_t size) {
    Value q = quotient(sum.front());
    if (auto sparse = limb::SparseWords::of(words))
      return addSparseMultiple(sum.drop_front(), *sparse, q, size - 1);
    Values total = rowsInMemory(c) ? addRowAt(c, sum, inMemory(), n, q, size, /*clears=*/true)
                                   : addRow(c, sum, inRegisters(), q, size);
    return {total.begin() + 1, total.end()};
  }

  /// A value below 2p, of n or n + 1 words, in [0, p).
  Values subtractOnce(ValueRange value) {
    if (c.target.has(Capabilities::MemoryOperands) && fitsTwice(value))
      return c.b.create<word::ReduceOnceOp>(wordTypes(c, n), value, inMemory(), Value()).getResults();
    Values less = subtractWords(c, value, inRegisters(), n + 1);
    Value negative = less.pop_back_val(); // 0 or -1.
    return c.b.create<word::SelectOp>(wordTypes(c, n), negative, value.take_front(n), less).getResults();
  }

  /// The same at the end of a product, which has a function to itself and so can afford a stack slot.
  Values finishProduct(ValueRange value) {
    if (!rowsInMemory(c) || fitsTwice(value) || value.size() >= c.target.chainRegisters)
      return subtractOnce(value);
    Value copy = c.w.stackSlot(c.b.getI64Type(), static_cast<int64_t>(n));
    for (auto [j, word] : llvm::enumerate(value.take_front(n)))
      c.w.store(word, c.w.offset(copy, 8 * static_cast<int64_t>(j)));
    return c.b.create<word::ReduceOnceOp>(wordTypes(c, n), value, inMemory(), copy).getResults();
  }

  /// A value in [-p, p), whose word n is its sign, in [0, p).
  Values addIfNegative(ValueRange value) {
    Value negative = c.w.opaque(value[n]);
    Values correction =
        llvm::map_to_vector(words, [&](int64_t word) { return c.w.bitAnd(negative, c.w.index(word)); });
    return addWords(c, value.take_front(n), correction, n);
  }

private:
  /// -1/p modulo 2^64.
  int64_t negatedInverse() const { return (-APInt(64, words[0]).multiplicativeInverse()).getSExtValue(); }

  Values inRegisters() {
    return llvm::map_to_vector(words, [&](int64_t word) { return c.w.index(word); });
  }

  /// Whether the registers hold both the value and the value less p.
  bool fitsTwice(ValueRange value) const { return value.size() + n <= c.target.chainRegisters; }

  /// sum + q high - floor(q low / 2^64) in `size` words, which may wrap on the way.
  Values addSparseMultiple(ValueRange sum, const limb::SparseWords &form, Value q, size_t size) {
    auto times = [&](uint64_t word) { return addRow(c, {}, c.w.index(static_cast<int64_t>(word)), q, 2); };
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

// For operands of 2n words, the modulus is p 2^(64 n). Their low halves are then left as they are.
Values lower(Context &c, limb::AddModOp op) {
  Modulus p(c, op.getModulus());
  size_t low = limb::sizeOf(op) - op.getModulus().size();
  Values sum = addWords(c, c.all(op.getLhs()), c.all(op.getRhs()), low + p.twiceSize());
  Values high = p.subtractOnce(ArrayRef(sum).drop_front(low));
  sum.truncate(low);
  sum.append(high);
  return sum;
}

Values lower(Context &c, limb::SubModOp op) {
  Modulus p(c, op.getModulus());
  size_t low = limb::sizeOf(op) - op.getModulus().size();
  Values difference = subtractWords(c, c.all(op.getLhs()), c.all(op.getRhs()), limb::sizeOf(op) + 1);
  Values high = p.addIfNegative(ArrayRef(difference).drop_front(low));
  difference.truncate(low);
  difference.append(high);
  return difference;
}

Values lower(Context &c, limb::AddWordsOp op) {
  return addWords(c, c.all(op.getLhs()), c.all(op.getRhs()), limb::sizeOf(op));
}

/// Room for a sum of 2n + 1 words that starts as `low`. A loop adds a row to it at each of n places.
static Value slidingSum(Context &c, ValueRange low, int64_t n,
                        function_ref<void(Value at, Value bytes)> addRow) {
  Value sums = c.w.stackSlot(c.b.getI64Type(), 2 * n + 1);
  for (int64_t j = 0; j <= 2 * n; ++j)
    c.w.store(j < static_cast<int64_t>(low.size()) ? low[j] : c.w.index(0), c.w.offset(sums, 8 * j));
  c.w.loop(c.w.index(n), {}, [&](Value i, ValueRange) {
    Value bytes = c.w.shift(i, 3);
    addRow(c.w.offset(sums, bytes), bytes);
    return Values();
  });
  return sums;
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
  return p.subtractOnce(c.load(op.getType().clone({n + 1}), c.w.offset(sums, 8 * n)));
}

// Coarsely integrated operand scanning. Between rows t < a + p, which fits the words that 2p
// takes. Within one, t + a b_i + q p < (a + p) 2^64 takes one more. At the end t < a b / R + p < 2p.
Values lower(Context &c, limb::MontMulOp op) {
  Modulus p(c, op.getModulus());
  size_t n = op.getModulus().size(), size = p.twiceSize() + 1;
  if (rowsInMemory(c) && size > c.target.chainRegisters)
    return longMontMul(c, op);
  Value lhs = rowsInMemory(c) ? c.addressOf(op.getLhs(), op) : Value();
  Value rhs = c.addressOf(op.getRhs(), op);

  auto row = [&](Value i, ValueRange t) {
    Value factor = c.w.load(c.b.getI64Type(), c.w.offset(rhs, c.w.shift(i, 3)));
    Values sum = lhs ? addRowAt(c, t, lhs, n, factor, t.empty() ? n + 1 : size)
                     : addRow(c, t, c.all(op.getLhs()), factor, size);
    return p.reduceRow(sum, size);
  };
  Values t;
  if (n > kMaxUnrolledRows)
    t = c.w.loop(c.w.index(static_cast<int64_t>(n)), Values(size - 1, c.w.index(0)), row);
  else
    for (int64_t i = 0; i < static_cast<int64_t>(n); ++i)
      t = row(c.w.index(i), t);
  return p.finishProduct(t);
}

/// All 2n words: twice the products above the diagonal, plus the diagonal.
static Values square(Context &c, Value input, Operation *user) {
  Values words = c.all(input);
  size_t n = words.size();
  Value address = c.addressOf(input, user);
  auto wordAt = [&](size_t i) { return c.w.offset(address, 8 * static_cast<int64_t>(i)); };
  auto word = [&](size_t i) { return c.w.load(c.b.getI64Type(), wordAt(i)); };
  Values cross{c.w.index(0)}, diagonal;
  for (size_t i = 0; i + 1 < n; ++i) {
    // The rows so far sum to less than 2^(64 (n + i + 1)), so this one carries nothing out.
    Values sum(cross.begin() + 2 * i + 1, cross.end());
    cross.truncate(2 * i + 1);
    cross.append(rowsInMemory(c) ? addRowAt(c, sum, wordAt(i + 1), n - i - 1, word(i), n - i)
                                 : addRow(c, sum, ArrayRef(words).drop_front(i + 1), word(i), n - i));
  }
  for (size_t i = 0; i < n; ++i) {
    Value factor = word(i);
    diagonal.append(addRow(c, {}, factor, factor, 2));
  }
  return addWords(c, addWords(c, cross, cross, 2 * n), diagonal, 2 * n);
}

Values lower(Context &c, limb::SquareWordsOp op) { return square(c, op.getInput(), op); }

/// A product as a loop over its rows. The running sum is in memory, or else in registers.
static Values longProduct(Context &c, limb::MulWordsOp op) {
  int64_t n = limb::sizeOf(op.getLhs());
  Type word = c.b.getI64Type();
  Value rhs = c.addressOf(op.getRhs(), op);
  if (rowsInMemory(c)) {
    Value lhs = c.addressOf(op.getLhs(), op);
    return c.load(op.getType(), slidingSum(c, {}, n, [&](Value t, Value bytes) {
                    c.b.create<word::MacRowInPlaceOp>(t, lhs, c.w.load(word, c.w.offset(rhs, bytes)), n);
                  }));
  }
  Value low = c.w.stackSlot(word, n);
  Values high = c.w.loop(c.w.index(n), Values(n, c.w.index(0)), [&](Value i, ValueRange t) {
    Value bytes = c.w.shift(i, 3);
    Values sum = addRow(c, t, c.all(op.getLhs()), c.w.load(word, c.w.offset(rhs, bytes)), n + 1);
    c.w.store(sum.front(), c.w.offset(low, bytes));
    return Values(sum.begin() + 1, sum.end());
  });
  Values product = c.load(op.getLhs().getType(), low);
  product.append(high);
  return product;
}

Values lower(Context &c, limb::MulWordsOp op) {
  size_t n = limb::sizeOf(op.getLhs());
  if (n > kMaxUnrolledRows)
    return longProduct(c, op);
  Value lhs = rowsInMemory(c) ? c.addressOf(op.getLhs(), op) : Value();
  Value rhs = c.addressOf(op.getRhs(), op);
  Values product;
  for (size_t i = 0; i < n; ++i) {
    Values sum(product.begin() + i, product.end());
    Value factor = c.w.load(c.b.getI64Type(), c.w.offset(rhs, c.w.index(8 * i)));
    product.truncate(i);
    product.append(lhs ? addRowAt(c, sum, lhs, n, factor, n + 1)
                       : addRow(c, sum, c.all(op.getLhs()), factor, n + 1));
  }
  return product;
}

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
static Values reduce(Context &c, ArrayRef<Value> wide, ArrayRef<int64_t> modulus) {
  Modulus p(c, modulus);
  Values low = reduceLowHalf(c, p, Values(wide.take_front(modulus.size())));
  return p.finishProduct(addWords(c, low, wide.drop_front(modulus.size()), p.twiceSize()));
}

Values lower(Context &c, limb::MontReduceOp op) { return reduce(c, c.all(op.getInput()), op.getModulus()); }

Values lower(Context &c, limb::MontSquareOp op) {
  return reduce(c, square(c, op.getInput(), op), op.getModulus());
}

} // namespace mlir::pmns::to_word
