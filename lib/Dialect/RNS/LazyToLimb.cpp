// Lazy.h describes the method, and Lazy.cpp proves the conditions under which this code is exact.
#include "Lazy.h"
#include "RNS.h"
#include "ToLimb.h"
#include "pmns/Dialect/ModArith/Packing.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <map>
#include <set>

namespace mlir::pmns {

using limb::Multiplier;
using rns::Base;
using rns::Lazy;

namespace {
/// It stands for low + 2^52 high in each channel.
struct Halves {
  Value low, high;
};

/// An element is one array, with base 1 and then base 2. A product is two such arrays. Packed, each base
/// starts a register, and the spare words take part in every op but never reach a channel.
class Rules : public LimbRules {
public:
  using LimbRules::LimbRules;

private:
  int64_t strideOf(const Lazy &s) const {
    return packed ? llvm::alignTo(s.first.size(), limb::kPackedWords) : s.first.size();
  }
  ShapedType words(int64_t size) { return arrays.type(size, b.getI64Type(), packed); }

  SmallVector<Type> convert(Type type) override {
    return SmallVector<Type>(isa<rns::WideType>(type) ? 2 : 1, words(2 * strideOf(*Lazy::of(type))));
  }

  SmallVector<Part> parts(Type type) override {
    const Lazy &s = *Lazy::of(type);
    return {{0, s.first.size()}, {strideOf(s), s.second.size()}};
  }

  /// A word for each channel of an element, from its base, its modulus and its scale.
  BigVector everyChannel(const Lazy &s,
                         function_ref<BigInt(const BigInt &m, const BigInt &scale)> word) const {
    BigVector found;
    for (unsigned k : {0, 1}) {
      for (auto [m, scale] : llvm::zip(s.base(k).moduli, s.scales[k]))
        found.push_back(word(m, scale));
      found.resize((k + 1) * strideOf(s));
    }
    return found;
  }

  BigVector encode(Type type, const BigInt &value) override {
    BigInt integer = Lazy::of(type)->encode(value).front();
    return everyChannel(*Lazy::of(type),
                        [&](const BigInt &m, const BigInt &scale) { return integer * scale % m; });
  }

  Value scale(Type, Value input, int64_t factor) override { return times(input, factor); }

  Value times(Value input, const BigInt &factor) {
    if (factor == -1)
      return arrays.subtract(zero(input), input);
    return factor == 1 ? input : arrays.scale(input, factor);
  }

  Value zero(Value like) { return arrays.splat(like.getType(), 0); }
  /// Its spare words are zero.
  Value constant(Value like, BigVector values) {
    values.resize(limb::sizeOf(like));
    return arrays.constant(like.getType(), values);
  }
  Value constant(Value like, const BigVector &moduli, function_ref<BigInt(const BigInt &m)> word) {
    BigVector values;
    for (const BigInt &m : moduli)
      values.push_back(m == 0 ? 0 : word(m));
    return constant(like, values);
  }
  Value above(Value input, unsigned bits) {
    return b.create<arith::ShRUIOp>(input, arrays.splat(input.getType(), bits));
  }
  Value addLow(Value acc, Value lhs, Value rhs) {
    return arrays.multiplyAdd(Multiplier::Low52, acc, lhs, rhs);
  }
  Value addHigh(Value acc, Value lhs, Value rhs) {
    return arrays.multiplyAdd(Multiplier::High52, acc, lhs, rhs);
  }
  Halves addProduct(Halves sum, Value lhs, Value rhs) {
    return {addLow(sum.low, lhs, rhs), addHigh(sum.high, lhs, rhs)};
  }

  Value half(Value whole, unsigned k) {
    int64_t size = limb::sizeOf(whole) / 2;
    return arrays.gather(words(size), whole, [&](int64_t j) { return k * size + j; });
  }

  Value join(Value first, Value second) {
    int64_t size = limb::sizeOf(first);
    Value lower = arrays.gather(words(2 * size), first, [](int64_t j) { return j; });
    return arrays.add(lower, arrays.gather(words(2 * size), second, [&](int64_t j) { return j - size; }));
  }

