// The ops on unsigned integers of full words, computed on whole integers.
#include "Meanings.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
namespace {

using Int = const BigInt &;
using Result = llvm::Expected<BigInt>;

/// An op with one operand gets it twice. The result is cut to its words.
template <typename Meaning>
Action onIntegers(Meaning meaning) {
  return [meaning = std::move(meaning)](ArrayRef<In> operands, ArrayRef<Out> results) {
    Result result = meaning(integerOf(operands.front()), integerOf(operands.back()));
    if (result)
      setInteger(results[0], *result);
    return result.takeError();
  };
}

llvm::Error tooLarge(StringRef what, Int value, StringRef name, Int limit) {
  return precondition("needs {0} below {1} = {2}, but it is {3}", what, name, limit, value);
}

/// Runs an action on words of 64 bits, each made of two of 32.
Action onHalves(Action action) {
  return [action = std::move(action)](ArrayRef<In> operands, ArrayRef<Out> results) mutable {
    auto joined = llvm::map_to_vector(operands, [](In x) { return x[0] | (x.size() > 1 ? x[1] << 32 : 0); });
    uint64_t whole = 0;
    llvm::Error error = action({In(joined.front()), In(joined.back())}, Out(whole));
    for (auto [k, half] : llvm::enumerate(results[0]))
      half = lowBits(whole >> 32 * k, 32);
    return error;
  };
}

unsigned bitsIn(Value array) { return limb::wordBits(array) * limb::sizeOf(array); }

/// p, or p R for operands that are twice as long.
template <typename Op>
BigInt modulusOfSum(Op op) {
  return limb::fromWords(op.getModulus()) << (bitsIn(op) - limb::wordBits(op) * op.getModulus().size());
}

Action addMod(Int m, bool oneWord) {
  return onIntegers([m, oneWord](Int a, Int b) -> Result {
    BigInt sum = a + b;
    if (sum >= m + m)
      return tooLarge("a sum", sum, "twice the modulus", m + m);
    if (oneWord && b > m)
      return precondition("needs a second operand of at most the modulus = {0}, but it is {1}", m, b);
    return sum < m ? sum : sum - m;
  });
}

Action subMod(Int m, bool halves) {
  return onIntegers([m, halves](Int a, Int b) -> Result {
    if (halves && a >= m)
      return tooLarge("a first operand", a, "the modulus", m);
    if (b >= m)
      return tooLarge("a second operand", b, "the modulus", m);
    return a < b ? a - b + m : a - b;
  });
}

Action addWrap(limb::AddWrapOp op) {
  BigInt r = BigInt::power2(bitsIn(op)), worth = limb::fromWords(op.getWorth());
  unsigned room = 64 * op.getWorth().size();
  return onIntegers([r, worth, room](Int a, Int b) -> Result {
    BigInt sum = a + b;
    if (sum < r)
      return sum;
    sum += worth - r;
    if (sum.length() > room)
      return precondition("needs a sum that carries to end below 2^{0}, but it is {1}", room, sum);
    return sum;
  });
}

class Montgomery {
public:
  template <typename Op>
  Montgomery(Op op, bool lazy)
      : bits(bitsIn(op)), lazy(lazy), p(limb::fromWords(op.getModulus())), r(BigInt::power2(bits)),
        limit(p * r), negatedInverse(-p.truncated(bits).multiplicativeInverse()) {}

  Result reduce(StringRef what, Int t) const {
    if (t >= limit)
      return tooLarge(what, t, "p R", limit);
    BigInt q((t.truncated(bits) * negatedInverse).zext(bits + 1)), quotient = (t + q * p) >> bits;
    if (lazy && quotient >= r)
      return tooLarge("a lazy result", quotient, "R", r);
    return lazy || quotient < p ? quotient : quotient - p;
  }

  Result operator()(Int a, Int b) const {
    if (BigInt larger = std::max(a, b); bits > 64 && larger >= p && larger > r - p)
      return precondition("needs each operand below p = {0} or at most R - p = {1}, but one is {2}", p, r - p,
                          larger);
    return reduce("a product", a * b);
  }

private:
  unsigned bits;
  bool lazy;
  BigInt p, r, limit;
  APInt negatedInverse;
};

Action montReduce(limb::MontReduceOp op) {
  return onIntegers(
      [system = Montgomery(op, /*lazy=*/false)](Int t, Int) { return system.reduce("an input", t); });
}

// Which of the congruent integers below 2p it gives is settled by the steps of limb::Folding.
Action solinasReduce(limb::SolinasReduceOp op) {
  return onIntegers([plan = op.getFolding(), p = limb::fromWords(op.getModulus()),
                     bits = op.getBits()](Int input, Int) -> Result {
    if (input.length() > bits)
      return precondition("needs an input below 2^{0}, but it is {1}", bits, input);
    if (plan.k == 64 * plan.n)
      return input % p;
    BigInt value = input;
    for (size_t fold = 1; fold < plan.largest.size(); ++fold)
      value = value - (value >> 64 * plan.n) * (p << (64 * plan.n - plan.k));
    return value - (value >> plan.k) * p;
  });
}

} // namespace

Action prepareFullWords(Operation *op) {
  using namespace limb;
  Action action =
      TypeSwitch<Operation *, Action>(op)
          .Case([](AddModOp sum) { return addMod(modulusOfSum(sum), isOnOneWord(sum)); })
          .Case([](SubModOp sum) { return subMod(modulusOfSum(sum), wordBits(sum) == 32); })
          .Case([](AddWordsOp) { return onIntegers(std::plus<>()); })
          .Case([](SubWordsOp) { return onIntegers(std::minus<>()); })
          .Case([](AddWrapOp sum) { return addWrap(sum); })
          .Case([](ScaleWordsOp scaled) {
            return onIntegers([factor = scaled.getFactorAttr().getInt()](Int a, Int) { return a * factor; });
          })
          .Case<MulWordsOp, SquareWordsOp>([](Operation *) { return onIntegers(std::multiplies<>()); })
          .Case<MontMulOp, MontSquareOp>(
              [](auto product) { return onIntegers(Montgomery(product, product.getLazy())); })
          .Case([](MontReduceOp typed) { return montReduce(typed); })
          .Case([](SolinasReduceOp typed) { return solinasReduce(typed); })
          .Default([](Operation *) { return Action(); });
  return action && wordBits(op->getResult(0)) == 32 ? onHalves(std::move(action)) : std::move(action);
}

} // namespace mlir::pmns::interpreter
