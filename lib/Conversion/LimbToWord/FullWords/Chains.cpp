#include "Chains.h"

namespace mlir::pmns::to_word {

static SmallVector<Type> wordTypes(Context &c, size_t count) {
  return SmallVector<Type>(count, c.b.getI64Type());
}

Values constantWords(Context &c, ArrayRef<int64_t> words) {
  return llvm::map_to_vector(words, [&](int64_t word) { return c.w.index(word); });
}

Values maskedWords(Context &c, Value mask, ArrayRef<int64_t> words) {
  mask = c.w.opaque(mask);
  return llvm::map_to_vector(words, [&](int64_t word) { return c.w.bitAnd(mask, c.w.index(word)); });
}

Value loadWord(Context &c, Value address, size_t index) {
  return c.w.load(c.b.getI64Type(), c.w.offset(address, 8 * static_cast<int64_t>(index)));
}

Values addWords(Context &c, ValueRange lhs, ValueRange rhs, size_t size) {
  return c.b.create<word::AddCarryOp>(wordTypes(c, size), lhs, rhs).getResults();
}

Values subtractWords(Context &c, ValueRange lhs, ValueRange rhs, size_t size) {
  return c.b.create<word::SubBorrowOp>(wordTypes(c, size), lhs, rhs).getResults();
}

Values addRow(Context &c, ValueRange sum, ValueRange row, Value factor, size_t size) {
  return c.b.create<word::MacRowOp>(wordTypes(c, size), sum, row, Value(), factor, IntegerAttr())
      .getResults();
}

Values addRowAt(Context &c, ValueRange sum, Value row, size_t length, Value factor, size_t size,
                bool clears) {
  IntegerAttr count = c.b.getI32IntegerAttr(static_cast<int32_t>(length));
  return c.b.create<word::MacRowOp>(wordTypes(c, size), sum, ValueRange(), row, factor, count, clears)
      .getResults();
}

Value slidingSum(Context &c, ValueRange low, int64_t n, function_ref<void(Value at, Value bytes)> addRow) {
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

Values subtractOnce(Context &c, ValueRange value, ArrayRef<int64_t> modulus) {
  size_t n = modulus.size();
  if (c.target.has(Capabilities::MemoryOperands))
    return c.b.create<word::ReduceOnceOp>(wordTypes(c, n), value, c.w.table(c.b.getI64TensorAttr(modulus)))
        .getResults();
  Values less = subtractWords(c, value, constantWords(c, modulus), n + 1);
  Value negative = less.pop_back_val(); // 0 or -1.
  return c.b.create<word::SelectOp>(wordTypes(c, n), negative, value.take_front(n), less).getResults();
}

} // namespace mlir::pmns::to_word
