// Sums of products in doubles, with a register for each word.
#include "Lowerings.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"

namespace mlir::pmns::to_word {

namespace {

/// Up to this many sums leave the multipliers waiting, and leave registers for as many again.
constexpr int64_t kFewSums = 6;
/// Unrolled, a wider product would crowd the rest of a formula out of the CPU's cache of decoded
/// instructions.
constexpr int64_t kMaxUnrolledSums = 7;

/// Null for a zero.
Values sumsOf(Context &c, Value array) {
  return llvm::map_to_vector(c.all(array),
                             [](Value sum) { return matchPattern(sum, m_AnyZeroFloat()) ? Value() : sum; });
}

Values withZeros(Context &c, ValueRange sums) {
  return llvm::map_to_vector(sums, [&](Value sum) { return c.w.orZero(sum, c.laneType(c.b.getF64Type())); });
}

Value constant(Context &c, Attribute word) {
  return c.constant(RankedTensorType::get({1}, c.b.getF64Type()), word).front();
}

/// Where a broadcast is an instruction of its own but a load is not, a table has each word in all lanes.
int64_t copiesOf(const Context &c) {
  return c.target.has(Capabilities::MemoryOperands) && !c.target.has(Capabilities::BroadcastOperands)
             ? c.lanes
             : 1;
}

/// The size of the fewest tiles of at most `most` columns that cover `width` evenly.
int64_t evenTile(int64_t width, int64_t most) {
  return llvm::divideCeilSigned(width, llvm::divideCeilSigned(width, most));
}

/// Puts each word on the stack as soon as it is made, so that it needs no register until it is read.
Value stow(Context &c, ValueRange words) {
  Type type = c.laneType(c.b.getF64Type());
  Value slot = c.w.stackSlot(type, static_cast<int64_t>(words.size()));
  for (auto [k, word] : llvm::enumerate(words)) {
    OpBuilder::InsertionGuard guard(c.b);
    if (Operation *maker = word.getDefiningOp();
        maker && maker->getBlock() == c.b.getInsertionBlock() && !isa<arith::ConstantOp>(maker))
      c.b.setInsertionPointAfter(maker);
    c.w.store(word, c.w.offset(slot, static_cast<int64_t>(k * 8 * c.lanes)));
  }
  return slot;
}

Value baseOf(Value address) {
  while (auto offset = address.getDefiningOp<word::OffsetOp>())
    address = offset.getBase();
  return address;
}

/// Whether the first address is in a stack slot, and the second in another or behind an argument.
bool areApart(Value first, Value second) {
  Value slot = baseOf(first), other = baseOf(second);
  bool isArgument = isa<BlockArgument>(other) && isa<func::FuncOp>(other.getParentBlock()->getParentOp());
  return slot.getDefiningOp<word::SlotOp>() && slot != other &&
         (isArgument || other.getDefiningOp<word::SlotOp>());
}

/// Where the word was loaded from, if it is still there.
Value homeOf(Context &c, Value word) {
  auto load = word.getDefiningOp<word::LoadOp>();
  auto spares = [&](Operation &op) {
    if (auto store = dyn_cast<word::StoreOp>(op))
      return areApart(store.getAddress(), load.getAddress());
    return isa<word::LoadOp, word::SlotOp>(op) || isMemoryEffectFree(&op);
  };
  if (load && load->getBlock() == c.b.getInsertionBlock() &&
      std::all_of(load->getIterator(), c.b.getInsertionPoint(), spares))
    return load.getAddress();
  return {};
}

/// A product by dense constant matrices of one shape. Each takes its own factor from each row.
class DenseProduct {
public:
  /// Gives the new sum. `entry` reads the term's word of a matrix.
  using Term = function_ref<Value(Value sum, ValueRange factors, function_ref<Value(int64_t matrix)> entry)>;

  DenseProduct(Context &c, SmallVector<Values> factors, SmallVector<SmallVector<Attribute>> matrices,
               Term term)
      : c(c), factors(std::move(factors)), matrices(std::move(matrices)), term(term),
        height(static_cast<int64_t>(this->factors.front().size())),
        width(static_cast<int64_t>(this->matrices.front().size()) / height),
        count(static_cast<int64_t>(this->matrices.size())), copies(copiesOf(c)) {}

  /// A term needs `spare` registers beside the sums.
  Values addTo(Values sums, int64_t spare, bool loops) {
    int64_t tile = evenTile(width, c.target.registers - spare);
    if (loops)
      for (const Values &words : factors)
        slots.push_back(stow(c, words));
    for (int64_t start = 0; start < width; start += tile) {
      auto part = MutableArrayRef(sums).drop_front(start).take_front(tile);
      loops ? addInLoop(part, start) : addUnrolled(part, start);
    }
    return withZeros(c, sums);
  }

