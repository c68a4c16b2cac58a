// Whole products of full words.
#include "Chains.h"

namespace mlir::pmns::to_word {

Values lower(Context &c, limb::ScaleWordsOp op) {
  size_t n = limb::sizeOf(op.getInput());
  Value factor = c.w.index(op.getFactorAttr().getInt());
  if (rowsInMemory(c) && 2 * n > c.target.chainRegisters)
    return addRowAt(c, {}, c.addressOf(op.getInput(), op), n, factor, n + 1);
  return addRow(c, {}, c.all(op.getInput()), factor, n + 1);
}

// Twice the products above the diagonal, plus the diagonal.
Values square(Context &c, Value input, Operation *user) {
  Values words = c.all(input);
  size_t n = words.size();
  if (n == 1)
    return addRow(c, {}, words, words.front(), 2);
  Value address = c.addressOf(input, user);
  Values cross; // From word 1 up.
  for (size_t i = 0; i + 1 < n; ++i) {
    // The rows so far sum to less than 2^(64 (n + i + 1)), so this one carries nothing out.
    Values sum(cross.begin() + 2 * i, cross.end());
    Value factor = loadWord(c, address, i), rest = c.w.offset(address, 8 * static_cast<int64_t>(i + 1));
    cross.truncate(2 * i);
    cross.append(rowsInMemory(c) ? addRowAt(c, sum, rest, n - i - 1, factor, n - i)
                                 : addRow(c, sum, ArrayRef(words).drop_front(i + 1), factor, n - i));
  }
  return c.b.create<word::FinishSquareOp>(SmallVector<Type>(2 * n, c.b.getI64Type()), cross, address)
      .getResults();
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

Values product(Context &c, Value lhs, Value rhs, Operation *user) {
  size_t n = limb::sizeOf(lhs);
  Value row = rowsInMemory(c) ? c.addressOf(lhs, user) : Value(), factors = c.addressOf(rhs, user);
  Values words;
  for (size_t i = 0; i < n; ++i) {
    Values sum(words.begin() + i, words.end());
    Value factor = loadWord(c, factors, i);
    words.truncate(i);
    words.append(row ? addRowAt(c, sum, row, n, factor, n + 1) : addRow(c, sum, c.all(lhs), factor, n + 1));
  }
  return words;
}

Values lower(Context &c, limb::MulWordsOp op) {
  size_t n = limb::sizeOf(op.getLhs());
  return n > kMaxUnrolledRows ? longProduct(c, op) : product(c, op.getLhs(), op.getRhs(), op);
}

} // namespace mlir::pmns::to_word
