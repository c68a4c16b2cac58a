// Large products. A tile of sums stays in registers while a loop runs over the
// rows, so the code grows with n where the unrolled form grows with n^2.
#include "Lowerings.h"

#include <numeric>

namespace mlir::pmns::to_word {

/// Returns the rows [first, last) that have a term for a column in [start, end).
static std::pair<int64_t, int64_t> rowsInUse(int64_t height, int64_t start, int64_t end,
                                             function_ref<bool(int64_t, int64_t)> hasTerm) {
  int64_t first = height, last = 0;
  for (int64_t i = 0; i < height; ++i) {
    if (llvm::any_of(llvm::seq(start, end), [&](int64_t j) { return hasTerm(i, j); })) {
      first = std::min(first, i);
      last = i + 1;
    }
  }
  return {first, last};
}

/// `entry` loads the register of the matrix that starts at a column.
template <typename Product>
static Values tiledProduct(Context &c, Product op, function_ref<bool(int64_t, int64_t)> hasTerm,
                           function_ref<Value(Value row, int64_t column, Type type)> entry) {
  Value acc = op.getAcc(), lhs = op.getLhs();
  Values sums = c.all(acc);
  Type type = word::withLane(sums.front().getType(), getElementTypeOrSelf(lhs));
  int64_t step = limb::isPacked(acc.getType()) ? c.packedWords : 1, size = limb::sizeOf(acc);
  // Eight sums hide a multiplier's latency. Scalar sums may take two registers each.
  int64_t tile =
      !isa<VectorType>(type) ? 4 : std::max<int64_t>(2, 8 * std::min<int64_t>(c.target.lanes, step) / step);
  auto count = static_cast<int64_t>(sums.size());
  tile = llvm::divideCeilSigned(count, llvm::divideCeilSigned(count, tile));
  Value factors = c.addressOf(lhs, op);
  Type factorType = c.laneType(getElementTypeOrSelf(lhs));
  int64_t factorBytes = c.lanes * getElementTypeOrSelf(lhs).getIntOrFloatBitWidth() / 8;

  for (int64_t start = 0; start < count; start += tile) {
    int64_t width = std::min(tile, count - start);
    auto rows = rowsInUse(limb::sizeOf(lhs), start * step, std::min(size, (start + width) * step), hasTerm);
    if (rows.first >= rows.second)
      continue;
    auto body = [&](Value i, ValueRange carried) {
      Value row = c.w.add(i, c.w.index(rows.first));
      Value address = c.w.offset(factors, c.w.multiply(row, c.w.index(factorBytes)));
      Value factor = c.w.broadcast(type, c.w.load(factorType, address));
      Values next;
      for (auto [r, sum] : llvm::enumerate(carried))
        next.push_back(c.multiplyAdd(op.getMultiplier(), sum, factor, entry(row, (start + r) * step, type)));
      return next;
    };
    Values done = c.w.loop(c.w.index(rows.second - rows.first), ArrayRef(sums).slice(start, width), body);
    llvm::copy(done, sums.begin() + start);
  }
  return sums;
}

Values tiledMatvec(Context &c, limb::MatVecOp op, ArrayRef<Attribute> entries) {
  Type word = op.getMatrix().getElementType();
  bool packed = limb::isPacked(op.getType());
  int64_t size = limb::sizeOf(op), stride = packed ? llvm::alignTo(size, c.packedWords) : size;
  int64_t bytes = word.getIntOrFloatBitWidth() / 8;
  Attribute zero = c.b.getZeroAttr(word);
  SmallVector<Attribute> padded;
  for (int64_t i = 0; i < limb::sizeOf(op.getLhs()); ++i) {
    llvm::append_range(padded, entries.slice(i * size, size));
    padded.append(stride - size, zero);
  }
  Value table = c.w.table(word, padded);
  return tiledProduct(
      c, op, [&](int64_t i, int64_t j) { return entries[i * size + j] != zero; },
      [&](Value row, int64_t column, Type type) {
        Value start = c.w.offset(table, c.w.multiply(row, c.w.index(stride * bytes)));
        return c.w.broadcast(type, c.w.load(packed ? type : word, c.w.offset(start, column * bytes)));
      });
}

// The pattern must be j - i plus a constant, with zeros just where that leaves the array: each row is a
// window on a padded copy.
std::optional<Values> tiledMac(Context &c, limb::MacOp op, ArrayRef<int32_t> pattern) {
  int64_t height = limb::sizeOf(op.getLhs()), size = limb::sizeOf(op), length = limb::sizeOf(op.getRhs());
  int64_t found = llvm::find_if(pattern, [](int32_t index) { return index >= 0; }) - pattern.begin();
  int64_t shift = pattern[found] - found % size + found / size;
  for (int64_t k = 0; k < height * size; ++k) {
    int64_t index = k % size - k / size + shift;
    if (pattern[k] != (index >= 0 && index < length ? index : -1))
      return std::nullopt;
  }
  bool packed = limb::isPacked(op.getType());
  if (packed != limb::isPacked(op.getRhs().getType()))
    return std::nullopt;

  // A tile reads less than its own width beyond either end of the entries that it uses.
  constexpr int64_t kMargin = 9;
  Type type = c.registerType(op.getRhs().getType());
  int64_t bytes = c.registerBytes(op.getRhs().getType()), wordBytes = packed ? bytes / c.packedWords : bytes;
  Values copy = c.all(op.getRhs());
  if (int64_t used = length % c.packedWords; packed && used) {
    SmallVector<int32_t> last(c.packedWords, -1);
    std::iota(last.begin(), last.begin() + used, length - used);
    copy.back() = c.shuffle(op.getRhs(), last);
  }
  copy.insert(copy.begin(), kMargin, c.w.zero(type));
  copy.append(kMargin, c.w.zero(type));
  Value slot = c.w.stackSlot(type, static_cast<int64_t>(copy.size()));
  for (auto [k, value] : llvm::enumerate(copy))
    c.w.store(value, c.w.offset(slot, static_cast<int64_t>(k) * bytes));
  return tiledProduct(
      c, op, [&](int64_t i, int64_t j) { return pattern[i * size + j] >= 0; },
      [&](Value row, int64_t column, Type) {
        Value start = c.w.offset(slot, c.w.multiply(row, c.w.index(-wordBytes)));
        return c.w.load(type, c.w.offset(start, kMargin * bytes + (column + shift) * wordBytes));
      });
}

} // namespace mlir::pmns::to_word