  /// Leaves the odd rows to sums of their own, which halves the latency.
  Values addInTwoChains(Values sums) {
    Values others(width);
    Value table = tableOf(0, width);
    for (int64_t i = 0; i < height; ++i)
      addRow(i % 2 ? others : sums, factorsOf(i), c.w.offset(table, i * rowBytes(width)));
    for (auto [sum, other] : llvm::zip(sums, others))
      sum = c.w.add(sum, other);
    return sums;
  }

private:
  int64_t rowBytes(int64_t columns) const { return columns * count * copies * 8; }

  Values factorsOf(int64_t row) const {
    return llvm::map_to_vector(factors, [&](const Values &words) { return words[row]; });
  }

  Value tableOf(int64_t start, int64_t columns) {
    SmallVector<Attribute> words;
    for (int64_t i = 0; i < height; ++i)
      for (int64_t j = start; j < start + columns; ++j)
        for (const auto &matrix : matrices)
          words.append(copies, matrix[i * width + j]);
    return c.w.opaque(c.w.table(c.b.getF64Type(), words));
  }

  void addRow(MutableArrayRef<Value> sums, ValueRange row, Value entries) {
    Type type = row.front().getType();
    for (auto [j, sum] : llvm::enumerate(sums)) {
      int64_t first = static_cast<int64_t>(j) * count;
      sum = term(sum, row, [&](int64_t matrix) {
        Value address = c.w.offset(entries, (first + matrix) * copies * 8);
        return copies > 1 ? c.w.reload(type, address)
                          : c.w.broadcast(type, c.w.load(c.b.getF64Type(), address));
      });
    }
  }

  void addUnrolled(MutableArrayRef<Value> sums, int64_t start) {
    auto columns = static_cast<int64_t>(sums.size());
    Value table = tableOf(start, columns);
    for (int64_t i = 0; i < height; ++i)
      addRow(sums, factorsOf(i), c.w.offset(table, i * rowBytes(columns)));
  }

  void addInLoop(MutableArrayRef<Value> sums, int64_t start) {
    auto columns = static_cast<int64_t>(sums.size());
    Value table = tableOf(start, columns);
    Values done = c.w.loop(c.w.index(height), withZeros(c, Values(sums)), [&](Value i, ValueRange carried) {
      Values row = llvm::map_to_vector(slots, [&](Value slot) {
        return c.w.load(carried.front().getType(), c.w.offset(slot, c.w.multiply(i, c.w.index(8 * c.lanes))));
      });
      Values next(carried);
      addRow(next, row, c.w.offset(table, c.w.multiply(i, c.w.index(rowBytes(columns)))));
      return next;
    });
    llvm::copy(done, sums.begin());
  }