  /// It clears the spare words, whose modulus is given as 0 or left out.
  Value trim(Value input, unsigned width, const BigVector &moduli) {
    BigInt span = BigInt::power2(width);
    Value top = above(input, width);
    Value rest =
        b.create<arith::AndIOp>(input, constant(input, moduli, [&](const BigInt &) { return span - 1; }));
    return addLow(rest, top, constant(input, moduli, [&](const BigInt &m) { return span - m; }));
  }

  /// (low + 2^52 high - q m) / 2^52 + bias. The low 52 bits of q m are those of `low`, so they cancel.
  Value divide(Halves sum, const Base &base, const BigVector &biases) {
    auto inverse = [](const BigInt &m) { return *invertModulo(m, BigInt::power2(Lazy::kFactorBits)); };
    Value q = addLow(zero(sum.low), sum.low, constant(sum.low, base.moduli, inverse));
    Value upper = arrays.add(sum.high, arrays.shift(sum.low, -int64_t{Lazy::kFactorBits}));
    Value start = constant(q, mlir::multiply({-1}, {biases}));
    return arrays.subtract(upper, addHigh(start, q, constant(q, base.moduli)));
  }

  Value digitsOf(const Lazy &s, unsigned k, Halves sum) {
    return trim(divide(sum, s.base(k), s.biases[k]), s.first.width, s.base(k).moduli);
  }

  /// Shoup's product by constants, in [0, m + m input / 2^52).
  Value multiplyBy(Value input, const Base &base, const BigVector &factors) {
    BigInt span = BigInt::power2(Lazy::kFactorBits);
    BigVector ratios;
    for (auto [factor, m] : llvm::zip(factors, base.moduli))
      ratios.push_back(factor * span / m);
    Value q = addHigh(zero(input), input, constant(input, ratios));
    Value product = addLow(zero(input), input, constant(input, factors));
    product = addLow(product, q, constant(input, base.moduli, [&](const BigInt &m) { return span - m; }));
    return b.create<arith::AndIOp>(product, arrays.splat(input.getType(), span - 1));
  }

  /// The digits' sum over 2^width, rounded, in every word. The spare words must be zero.
  Value estimateOverflow(Value digits, unsigned width) {
    int64_t size = packed ? limb::kPackedWords : 1;
    Value sum;
    for (int64_t start = 0; start < limb::sizeOf(digits); start += size) {
      Value part = arrays.gather(words(size), digits, [&](int64_t j) { return start + j; });
      sum = sum ? arrays.add(sum, part) : part;
    }
    for (int64_t step = size / 2; step; step /= 2)
      sum = arrays.add(sum, arrays.gather(words(size), sum, [&](int64_t j) { return j ^ step; }));
    Value rounded = above(arrays.add(sum, arrays.splat(sum.getType(), BigInt::power2(width - 1))), width);
    return arrays.gather(digits.getType(), rounded, [&](int64_t j) { return j % size; });
  }

  /// Adds the digits times the matrix. In one register it goes by diagonals, of which the first needs no
  /// shuffle.
  Halves extend(Halves sum, Value digits, const BigMatrix &matrix, bool alone) {
    if (!packed)
      return {arrays.matvec(Multiplier::Low52, sum.low, digits, matrix),
              arrays.matvec(Multiplier::High52, sum.high, digits, matrix)};
    auto n = static_cast<int64_t>(matrix.size());
    // Two chains would wait for the multiplier half the time.
    bool split = alone && n >= 4 && n <= limb::kPackedWords;
    Halves other{zero(digits), zero(digits)};
    for (int64_t step = 0; step < n; ++step) {
      auto row = [&](int64_t j) { return n > limb::kPackedWords ? step : j < n ? (j + step) % n : j; };
      BigVector entries;
      for (int64_t j = 0; j < n; ++j)
        entries.push_back(matrix[row(j)][j]);
      Value factors = arrays.gather(digits.getType(), digits, row);
      Halves &chain = split && step % 2 ? other : sum;
      chain = addProduct(chain, factors, constant(digits, entries));
    }
    return split ? combine(sum, other, &limb::Arrays::add) : sum;
  }

