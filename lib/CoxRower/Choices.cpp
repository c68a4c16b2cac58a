#include "Choices.h"
#include "Limits.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::cox_rower;
using modarith::isEncoded;

namespace {
constexpr int64_t kMaxRounds = int64_t{1} << 20;
constexpr size_t kMaxParity = 16;
/// In secret bits computed. It keeps the run to seconds.
constexpr size_t kMaxWork = size_t{1} << 27, kWorkOfOp = 16;

/// A public integer, or a secret one's bits from the lowest.
struct Integer {
  IntegerAttr known;
  std::vector<Parity> bits;
};

Parity exclusiveOr(const Parity &a, const Parity &b) {
  Parity result;
  std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(result));
  return result;
}

bool isKnown(const Parity &bit) { return bit.empty() || bit.back() == kOne; }

/// None if it is no parity.
std::optional<Parity> both(const Parity &a, const Parity &b) {
  if (a.empty() || b.empty())
    return Parity();
  if (isKnown(a) || isKnown(b))
    return isKnown(a) ? b : a;
  return std::nullopt;
}

unsigned widthOf(Value value) { return cast<modarith::SecretType>(value.getType()).getWidth(); }

class Runner {
public:
  LogicalResult run(func::FuncOp function) {
    Tap place = 0;
    for (Value argument : function.getArguments())
      for (unsigned i = 0; !isEncoded(argument) && i < widthOf(argument); ++i)
        values[argument].bits.push_back({place++});
    return run(function.front());
  }

  Choices choices;

private:
  const Integer &at(Value value) const { return values.at(value); }

  LogicalResult run(Block &block) {
    for (Operation &op : block) {
      if (auto loop = dyn_cast<scf::ForOp>(op); loop && failed(run(loop)))
        return failure();
      if (isIntegerOp(&op) &&
          failed(isa_and_nonnull<modarith::ModArithDialect>(op.getDialect()) ? runSecret(&op) : fold(&op)))
        return failure();
      if (isa<modarith::SelectOp, modarith::SwapOp>(op) && !isIntegerOp(&op))
        choices.bits[&op].push_back(at(op.getOperand(0)).bits.front());
      work += kWorkOfOp;
      if (work > kMaxWork)
        return refuse(&op) << "the compiler would take too long to follow so many rounds of this loop";
    }
    return success();
  }

  void pass(ValueRange from, ValueRange to) {
    auto given = llvm::map_to_vector(from, [&](Value value) { return values.lookup(value); });
    for (auto [value, integer] : llvm::zip(to, given))
      values[value] = std::move(integer);
  }

  LogicalResult run(scf::ForOp loop) {
    if (loop->getParentOfType<scf::ForOp>())
      return refuse(loop) << "its sequencer has one counter, so loops cannot be nested: unroll the inner one";
    auto limit = [&](Value value) { return BigInt(at(value).known.getValue()); };
    BigInt index = limit(loop.getLowerBound()), step = limit(loop.getStep());
    if (step <= 0)
      return refuse(loop) << "a loop's step must be positive";
    BigInt rounds = std::max<BigInt>((limit(loop.getUpperBound()) - index + step - 1) / step, 0);
    if (rounds > kMaxRounds)
      return refuse(loop) << "a loop has up to " << kMaxRounds << " rounds, not " << rounds.str();
    choices.rounds[loop] = rounds.low();
    pass(loop.getInitArgs(), loop.getRegionIterArgs());
    for (int64_t round = 0; round < rounds.low(); ++round, index += step) {
      values[loop.getInductionVar()] = {IntegerAttr::get(loop.getStep().getType(), index.low()), {}};
      if (failed(run(*loop.getBody())))
        return failure();
      pass(loop.getYieldedValues(), loop.getRegionIterArgs());
    }
    pass(loop.getRegionIterArgs(), loop.getResults());
    return success();
  }

  /// A folder may change its op, so it gets a copy.
  LogicalResult fold(Operation *op) {
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value v) -> Attribute { return at(v).known; });
    OwningOpRef<Operation *> copy = op->clone();
    SmallVector<OpFoldResult> folded;
    bool done = succeeded(copy->fold(operands, folded));
    if (done && folded.empty())
      return refuse(op) << "run canonicalize first";
    for (auto [i, result] : llvm::enumerate(op->getResults())) {
      auto same = done ? dyn_cast<Value>(folded[i]) : Value();
      auto known = same ? at(same).known : done ? dyn_cast<IntegerAttr>(cast<Attribute>(folded[i])) : nullptr;
      if (!known)
        return refuse(op) << "the compiler cannot tell this integer's value";
      values[result] = {known, {}};
    }
    return success();
  }

  /// Bit i of one of the op's results, or none if it is no parity.
  std::optional<Parity> bitOf(OpResult result, int64_t i) const {
    auto operand = [&](unsigned k, int64_t place) {
      const std::vector<Parity> &bits = at(result.getOwner()->getOperand(k)).bits;
      return place >= 0 && place < static_cast<int64_t>(bits.size()) ? bits[place] : Parity();
    };
    auto known = [](bool set) { return set ? Parity{kOne} : Parity(); };
    return TypeSwitch<Operation *, std::optional<Parity>>(result.getOwner())
        .Case([&](modarith::ConstantOp op) { return known((op.getValue().getValue() >> i).low() & 1); })
        .Case([&](modarith::FromMaskOp op) { return known(at(op.getMask()).known.getValue()[0]); })
        .Case([&](modarith::BitsOp op) { return operand(0, i + op.getOffset()); })
        .Case([&](modarith::XorOp) { return exclusiveOr(operand(0, i), operand(1, i)); })
        .Case([&](modarith::AndOp) { return both(operand(0, i), operand(1, i)); })
        .Case([&](modarith::OrOp) {
          std::optional<Parity> common = both(operand(0, i), operand(1, i));
          return common ? exclusiveOr(*common, exclusiveOr(operand(0, i), operand(1, i))) : common;
        })
        .Case<modarith::SelectOp, modarith::SwapOp>([&](Operation *op) {
          Parity change = exclusiveOr(operand(1, i), operand(2, i));
          std::optional<Parity> taken = both(operand(0, 0), change);
          unsigned ifClear = isa<modarith::SelectOp>(op) ? 2 : 1 + result.getResultNumber();
          return taken ? exclusiveOr(*taken, operand(ifClear, i)) : taken;
        })
        .Default([](Operation *) { return std::nullopt; });
  }

  LogicalResult runSecret(Operation *op) {
    for (OpResult result : op->getResults()) {
      std::vector<Parity> bits;
      for (unsigned i = 0; i < widthOf(result); ++i) {
        std::optional<Parity> bit = bitOf(result, i);
        if (!bit || bit->size() > kMaxParity)
          return refuse(op) << "of a secret integer, it reads only bits, and exclusive ors of up to "
                            << kMaxParity << " bits";
        bits.push_back(std::move(*bit));
      }
      work += bits.size();
      values[result] = {nullptr, std::move(bits)};
    }
    return success();
  }

  DenseMap<Value, Integer> values;
  size_t work = 0;
};
} // namespace

FailureOr<Choices> cox_rower::findChoices(func::FuncOp function) {
  Runner runner;
  if (failed(runner.run(function)))
    return failure();
  return std::move(runner.choices);
}
