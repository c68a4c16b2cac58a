#include "SplitDoubles.h"

namespace mlir::pmns {

using limb::Multiplier;
using limb::sizeOf;

Value SplitDoubles::combine(Value acc, Value input, BigMatrix matrix) {
  auto width = static_cast<int64_t>(matrix.front().size());
  if (acc)
    return arrays.matvec(Multiplier::Fma, acc, input, matrix);
  // A column's first 1 is a copy, which costs nothing.
  acc = arrays.gather(type(width), input, [&](int64_t j) {
    auto row = llvm::find_if(matrix, [&](const BigVector &each) { return each[j] == 1; });
    if (row != matrix.end())
      (*row)[j] = 0;
    return row - matrix.begin();
  });
  return arrays.matvec(Multiplier::Fma, acc, input, matrix);
}

SplitDoubles::Sums SplitDoubles::start(int64_t width) {
  return {arrays.splat(type(width), 3, 51 + bits), arrays.splat(type(width), 0)};
}

void SplitDoubles::carry(Sums &sums) {
  Value excess = b.create<limb::RoundOp>(arrays.scale(sums.low, 1, -bits));
  sums = {fma(sums.high, excess, power(excess, 1, bits)), fma(sums.low, excess, power(excess, -1, bits)), 1};
}

/// Takes the rows in runs that the low parts can hold.
void SplitDoubles::accumulate(Sums &sums, Value lhs, Value rhs, limb::Pattern pattern) {
  int64_t height = sizeOf(lhs), width = sizeOf(sums.high);
  auto index = [&](int64_t i, int64_t j) { return pattern(i, j) < sizeOf(rhs) ? pattern(i, j) : -1; };
  auto depth = [&](int64_t first, int64_t last) {
    int64_t most = 0;
    for (int64_t j = 0; j < width; ++j)
      most = std::max<int64_t>(
          most, llvm::count_if(llvm::seq(first, last), [&](int64_t i) { return index(i, j) >= 0; }));
    return most;
  };
  for (int64_t first = 0, last = height; first < height; first = last, last = height) {
    if (sums.units > 1 && sums.units + depth(first, last) > s.lowCapacity())
      carry(sums);
    while (sums.units + depth(first, last) > s.lowCapacity())
      --last;
    SmallVector<int32_t> indices;
    for (int64_t i = 0; i < height; ++i)
      for (int64_t j = 0; j < width; ++j)
        indices.push_back(i >= first && i < last ? std::max<int64_t>(index(i, j), -1) : -1);
    auto shape = RankedTensorType::get({height, width}, b.getI32Type());
    auto op =
        b.create<limb::SplitMacOp>(sums.high, sums.low, lhs, rhs, DenseIntElementsAttr::get(shape, indices));
    sums = {op.getNewHigh(), op.getNewLow(), sums.units + depth(first, last)};
  }
}

/// For a full product, whose bounds leave room for every term. A carry might refill a high part that is gone.
void SplitDoubles::addUncarried(Sums &sums, Value lhs, Value rhs, limb::Pattern pattern) {
  sums.units = 0;
  accumulate(sums, lhs, rhs, pattern);
}

Values SplitDoubles::carry(Value high, Value low) {
  Value excess = b.create<limb::RoundOp>(arrays.scale(low, 1, -bits));
  return {arrays.add(high, excess), fma(low, excess, power(excess, -1, bits))};
}

Values SplitDoubles::finish(const Sums &sums) {
  return {fma(power(sums.high, -3, 51), sums.high, power(sums.high, 1, -bits)), sums.low};
}

Values SplitDoubles::sum(int64_t width, Value lhs, Value rhs, limb::Pattern pattern) {
  Sums sums = start(width);
  accumulate(sums, lhs, rhs, pattern);
  return finish(sums);
}

Values SplitDoubles::product(const SplitPlan &plan, Value lhs, Value rhs) {
  lhs = combine({}, lhs, plan.left);
  rhs = combine({}, rhs, plan.entries);
  Sums sums = start(1);
  Values forms = llvm::map_to_vector(plan.stages, [&](auto &stage) { return combine({}, rhs, stage.forms); });
  if (s.table)
    return finish(multiplyOut(plan.stages.front(), lhs, forms.front(), /*reduces=*/false));
  if (s.wrapping)
    return wrap(plan.stages.front(), lhs, forms.front());
  for (size_t k = 0; k < forms.size(); ++k) {
    const SplitPlan::Stage &stage = plan.stages[k];
    if (sums.units > 1 && plan.depth > s.lowCapacity())
      carry(sums); // It is cheaper while there are fewer sums.
    for (Value *part : {&sums.high, &sums.low})
      *part = arrays.gather(type(stage.width), *part, [&](int64_t j) { return j % sizeOf(*part); });
    accumulate(sums, lhs, forms[k], [&](int64_t i, int64_t j) { return stage.pattern[i][j]; });
  }
  return llvm::map_to_vector(finish(sums), [&](Value part) { return combine({}, part, plan.outputs); });
}

/// Words `first` and on, of a full product.
Value SplitDoubles::words(const Sums &sums, int64_t first, int64_t count) {
  BigVector offsets(count, 3);
  offsets.front() = first ? 3 : 0;
  Value high =
      arrays.subtract(slice(sums.high, first - 1, count), arrays.constant(type(count), offsets, 51 + bits));
  return fma(slice(sums.low, first, count), high, power(high, 1, -static_cast<int>(s.radix())));
}

// The sums are finished from one end, a few at a time, so that few are live. Their products run ahead of the
// words that land on them, and so hide the latency of those.
Values SplitDoubles::wrap(const SplitPlan::Stage &stage, Value lhs, Value rhs) {
  constexpr int64_t kFewSums = 4, kAhead = 3;
  const Wrapping &w = *s.wrapping;
  int64_t n = s.n, width = 2 * n - 1, multiplied = 0, finished = 0;
  Sums sums = start(width);
  Value relation = arrays.constant(type(n), w.relation);
  SmallVector<std::pair<int64_t, Value>> taken;
  auto add = [&](int64_t from, int64_t to, Value x, Value y, limb::Pattern pattern) {
    addUncarried(sums, x, y, [&](int64_t i, int64_t j) {
      return w.sumAt(j) >= from && w.sumAt(j) < to ? pattern(i, j) : -1;
    });
  };
  auto finishUpTo = [&](int64_t turn) {
    while (finished < turn) {
      int64_t end = finished + llvm::divideCeilSigned(turn - finished,
                                                      llvm::divideCeilSigned(turn - finished, kFewSums));
      int64_t further = end > multiplied ? std::max(end, multiplied + kAhead) : multiplied;
      add(std::exchange(multiplied, further), further, lhs, rhs,
          [&](int64_t i, int64_t j) { return stage.pattern[i][j]; });
      for (const auto &group : taken)
        add(finished, end, group.second, relation,
            [&](int64_t i, int64_t j) { return w.entry(group.first + i, j); });
      finished = end;
    }
  };
  for (int64_t turn = 0, count = (n - 1) % w.step + 1; turn < n; turn += std::exchange(count, w.step)) {
    finishUpTo(turn + count);
    int64_t lowest = std::min(w.wordAt(turn), w.wordAt(turn + count - 1));
    taken.emplace_back(lowest, words(sums, lowest, count));
  }
  finishUpTo(width);
  Value high = finish({slice(sums.high, w.first(), n - 1), {}}).front();
  Value low = slice(sums.low, w.first(), n);
  if (w.up)
    low = combine(slice(slice(low, 1, n - 1), -1, n), words(sums, n, 1), {identity(n).front()});
  return {slice(high, 0, n), low};
}

/// acc plus the products (even + left) (odd + right / phi), modulo 1. A term is below 2, and a multiple of 1
/// / phi. `acc` is within 1/2, and the result leaves as much room.
Value SplitDoubles::sumOfPairs(Value acc, Value even, Value odd, const BigMatrix &left,
                               const BigMatrix &right) {
  int64_t run = (s.lowCapacity() - 1) / 2;
  for (int64_t first = 0; first < sizeOf(even); first += run) {
    int64_t count = std::min(run, sizeOf(even) - first);
    auto words = [&](Value all) {
      return arrays.gather(type(count), all, [&](int64_t i) { return first + i; });
    };
    auto rows = [&](const BigMatrix &all, int exponent) {
      BigMatrix part(all.begin() + first, all.begin() + first + count);
      return arrays.matrix(b.getF64Type(), part, exponent);
    };
    acc = b.create<limb::LostSumOp>(first ? fraction(acc) : acc, words(even), words(odd), rows(left, 0),
                                    rows(right, -bits));
  }
  return acc;
}

// Q / phi in [-1/2, 1/2], where Q = low G' modulo phi. Winograd's identity halves the products:
//
//   x0 g0 + x1 g1 = (x0 + g1) (x1 + g0) - x0 x1 - g0 g1,
//
// where x0 x1 serves every column and has one of its own, and g0 g1 is a constant. Only residues modulo phi
// matter, so the words are moved to |x| <= phi / 2, g1 - 2^52 in [phi / 2, 3 phi / 2), and |g0| in [3 phi /
// 2, 2 phi]. With phi <= 2^50 the first factor is then in [2^52, 1.5 2^52), and the second, over phi, is from
// 1 to 2.5 in absolute value. Both are exact. Their product is between 2^52 and 2^54, so rounding it takes
// its fraction, and less than 2 in all.
Value SplitDoubles::quotient(Value low) {
  int64_t n = s.n, pairs = (n + 1) / 2;
  BigInt phi = BigInt::power2(bits), half = phi >> 1;
  auto centred = [&](const BigInt &value) { return (value + half) % phi - half; };
  BigMatrix left, right;
  BigVector constants(n + 1);
  for (int64_t i = 0; i < n; i += 2) {
    left.push_back({BigInt::power2(52) + phi});
    right.push_back({phi * 2});
    for (int64_t j = 0; j < n; ++j) {
      BigInt g0 = s.gPrime[i][j], g1 = i + 1 < n ? s.gPrime[i + 1][j] : 0;
      left.back().push_back(BigInt::power2(52) + phi + g1);
      right.back().push_back(g0 > 0 ? g0 - phi * 2 : g0 + phi * 2);
      constants[j + 1] = centred(constants[j + 1] - g0 * g1);
    }
  }
  Value even = arrays.gather(type(pairs), low, [](int64_t i) { return 2 * i; });
  Value odd = arrays.gather(type(pairs), low, [](int64_t i) { return 2 * i + 1; });
  even = fma(even, b.create<limb::RoundOp>(arrays.scale(even, 1, -bits)), power(even, -1, bits));
  odd = fraction(arrays.scale(odd, 1, -bits));
  Value sums = sumOfPairs(arrays.constant(type(n + 1), constants, -bits), even, odd, left, right);
  Value shared = fraction(arrays.gather(type(1), sums, [](int64_t) { return 0; }));
  return fraction(arrays.subtract(arrays.gather(type(n), sums, [](int64_t j) { return j + 1; }),
                                  arrays.gather(type(n), shared, [](int64_t) { return 0; })));
}

Value SplitDoubles::montgomery(Value high, Value low) {
  auto rough = [&] { return fma(high, low, power(low, 1, -bits)); };
  // Arguments wait in memory at no cost. Other values are better added now, which frees half of them.
  Value early = isa<BlockArgument>(high) ? Value() : rough(), q = quotient(low);
  return b.create<limb::RoundOp>(combine(early ? early : rough(), q, s.g));
}

Value SplitDoubles::fold(Value high, Value low) {
  Value sum = combine(low, high, s.folding.rows);
  for (auto [i, row] : s.folding.pivots) {
    BigVector others = s.g[row], unit(s.n);
    BigInt pivot = std::exchange(others[i], 0);
    unit[i] = 1;
    Value word = arrays.gather(type(1), high, [&, i = i](int64_t) { return i; });
    // 2^shift / |pivot| has 53 bits, and is rounded to the nearest.
    int shift = 52 + static_cast<int>(pivot.length());
    BigInt reciprocal = ((BigInt::power2(shift + 1) / pivot.abs()) + 1) >> 1;
    Value q = b.create<limb::RoundOp>(arrays.scale(word, pivot < 0 ? reciprocal : -reciprocal, bits - shift));
    Value rest = fma(arrays.scale(word, 1, bits), q, arrays.splat(type(1), pivot));
    sum = combine(combine(sum, q, {others}), rest, {unit});
  }
  return sum;
}

} // namespace mlir::pmns
