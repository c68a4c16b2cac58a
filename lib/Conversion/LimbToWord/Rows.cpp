// Values whose lanes lie apart in memory, each with its words in a row.
#include "Lowerings.h"

namespace mlir::pmns::to_word {

/// Word j of register i changes places with word i of register j.
static Values transpose(Context &c, Values registers) {
  auto lanes = static_cast<int32_t>(c.lanes);
  for (int32_t step = lanes / 2; step; step /= 2) {
    SmallVector<int32_t> lower, upper;
    for (int32_t j = 0; j < lanes; ++j) {
      lower.push_back(j & step ? lanes + j - step : j);
      upper.push_back(j & step ? lanes + j : j + step);
    }
    for (int32_t i = 0; i < lanes; ++i) {
      if (i & step)
        continue;
      Value first = registers[i], second = registers[i + step];
      registers[i] = c.w.shuffle(first, second, lower);
      registers[i + step] = c.w.shuffle(first, second, upper);
    }
  }
  return registers;
}

namespace {
/// The rows that one op reads or writes.
class Rows {
public:
  Rows(Context &c, Type array, Value base, ValueRange indices)
      : c(c), held(c.registerType(array)), size(cast<ShapedType>(array).getNumElements()),
        bytes(c.registerBytes(array) / c.lanes) {
    for (Value index : indices)
      starts.push_back(
          c.w.offset(c.one(base), c.w.multiply(c.one(index), c.w.index(c.byteSize(array) / c.lanes))));
  }

  Values load() {
    Values words(size);
    if (!isTransposed()) {
      for (int64_t k = 0; k < size; ++k) {
        auto word = [&](size_t lane) {
          return c.w.load(getElementTypeOrSelf(held), at(lane, k), alignment());
        };
        words[k] = c.w.broadcast(held, word(0));
        for (size_t lane = 1; lane < starts.size(); ++lane)
          words[k] = c.b.create<word::InsertOp>(words[k], word(lane), c.w.index(static_cast<int64_t>(lane)));
      }
      return words;
    }
    for (int64_t k : squares()) {
      Values square = llvm::map_to_vector(
          llvm::seq(starts.size()), [&](size_t lane) { return c.w.load(held, at(lane, k), alignment()); });
      llvm::copy(transpose(c, square), words.begin() + k);
    }
    return words;
  }

  void store(ValueRange words) {
    if (!isTransposed()) {
      for (size_t lane = 0; lane < starts.size(); ++lane)
        for (int64_t k = 0; k < size; ++k)
          c.w.store(c.w.extract(words[k], static_cast<int64_t>(lane)), at(lane, k), alignment());
      return;
    }
    for (int64_t k : squares())
      for (auto [lane, row] : llvm::enumerate(transpose(c, words.slice(k, c.lanes))))
        c.w.store(row, at(lane, k), alignment());
  }

  Value first() const { return starts.front(); }

private:
  bool isTransposed() const { return starts.size() > 1 && size >= c.lanes; }
  unsigned alignment() const { return std::min<int64_t>(bytes, 8); }
  Value at(size_t lane, int64_t k) { return c.w.offset(starts[lane], k * bytes); }

  /// The first word of each square of words and lanes. The last square may overlap the one before.
  SmallVector<int64_t> squares() const {
    SmallVector<int64_t> found;
    for (int64_t k = 0; k < size; k += c.lanes)
      found.push_back(std::min(k, size - c.lanes));
    return found;
  }

  Context &c;
  Type held;
  int64_t size, bytes;
  Values starts;
};
} // namespace

// With one lane, a row is a whole value.
Values lower(Context &c, modarith::LoadRowsOp op) {
  Rows rows(c, op.getType(), op.getBase(), op.getIndices());
  return c.lanes == 1 ? c.load(op.getType(), rows.first()) : rows.load();
}

Values lower(Context &c, modarith::StoreRowsOp op) {
  Rows rows(c, op.getValue().getType(), op.getBase(), op.getIndices());
  if (c.lanes == 1)
    c.store(op.getValue(), rows.first());
  else
    rows.store(c.all(op.getValue()));
  return {};
}

} // namespace mlir::pmns::to_word
