// Products of polynomials whose coefficients fill a word.
#include "Lowerings.h"

namespace mlir::pmns::to_word {

using limb::Multiplier;

/// This many independent sums hide the multiplier's latency.
constexpr int64_t kChains = 4;

namespace {
/// A sum of products in two words. For 32 bits `low` holds the whole sum, wrapped, until the end, which
/// saves a mask for each product. For 64 bits it holds the whole sum in three words, on one carry chain.
/// C, the only target with no vectors, has no such integer, and so takes the first way for both.
class DoubleSum {
public:
  DoubleSum(Context &c, limb::ToeplitzOp op)
      : c(c), word(op.getWord()), run(op.getRun()), inThree(word == 64 && c.target.lanes > 1) {}

  void add(Value lhs, Value rhs) {
    if (word == 52) {
      low = c.multiplyAdd(Multiplier::Low52, low, lhs, rhs);
      high = c.multiplyAdd(Multiplier::High52, high, lhs, rhs);
      return;
    }
    lhs = c.w.lowBits(lhs, word);
    pending = c.multiplyAdd(Multiplier::Wrap, pending, lhs, c.w.lowBits(rhs, word));
    if (++count == run)
      flush();
  }

  void merge(DoubleSum &other) {
    other.flush();
    low = c.w.add(low, other.low);
    high = c.w.add(high, other.high);
  }

  void twice() { merge(*this); }

  std::pair<Value, Value> finish() {
    flush();
    if (inThree)
      return {c.w.lowBits(c.w.resize(low, 128), word), c.w.resize(c.w.shift(low, -64), 128)};
    Value lows = word == 52 ? low : c.w.subtract(low, c.w.shift(high, word));
    if (word == 64)
      return {c.w.lowBits(lows, word), c.w.add(high, c.w.shift(lows, -64))};
    return {lows, high};
  }

private:
  void flush() {
    if (!pending)
      return;
    if (inThree)
      pending = c.w.resize(pending, 192);
    else
      high = c.w.add(high, c.w.shift(pending, -int64_t{word}));
    low = c.w.add(low, pending);
    pending = {};
    count = 0;
  }

  Context &c;
  unsigned word, run, count = 0;
  bool inThree;
  Value low, high, pending;
};
} // namespace

/// With a register, and so a sum, for each word.
static void addWordByWord(Context &c, limb::ToeplitzOp op, MutableArrayRef<DoubleSum> sums) {
  int64_t n = limb::sizeOf(op.getLhs());
  Values upper = c.all(op.getUpper()), lower = c.all(op.getLower());
  Values lhs = c.all(op.getLhs());
  for (int64_t j = 0; j < n; ++j) {
    auto addTerms = [&](function_ref<bool(int64_t, int64_t)> wanted) {
      for (int64_t i = 0; i < n; ++i)
        if (int64_t k = (n + j - i) % n; wanted(i, k))
          sums[j].add(lhs[i], j >= i ? lower[k] : upper[k]);
    };
    if (op.getSymmetric()) {
      addTerms(std::less<>());
      sums[j].twice();
    }
    addTerms([&](int64_t i, int64_t k) { return !op.getSymmetric() || i == k; });
  }
}

/// `sums` holds one or more chains, each with a sum for every register of the result.
static void addPacked(Context &c, limb::ToeplitzOp op, MutableArrayRef<DoubleSum> sums) {
  Type type = c.registerType(op.getLow().getType());
  Values lower = c.all(op.getLower());
  int64_t n = limb::sizeOf(op.getLhs()), width = static_cast<int64_t>(lower.size());
  int64_t chains = static_cast<int64_t>(sums.size()) / width;
  // The diagonals in a row of registers, with the main one at the start of register `width`.
  Values diagonals;
  for (int64_t r = 0; r < width; ++r) {
    SmallVector<int32_t> indices;
    for (int64_t k = 0; k < c.packedWords; ++k)
      indices.push_back(std::max<int64_t>(0, n + (r - width) * c.packedWords + k));
    diagonals.push_back(c.shuffle(op.getUpper(), indices));
  }
  diagonals.append(lower);
  // A value in one register is spread by shuffles, which is quicker than through memory.
  bool inMemory = width > 1 || op.getLhs().getDefiningOp<modarith::LoadOp>();
  Value address = inMemory ? c.addressOf(op.getLhs(), op) : Value(), first = c.one(op.getLhs());
  auto factor = [&](int64_t i) -> Value {
    if (inMemory)
      return c.w.broadcast(type, c.w.load(c.b.getI64Type(), c.w.offset(address, 8 * i)));
    return c.w.shuffle(first, first, SmallVector<int32_t>(c.packedWords, i));
  };
  // Rows that are eight apart share their windows, so they go together.
  for (int64_t shift = 0; shift < std::min(n, c.packedWords); ++shift) {
    Values windows(2 * width);
    auto window = [&](int64_t r) {
      if (shift && !windows[r])
        windows[r] = c.w.shuffle(
            diagonals[r - 1], diagonals[r],
            llvm::to_vector(llvm::seq<int32_t>(c.packedWords - shift, 2 * c.packedWords - shift)));
      return shift ? windows[r] : diagonals[r];
    };
    for (int64_t i = shift; i < n; i += c.packedWords) {
      Value row = factor(i);
      for (int64_t r = 0; r < width; ++r)
        sums[shift % chains * width + r].add(row, window(width + r - i / c.packedWords));
    }
  }
}

Values lower(Context &c, limb::ToeplitzOp op) {
  int64_t n = limb::sizeOf(op.getLhs()), width = static_cast<int64_t>(c.all(op.getLhs()).size());
  bool packed = limb::isPacked(op.getLow().getType());
  int64_t chains = packed && op.getWord() == 52 ? std::max<int64_t>(1, std::min(kChains / width, n / 2)) : 1;
  std::vector<DoubleSum> sums(width * chains, DoubleSum(c, op));
  (packed ? addPacked : addWordByWord)(c, op, sums);

  Values low, high;
  for (int64_t r = 0; r < width; ++r) {
    for (int64_t step = 1; step < chains; step *= 2)
      for (int64_t chain = 0; chain + step < chains; chain += 2 * step)
        sums[chain * width + r].merge(sums[(chain + step) * width + r]);
    std::tie(low.emplace_back(), high.emplace_back()) = sums[r].finish();
  }
  low.append(high);
  return low;
}

} // namespace mlir::pmns::to_word