  Value reduce(const Lazy &s, const Values &wide, bool alone) {
    auto halves = [&](unsigned k) { return Halves{half(wide[0], k), half(wide[1], k)}; };
    Value quotient = digitsOf(s, 0, halves(0));
    Value digits = digitsOf(s, 1, extend(halves(1), quotient, s.extensions[0], alone));
    Value overflow = estimateOverflow(digits, s.first.width);
    Halves sum = extend({zero(digits), zero(digits)}, digits, s.extensions[1], alone);
    Value weights = constant(digits, s.overflow);
    sum.low = addLow(sum.low, overflow, weights);
    if ((s.largestOverflow() * largest(s.overflow)).length() > Lazy::kFactorBits)
      sum.high = addHigh(sum.high, overflow, weights);
    Value second = multiplyBy(digits, s.second, s.rescaling), first = divide(sum, s.first, s.first.moduli);
    if (s.trimsResult)
      first = trim(first, s.first.width, s.first.moduli);
    return join(first, second);
  }

  Values fromInteger(const Lazy &s, Value integer) {
    Value digits = arrays.repack(integer, modarith::kSecretRadix, s.digitBits(), s.digitCount());
    BigMatrix rows;
    for (unsigned i = 0; i < s.digitCount(); ++i) {
      BigInt weight = s.digitWeight(i).front();
      rows.push_back(
          everyChannel(s, [&](const BigInt &m, const BigInt &scale) { return weight * scale * scale % m; }));
    }
    Value start = arrays.splat(words(2 * strideOf(s)), 0);
    return {arrays.matvec(Multiplier::Low52, start, digits, rows),
            arrays.matvec(Multiplier::High52, start, digits, rows)};
  }

  /// The Chinese remainder formula on base 2, with each weight taken modulo p. There are at most 16 digits,
  /// each below 2m, and the overflow is at most 32. So the sum is below 2^56 p, and each limb below 2^58.
  Value toInteger(const Lazy &s, Value element, Type secret) {
    constexpr unsigned kRadix = Lazy::kFactorBits, kRounds = 2;
    const BigInt &p = s.modulus();
    int64_t size = llvm::divideCeil(p.length() + 1, kRadix);
    BigInt unit = *invertModulo(s.first.product, p) << (kRadix * kRounds);
    auto limbsOf = [&](const BigInt &weight) {
      return limb::toBig((weight * unit % p).digits(kRadix, size));
    };
    BigVector factors;
    BigMatrix rows;
    for (auto [m, factor] : llvm::zip(s.second.moduli, s.rescaling)) {
      factors.push_back(*invertModulo(factor, m));
      rows.push_back(limbsOf(s.second.product / m));
    }
    Value digits = multiplyBy(half(element, 1), s.second, factors);
    Value overflow =
        arrays.gather(words(size), estimateOverflow(digits, s.first.width), [](int64_t) { return 0; });
    digits = arrays.gather(words(s.second.size()), digits, [](int64_t j) { return j; });
    Halves sum{arrays.matvec(Multiplier::Low52, zero(overflow), digits, rows),
               arrays.matvec(Multiplier::High52, zero(overflow), digits, rows)};
    sum = addProduct(sum, overflow, constant(overflow, limbsOf(-s.second.product)));
    Value high = arrays.gather(arrays.integers(size + kRounds), sum.high, [](int64_t j) { return j - 1; });
    Value limbs = arrays.add(arrays.resize(sum.low, size + kRounds), high);
    return lowering.canonicalInteger(limbs, kRadix, kRounds, p, secret);
  }

  static bool isSum(Operation *op) {
    return (isa<rns::MulOp>(op) || modarith::isLinear(op)) && modarith::isWide(op->getResult(0));
  }

  /// Whether the op is lowered with the sum that uses it.
  static bool isInner(Operation *op) {
    return op && isSum(op) && op->hasOneUse() && modarith::isLinear(*op->user_begin()) &&
           op->user_begin()->getBlock() == op->getBlock();
  }

  /// The products and other wide values of a sum, by the factor of each.
  static std::map<BigInt, SmallVector<Value>> termsOf(Operation *root) {
    std::map<BigInt, SmallVector<Value>> terms;
    SmallVector<std::pair<Value, BigInt>> pending{{root->getResult(0), 1}};
    while (!pending.empty()) {
      auto [value, factor] = pending.pop_back_val();
      Operation *op = value.getDefiningOp();
      if ((op != root && !isInner(op)) || isa<rns::MulOp>(op)) {
        terms[factor].push_back(value);
        continue;
      }
      if (op->getNumOperands() == 2)
        pending.emplace_back(op->getOperand(1), isa<modarith::SubOp>(op) ? -factor : factor);
      auto scaled = dyn_cast<modarith::ScaleOp>(op);
      pending.emplace_back(op->getOperand(0), factor * (scaled                     ? scaled.getFactor()
                                                        : isa<modarith::NegOp>(op) ? -1
                                                                                   : 1));
    }
    return terms;
  }

