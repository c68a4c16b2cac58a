// Vector-matrix products, across inputs or across the words of a packed array.
#include "Lowerings.h"

#include "mlir/IR/Matchers.h"

namespace mlir::pmns::to_word {

static bool isZero(Attribute word) {
  return matchPattern(word, m_Zero()) || matchPattern(word, m_AnyZeroFloat());
}

/// Null where the sum starts at zero.
static Values initialSums(Context &c, Value acc) {
  Values sums = c.all(acc);
  for (Value &sum : sums)
    if (auto known = sum.getDefiningOp<arith::ConstantOp>(); known && isZero(known.getValue()))
      sum = {};
  return sums;
}

/// Each word of `lhs` in all lanes of a register.
static Values factors(Context &c, Value lhs, Type type, Operation *user) {
  if (!limb::isPacked(lhs.getType()))
    return llvm::map_to_vector(c.all(lhs), [&](Value word) { return c.w.broadcast(type, word); });
  // A broadcast from memory folds into the multiply; one from a register is a shuffle.
  Value address = c.addressOf(lhs, user);
  return llvm::map_to_vector(llvm::seq(limb::sizeOf(lhs)), [&](int64_t i) {
    return c.w.broadcast(type, c.w.load(getElementTypeOrSelf(type), c.w.offset(address, 8 * i)));
  });
}

/// `term` adds the product of row i to register r of the sums.
template <typename Product>
static Values sumProducts(Context &c, Product op, function_ref<Value(Value, Value, int64_t, int64_t)> term,
                          bool byColumn = false) {
  Value acc = op.getAcc(), lhs = op.getLhs();
  Type type = c.registerType(acc.getType());
  Values sums = initialSums(c, acc),
         rows = factors(c, lhs, word::withLane(type, getElementTypeOrSelf(lhs)), op);
  auto height = static_cast<int64_t>(rows.size()), width = static_cast<int64_t>(sums.size());
  if (limb::isPacked(acc.getType()) && height >= 4) {
    // With so few sums, the multiplier's latency would dominate: run two chains for each.
    Values others(width);
    for (int64_t i = 0; i < height; ++i)
      for (auto [r, sum] : llvm::enumerate(i % 2 ? others : sums))
        sum = term(sum, rows[i], i, static_cast<int64_t>(r));
    for (auto [sum, other] : llvm::zip(sums, others))
      sum = c.w.add(sum, other);
  } else if (!byColumn && isa<VectorType>(type) && width + 4 <= c.target.registers) {
    for (int64_t i = 0; i < height; ++i)
      for (int64_t r = 0; r < width; ++r)
        sums[r] = term(sums[r], rows[i], i, r);
  } else {
    // The sums do not all fit in registers: finish one before starting the next.
    for (int64_t r = 0; r < width; ++r)
      for (int64_t i = 0; i < height; ++i)
        sums[r] = term(sums[r], rows[i], i, r);
  }
  return llvm::map_to_vector(sums, [&](Value sum) { return c.w.orZero(sum, type); });
}

Values lower(Context &c, limb::MacOp op) {
  auto pattern = llvm::to_vector(op.getPattern().getValues<int32_t>());
  int64_t size = limb::sizeOf(op.getAcc()), step = limb::isPacked(op.getType()) ? c.packedWords : 1;
  if (llvm::count_if(pattern, [](int32_t index) { return index >= 0; }) > kMaxUnrolledTerms * step)
    if (std::optional<Values> tiled = tiledMac(c, op, pattern))
      return *tiled;
  Values rhs = c.all(op.getRhs());
  bool crowded = step == 1 && c.isCrowded(limb::sizeOf(op.getLhs()) + limb::sizeOf(op.getRhs()));
  Value address = crowded ? c.addressOf(op.getRhs(), op) : Value();
  auto term = [&](Value sum, Value factor, int64_t i, int64_t r) {
    ArrayRef<int32_t> indices = ArrayRef(pattern).slice(i * size, size).drop_front(r * step).take_front(step);
    if (*llvm::max_element(indices) < 0)
      return sum;
    Value entry = step == 1 ? rhs[indices.front()] : c.shuffle(op.getRhs(), indices);
    if (crowded)
      entry = c.w.reload(entry.getType(),
                         c.w.offset(address, indices.front() * c.registerBytes(op.getRhs().getType())));
    return c.multiplyAdd(op.getMultiplier(), sum, factor, entry);
  };
  return sumProducts(c, op, term, crowded);
}

/// Layer k takes the k-th entry of every column: one shuffle and one multiply for each register.
static Values sparseMatvec(Context &c, limb::MatVecOp op, ArrayRef<SmallVector<int32_t>> rowsOfColumn,
                           size_t layers) {
  auto entries = op.getMatrix().getValues<Attribute>();
  Values sums = initialSums(c, op.getAcc());
  for (size_t layer = 0; layer < layers; ++layer) {
    SmallVector<int32_t> indices;
    SmallVector<Attribute> weights;
    for (auto [j, rows] : llvm::enumerate(rowsOfColumn)) {
      indices.push_back(layer < rows.size() ? rows[layer] : 0);
      weights.push_back(layer < rows.size() ? entries[rows[layer] * rowsOfColumn.size() + j]
                                            : c.b.getZeroAttr(op.getMatrix().getElementType()));
    }
    for (auto [r, weight] : llvm::enumerate(c.constant(op.getType(), weights))) {
      if (isZero(weight.getDefiningOp<arith::ConstantOp>().getValue()))
        continue;
      Value words =
          c.shuffle(op.getLhs(), ArrayRef(indices).drop_front(r * c.packedWords).take_front(c.packedWords));
      sums[r] = c.multiplyAdd(op.getMultiplier(), sums[r], words, weight);
    }
  }
  return llvm::map_to_vector(sums, [&](Value sum) { return c.w.orZero(sum, c.registerType(op.getType())); });
}

Values lower(Context &c, limb::MatVecOp op) {
  auto entries = llvm::to_vector(op.getMatrix().getValues<Attribute>());
  int64_t height = limb::sizeOf(op.getLhs()), size = limb::sizeOf(op.getAcc());
  if (limb::isPacked(op.getLhs().getType())) {
    SmallVector<SmallVector<int32_t>> rowsOfColumn(size);
    size_t layers = 0;
    for (int64_t k = 0; k < height * size; ++k) {
      if (!isZero(entries[k]))
        rowsOfColumn[k % size].push_back(static_cast<int32_t>(k / size));
      layers = std::max(layers, rowsOfColumn[k % size].size());
    }
    if (2 * static_cast<int64_t>(layers) <= height)
      return sparseMatvec(c, op, rowsOfColumn, layers);
  }
  int64_t terms = height * size - llvm::count_if(entries, isZero);
  if (op.getMultiplier() == limb::Multiplier::Fma && !limb::isPacked(op.getType())) {
    constexpr int64_t kManyTerms = 25;
    bool dense = terms >= kManyTerms && 4 * terms > 3 * height * size;
    return dense ? denseDoubles(c, op, entries) : sparseDoubles(c, op, entries);
  }
  if (4 * terms > height * size &&
      terms > kMaxUnrolledTerms * (limb::isPacked(op.getType()) ? c.packedWords : 1))
    return tiledMatvec(c, op, entries);
  ShapedType row = op.getType().clone(op.getMatrix().getElementType());
  SmallVector<Values> rows;
  for (int64_t i = 0; i < height; ++i)
    rows.push_back(c.constant(row, ArrayRef(entries).slice(i * size, size)));
  return sumProducts(c, op, [&](Value sum, Value factor, int64_t i, int64_t r) {
    if (isZero(rows[i][r].getDefiningOp<arith::ConstantOp>().getValue()))
      return sum;
    return c.multiplyAdd(op.getMultiplier(), sum, factor, rows[i][r]);
  });
}

Values lower(Context &c, limb::MulAddOp op) {
  Values sums = initialSums(c, op.getAcc());
  for (auto [sum, lhs, rhs] : llvm::zip(sums, c.all(op.getLhs()), c.all(op.getRhs())))
    sum = c.multiplyAdd(op.getMultiplier(), sum, lhs, rhs);
  return sums;
}

} // namespace mlir::pmns::to_word