  Context &c;
  SmallVector<Values> factors;
  SmallVector<SmallVector<Attribute>> matrices;
  Term term;
  int64_t height, width, count, copies;
  Values slots;
};

} // namespace

Values denseDoubles(Context &c, limb::MatVecOp op, ArrayRef<Attribute> entries) {
  int64_t width = limb::sizeOf(op);
  auto term = [&](Value sum, ValueRange factors, function_ref<Value(int64_t)> entry) {
    return c.multiplyAdd(limb::Multiplier::Fma, sum, factors.front(), entry(0));
  };
  DenseProduct product(c, {c.all(op.getLhs())}, {llvm::to_vector(entries)}, term);
  if (width <= kFewSums && limb::sizeOf(op.getLhs()) >= 4)
    return product.addInTwoChains(sumsOf(c, op.getAcc()));
  return product.addTo(sumsOf(c, op.getAcc()), 1, width > kMaxUnrolledSums);
}

// A sum starts from an entry of 1 or -1 if it has one, which takes no multiply.
Values sparseDoubles(Context &c, limb::MatVecOp op, ArrayRef<Attribute> entries) {
  Values sums = sumsOf(c, op.getAcc()), lhs = c.all(op.getLhs());
  for (auto [j, sum] : llvm::enumerate(sums)) {
    SmallVector<std::tuple<bool, bool, size_t>> order;
    auto entry = [&, j = j](size_t i) { return cast<FloatAttr>(entries[i * sums.size() + j]); };
    for (size_t i = 0; i < lhs.size(); ++i)
      if (double value = entry(i).getValueAsDouble(); value != 0 && !matchPattern(lhs[i], m_AnyZeroFloat()))
        order.emplace_back(std::abs(value) != 1, value < 0, i);
    llvm::sort(order);
    for (auto [scaled, negative, i] : order) {
      if (scaled || (negative && !sum))
        sum = c.multiplyAdd(limb::Multiplier::Fma, sum, lhs[i], constant(c, entry(i)));
      else
        sum = negative ? c.b.create<arith::SubFOp>(sum, lhs[i]) : c.w.add(sum, lhs[i]);
    }
  }
  return withZeros(c, sums);
}

Values lower(Context &c, limb::LostSumOp op) {
  keepOrder(c);
  Value negativeZero = constant(c, c.b.getF64FloatAttr(-0.0));
  auto term = [&](Value sum, ValueRange factors, function_ref<Value(int64_t)> entry) {
    Value x = c.w.add(factors[0], entry(0));
    Value y = c.w.add(factors[1], entry(1));
    Value rounded = c.b.create<arith::SubFOp>(negativeZero, c.b.create<arith::MulFOp>(x, y));
    return c.w.add(sum, c.b.create<word::FmaOp>(x, y, rounded));
  };
  DenseProduct product(c, {c.all(op.getLhs()), c.all(op.getRhs())},
                       {llvm::to_vector(op.getLeft().getValues<Attribute>()),
                        llvm::to_vector(op.getRight().getValues<Attribute>())},
                       term);
  return product.addTo(sumsOf(c, op.getAcc()), 5,
                       limb::sizeOf(op.getLhs()) > 1 && limb::sizeOf(op) > kMaxUnrolledSums);
}

// The columns of a tile take turns, to hide the latency of their high parts. An FMA overwrites an operand, so
// the first of a term needs a copy of one. With few registers, a word that lies in memory is loaded as
// that copy, and the second FMA reads it there.
Values lower(Context &c, limb::SplitMacOp op) {
  keepOrder(c);
  auto pattern = llvm::to_vector(op.getPattern().getValues<int32_t>());
  Values high = c.all(op.getHigh()), low = sumsOf(c, op.getLow());
  Values lhs = c.all(op.getLhs()), rhs = c.all(op.getRhs());
  auto width = static_cast<int64_t>(high.size());
  SmallVector<SmallVector<int64_t>> rows(width);
  for (auto [k, index] : llvm::enumerate(pattern))
    if (index >= 0)
      rows[k % width].push_back(static_cast<int64_t>(k) / width);
  auto columns =
      llvm::to_vector(llvm::make_filter_range(llvm::seq(width), [&](int64_t j) { return !rows[j].empty(); }));
  int64_t tile = evenTile(std::max<int64_t>(1, static_cast<int64_t>(columns.size())), c.target.registers / 3);
  DenseMap<Value, Value> homes;
  bool crowded = c.isCrowded(static_cast<int64_t>(lhs.size() + rhs.size()) + 2 * tile);
  if (DenseElementsAttr known; copiesOf(c) > 1 && matchPattern(op.getRhs(), m_Constant(&known))) {
    SmallVector<Attribute> words;
    for (Attribute word : known.getValues<Attribute>())
      words.append(c.lanes, word);
    Value table = c.w.opaque(c.w.table(c.b.getF64Type(), words));
    for (auto [k, word] : llvm::enumerate(rhs))
      homes[word] = c.w.offset(table, static_cast<int64_t>(k * 8 * c.lanes));
  }
  if (crowded)
    for (Value word : llvm::concat<Value>(lhs, rhs))
      if (!homes.contains(word))
        homes[word] = homeOf(c, word);
  auto read = [&](Value word) { return homes[word] ? c.w.reload(word.getType(), homes[word]) : word; };
  for (size_t start = 0; start < columns.size(); start += tile) {
    Values factors(lhs.size());
    for (size_t turn = 0; turn < lhs.size(); ++turn) {
      for (int64_t j : ArrayRef(columns).drop_front(start).take_front(tile)) {
        if (turn >= rows[j].size())
          continue;
        int64_t i = rows[j][turn];
        if (!factors[i])
          factors[i] = read(lhs[i]);
        Value factor = factors[i], word = rhs[pattern[i * width + j]];
        Value next = c.b.create<word::FmaOp>(factor, read(word), high[j]);
        Value step = c.b.create<arith::SubFOp>(high[j], next);
        low[j] = c.w.add(low[j], c.b.create<word::FmaOp>(factor, read(word), step));
        high[j] = next;
      }
    }
  }
  high.append(withZeros(c, low));
  return high;
}

} // namespace mlir::pmns::to_word
