// Sums of products. Where an op leaves the order of its terms open, they are added in the order of `lhs`.
#include "Meanings.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
namespace {

using limb::Multiplier;
using limb::sizeOf;

/// Entry `sum` of the result gains lhs[left] * rhs[right].
struct Term {
  size_t sum, left, right;
};
using Terms = std::vector<Term>;

Terms termsOf(DenseIntElementsAttr pattern) {
  size_t width = pattern.getType().getDimSize(1);
  Terms terms;
  for (auto [k, index] : llvm::enumerate(pattern.getValues<int32_t>()))
    if (index >= 0)
      terms.push_back({k % width, k / width, static_cast<size_t>(index)});
  return terms;
}

/// acc + a * b, in one word.
uint64_t multiplyAdd(Multiplier multiplier, uint64_t acc, uint64_t a, uint64_t b) {
  switch (multiplier) {
  case Multiplier::Signed32:
  case Multiplier::Unsigned32:
    return acc + product32(a, b, multiplier == Multiplier::Signed32);
  case Multiplier::Low52:
  case Multiplier::Modulo52:
  case Multiplier::High52:
    return acc + product52(a, b, multiplier == Multiplier::High52);
  case Multiplier::Fma:
    return bitsOf(std::fma(asDouble(a), asDouble(b), asDouble(acc)));
  case Multiplier::Wrap:
  case Multiplier::Signed64:
    break;
  }
  return acc + a * b;
}

/// The operands are acc, lhs and, unless there is a `matrix`, rhs.
Action sumOf(Multiplier multiplier, Shape sums, Terms terms, SmallVector<uint64_t> matrix = {}) {
  return always([=, terms = std::move(terms), matrix = std::move(matrix)](ArrayRef<In> operands,
                                                                          ArrayRef<Out> results) {
    In lhs = operands[1], rhs = matrix.empty() ? operands[2] : In(matrix);
    Out acc = results[0];
    llvm::copy(operands[0], acc.begin());
    for (auto [j, i, k] : terms) {
      if (sums.bits == 64)
        acc[j] = multiplyAdd(multiplier, acc[j], lhs[i], rhs[k]);
      else if (multiplier == Multiplier::Signed64)
        setWide(acc, j, wideAt(acc, j) + product64(lhs[i], rhs[k], /*isSigned=*/true));
      else
        setWide(acc, j, wideAt(acc, j) + wideAt(lhs, i) * wideAt(rhs, k));
    }
  });
}

Action matvec(limb::MatVecOp op, Shape sums, Shape factors) {
  SmallVector<uint64_t> matrix = *wordsOf(op.getMatrix());
  Terms terms;
  for (size_t k = 0; k < size_t{factors.entries} * sums.entries; ++k)
    if (factors.doubles ? asDouble(matrix[k]) != 0 : !factors.get(matrix, k).isZero())
      terms.push_back({k % sums.entries, k / sums.entries, k});
  return sumOf(op.getMultiplier(), sums, std::move(terms), std::move(matrix));
}

Action muladd(limb::MulAddOp op, Shape sums) {
  Terms terms;
  for (size_t j = 0; j < sums.entries; ++j)
    terms.push_back({j, j, j});
  return sumOf(op.getMultiplier(), sums, std::move(terms));
}

Action splitMac(limb::SplitMacOp op) {
  return always([terms = termsOf(op.getPattern())](ArrayRef<In> operands, ArrayRef<Out> results) {
    Out high = results[0], low = results[1];
    llvm::copy(operands[0], high.begin());
    llvm::copy(operands[1], low.begin());
    for (auto [j, i, k] : terms) {
      double a = asDouble(operands[2][i]), b = asDouble(operands[3][k]), before = asDouble(high[j]);
      double after = std::fma(a, b, before);
      low[j] = bitsOf(asDouble(low[j]) + std::fma(a, b, before - after));
      high[j] = bitsOf(after);
    }
  });
}

Action lostSum(limb::LostSumOp op) {
  auto left = llvm::to_vector(op.getLeft().getValues<double>());
  auto right = llvm::to_vector(op.getRight().getValues<double>());
  return always([left, right](ArrayRef<In> operands, ArrayRef<Out> results) {
    Out acc = results[0];
    llvm::copy(operands[0], acc.begin());
    for (size_t k = 0; k < left.size(); ++k) {
      size_t i = k / acc.size(), j = k % acc.size();
      double x = asDouble(operands[1][i]) + left[k], y = asDouble(operands[2][i]) + right[k];
      // The C++ compiler would take -(x y) for (-x) y, which rounding up or down tells apart.
      volatile double rounded = x * y;
      acc[j] = bitsOf(asDouble(acc[j]) + std::fma(x, y, -rounded));
    }
  });
}

class Toeplitz {
public:
  explicit Toeplitz(limb::ToeplitzOp op)
      : n(sizeOf(op.getLhs())), word(op.getWord()), run(op.getRun()), symmetric(op.getSymmetric()) {}

