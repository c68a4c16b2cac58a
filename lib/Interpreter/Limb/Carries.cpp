// The ops on integers in limbs that need not fill their words.
#include "Meanings.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
namespace {

llvm::Error requireWord(SignedWide limb, size_t index) {
  auto low = static_cast<uint64_t>(limb);
  if (limb == asSigned(low))
    return llvm::Error::success();
  return precondition("overflows: limb {0} reaches {1}, outside [-2^63, 2^63)", index,
                      BigInt(APInt(128, {low, static_cast<uint64_t>(limb >> 64)})));
}

/// The limbs side by side, as one unsigned integer.
llvm::Expected<APInt> join(In limbs, unsigned radix) {
  APInt whole(radix * limbs.size() + 1, 0);
  for (auto [i, limb] : llvm::enumerate(limbs)) {
    if (!llvm::isUIntN(radix, limb))
      return precondition("needs limbs in [0, 2^{0}), but limb {1} is {2}", radix, i, asSigned(limb));
    whole.insertBits(limb, radix * i, radix);
  }
  return whole;
}

/// The limbs of floor(whole / 2^offset).
void split(const APInt &whole, int64_t offset, unsigned radix, Out limbs) {
  for (auto [j, limb] : llvm::enumerate(limbs)) {
    int64_t start = offset + static_cast<int64_t>(j * radix);
    int64_t first = std::max<int64_t>(start, 0), end = std::min<int64_t>(start + radix, whole.getBitWidth());
    if (first < end)
      limb = whole.extractBitsAsZExtValue(end - first, first) << (first - start);
  }
}

Action carry(limb::CarryOp op) {
  return [radix = op.getRadix()](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    SignedWide sum = 0;
    for (auto [i, limb] : llvm::enumerate(operands[0])) {
      sum = (sum >> radix) + asSigned(limb);
      if (llvm::Error error = requireWord(sum, i))
        return error;
      results[0][i] = lowBits(static_cast<uint64_t>(sum), i + 1 < results[0].size() ? radix : 64);
    }
    return llvm::Error::success();
  };
}

/// What the step adds to its word, given the word that it takes from.
uint64_t termOf(const limb::Step &step, uint64_t from) {
  switch (step.kind) {
  case limb::Step::Add:
    return step.amount;
  case limb::Step::Carry:
    return from >> step.amount;
  case limb::Step::SignedCarry:
    return asSigned(from) >> step.amount;
  case limb::Step::Shift:
    return from * step.amount;
  case limb::Step::Signed32:
    return product32(from, step.amount, /*isSigned=*/true);
  case limb::Step::Low52:
  case limb::Step::High52:
    break;
  }
  uint64_t half = product52(from, std::abs(step.amount), step.kind == limb::Step::High52);
  return step.amount < 0 ? -half : half;
}

Action steps(limb::StepsOp op) {
  return always([steps = op.getSteps()](ArrayRef<In> operands, ArrayRef<Out> results) {
    Out w = results[0];
    llvm::copy(operands[0], w.begin());
    for (const limb::Step &step : steps) {
      w[step.to] += termOf(step, w[step.from]);
      if (step.kind == limb::Step::Carry || step.kind == limb::Step::SignedCarry)
        w[step.from] = lowBits(w[step.from], step.amount);
    }
  });
}

Action repack(limb::RepackOp op) {
  return [from = op.getFrom(), to = op.getTo(),
          offset = op.getOffset()](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    llvm::Expected<APInt> whole = join(operands[0], from);
    if (whole)
      split(*whole, offset, to, results[0]);
    return whole.takeError();
  };
}

// The limbs are exact here. A word may wrap on the way, so only what a limb holds in the end must fit it.
Action redc(limb::RedcOp op) {
  unsigned radix = op.getRadix();
  ArrayRef<int64_t> modulus = op.getModulus();
  uint64_t inverse = invertModulo(modulus.front(), BigInt::power2(radix))->low();
  return [=](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    auto t = llvm::map_to_vector(operands[0], [](uint64_t limb) { return SignedWide{asSigned(limb)}; });
    size_t rounds = t.size() - modulus.size();
    for (size_t i = 0; i < rounds; ++i) {
      uint64_t q = lowBits(-static_cast<uint64_t>(t[i]) * inverse, radix);
      for (auto [j, digit] : llvm::enumerate(modulus)) {
        if (radix != 52) {
          t[i + j] += SignedWide{q} * digit;
          continue;
        }
        SignedWide sign = digit < 0 ? -1 : 1;
        t[i + j] += sign * product52(q, std::abs(digit), /*high=*/false);
        t[i + j + 1] += sign * product52(q, std::abs(digit), /*high=*/true);
      }
      t[i + 1] += t[i] >> radix;
    }
    for (auto [i, limb] : llvm::enumerate(t)) {
      if (llvm::Error error = requireWord(limb, i))
        return error;
      if (i >= rounds)
        results[0][i - rounds] = static_cast<uint64_t>(limb);
    }
    return llvm::Error::success();
  };
}

// Where the result means nothing, it is zero.
Action inverse(limb::InverseOp op) {
  constexpr unsigned kRadix = limb::InverseOp::kRadix;
  BigInt p(llvm::cantFail(join(SmallVector<uint64_t>(op.getModulus()), kRadix)));
  return [p](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
    llvm::Expected<APInt> whole = join(operands[0], kRadix);
    if (!whole)
      return whole.takeError();
    BigInt x(*whole);
    if (x >= p * 2)
      return precondition("needs an input below 2p = {0}, but it is {1}", p * 2, x);
    split(invertModulo(x, p).value_or(0).truncated(whole->getBitWidth()), 0, kRadix, results[0]);
    return llvm::Error::success();
  };
}

} // namespace

Action prepareCarries(Operation *op) {
  return TypeSwitch<Operation *, Action>(op)
      .Case([](limb::CarryOp typed) { return carry(typed); })
      .Case([](limb::StepsOp typed) { return steps(typed); })
      .Case([](limb::RepackOp typed) { return repack(typed); })
      .Case([](limb::RedcOp typed) { return redc(typed); })
      .Case([](limb::InverseOp typed) { return inverse(typed); })
      .Default([](Operation *) { return Action(); });
}

} // namespace mlir::pmns::interpreter