  Halves combine(Halves lhs, Halves rhs, Value (limb::Arrays::*operation)(Value, Value)) {
    return {(arrays.*operation)(lhs.low, rhs.low), (arrays.*operation)(lhs.high, rhs.high)};
  }

  /// The terms that share a factor accumulate in one chain. Sums wrap, so every order gives the same words.
  Values sum(Operation *root) {
    Value nothing = arrays.splat(convert(root->getResult(0).getType()).front(), 0);
    std::map<BigInt, SmallVector<Value>> terms = termsOf(root);
    auto chain = [&](const BigInt &factor, Halves total) {
      for (Value term : terms[factor]) {
        if (auto mul = term.getDefiningOp<rns::MulOp>(); mul && (mul == root || isInner(mul)))
          total = addProduct(total, one(mul.getLhs()), one(mul.getRhs()));
        else
          total = combine(total, {all(term)[0], all(term)[1]}, &limb::Arrays::add);
      }
      return total;
    };
    std::set<BigInt, std::greater<>> sizes;
    for (const auto &entry : terms)
      if (entry.first != 0)
        sizes.insert(entry.first.abs());
    // Horner's rule, wherever a factor divides the one before: the total so far counts `unit` times.
    Halves total{nothing, nothing};
    BigInt unit = sizes.empty() ? 1 : *sizes.begin();
    auto scaled = [&](Halves input, const BigInt &by) {
      return Halves{times(input.low, by), times(input.high, by)};
    };
    auto addSigned = [&](const BigInt &size, Halves start) {
      Halves plus = chain(size, start);
      return terms[-size].empty() ? plus
                                  : combine(plus, chain(-size, {nothing, nothing}), &limb::Arrays::subtract);
    };
    for (const BigInt &size : sizes) {
      if (unit % size == 0) {
        total = addSigned(size, scaled(total, unit / size));
        unit = size;
      } else {
        total = scaled(total, std::exchange(unit, 1));
        total = combine(total, scaled(addSigned(size, {nothing, nothing}), size), &limb::Arrays::add);
      }
    }
    total = scaled(total, unit);
    return {total.low, total.high};
  }

  LogicalResult lower(Operation *op) override {
    if (isSum(op))
      return isInner(op) ? success() : set(op->getResult(0), sum(op));
    if (!isa<rns::RNSDialect>(op->getDialect()))
      return LimbRules::lower(op);
    Value input = op->getOperand(0), result = op->getResult(0);
    const Lazy &s = *Lazy::of((modarith::isEncoded(input) ? input : result).getType());
    BigVector moduli = everyChannel(s, [](const BigInt &m, const BigInt &) { return m; });
    if (auto lift = dyn_cast<rns::LiftOp>(op))
      return set(result,
                 arrays.add(one(input), constant(one(input), mlir::multiply({lift.getMultipleAttr().getInt()},
                                                                            {moduli}))));
    if (isa<rns::TrimOp>(op))
      return set(result, trim(one(input), s.first.width, moduli));
    if (isa<rns::FromIntegerOp>(op))
      return set(result, fromInteger(s, one(input)));
    if (isa<rns::ToIntegerOp>(op))
      return set(result, toInteger(s, one(input), result.getType()));
    Values wide = all(input);
    if (isa<rns::RefreshOp>(op)) {
      Value x = one(input);
      Halves product = addProduct({zero(x), zero(x)}, x, constant(x, encode(input.getType(), 1)));
      wide = {product.low, product.high};
    }
    return set(result, reduce(s, wide, !op->hasAttr(modarith::kInterleavedAttr)));
  }
};
} // namespace

std::unique_ptr<LimbRules> makeLazyRules(LimbLowering &lowering) { return std::make_unique<Rules>(lowering); }

} // namespace mlir::pmns