  llvm::Error operator()(ArrayRef<In> operands, ArrayRef<Out> results) const {
    for (size_t j = 0; j < n; ++j) {
      SmallVector<Wide, 32> once, twice;
      for (size_t i = 0; i < n; ++i) {
        size_t k = (n + j - i) % n;
        if (symmetric && i > k)
          continue;
        Wide a = entry(operands[0], i), b = entry(operands[i > j ? 1 : 2], k);
        if ((a | b) >> word)
          return precondition("needs coefficients below 2^{0}, but term {1} of sum {2} is {3} times {4}",
                              word, i, j, integer(a), integer(b));
        (symmetric && i < k ? twice : once).push_back(a * b);
      }
      Wide low = 0, high = 0;
      addSplit(twice, 2, low, high);
      addSplit(once, 1, low, high);
      setEntry(results[0], j, low);
      setEntry(results[1], j, high);
      once.append(twice);
      if (llvm::Error error = requireRoom(once, j))
        return error;
    }
    return llvm::Error::success();
  }

private:
  static BigInt integer(Wide value) {
    return integerOf({static_cast<uint64_t>(value), static_cast<uint64_t>(value >> 64)});
  }
  Wide entry(In array, size_t k) const { return word == 64 ? wideAt(array, k) : array[k]; }
  void setEntry(Out array, size_t k, Wide value) const {
    if (word == 64)
      setWide(array, k, value);
    else
      array[k] = static_cast<uint64_t>(value);
  }

  void addSplit(ArrayRef<Wide> products, unsigned times, Wide &low, Wide &high) const {
    for (size_t start = 0; start < products.size(); start += run) {
      Wide sum = 0;
      for (Wide product : products.drop_front(start).take_front(run))
        sum += product;
      low += Wide{lowBits(static_cast<uint64_t>(sum), word)} * times;
      high += (sum >> word) * times;
    }
  }

  /// Any run must fit, so the largest is tried.
  llvm::Error requireRoom(MutableArrayRef<Wide> products, size_t j) const {
    llvm::sort(products, std::greater<>());
    products = products.take_front(run);
    Wide sum = 0;
    if (llvm::none_of(products, [&](Wide product) {
          return __builtin_add_overflow(sum, product, &sum) || sum >> word >> word;
        }))
      return llvm::Error::success();
    BigInt whole;
    for (Wide product : products)
      whole += integer(product);
    return precondition("needs any {0} products to sum to less than 2^{1}, but those of sum {2} reach {3}",
                        run, 2 * word, j, whole);
  }

  size_t n;
  unsigned word, run;
  bool symmetric;
};

} // namespace

Action prepareProduct(Operation *op, const Machine &machine) {
  Shape sums = machine.shapeOf(op->getResult(0));
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](limb::MacOp mac) { return sumOf(mac.getMultiplier(), sums, termsOf(mac.getPattern())); })
      .Case([&](limb::MatVecOp typed) { return matvec(typed, sums, machine.shapeOf(typed.getLhs())); })
      .Case([&](limb::MulAddOp typed) { return muladd(typed, sums); })
      .Case([](limb::SplitMacOp typed) { return splitMac(typed); })
      .Case([](limb::LostSumOp typed) { return lostSum(typed); })
      .Case([](limb::ToeplitzOp typed) { return Action(Toeplitz(typed)); })
      .Default([](Operation *) { return Action(); });
}

} // namespace mlir::pmns::interpreter
