// The ops of `modarith` on secret integers, and those that choose between values or lanes.
#include "ModArith.h"
#include "pmns/Dialect/Limb/Limb.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

/// `each` gives a lane of the result, from that of the first and the last operand.
template <typename Each>
static Action byLane(Shape from, Shape to, Each each) {
  return always([=](ArrayRef<In> in, ArrayRef<Out> out) {
    for (size_t lane = 0; lane < to.lanes; ++lane)
      to.set(out[0], lane, each(from.get(in.front(), lane), from.get(in.back(), lane)));
  });
}

static APInt windowOf(const APInt &input, int64_t offset, unsigned width) {
  if (offset >= 0)
    return input.lshr(std::min<int64_t>(offset, input.getBitWidth())).zextOrTrunc(width);
  return input.zextOrTrunc(width).shl(std::min<int64_t>(-offset, width));
}

static Action declassify(DeclassifyOp op, unsigned lanes) {
  if (lanes != 1 && !op->hasAttr("modarith.uniform"))
    return failing(violation("works on one lane, not {0}", lanes));
  return [lanes](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    auto low = [&](size_t lane) { return static_cast<uint32_t>(in[0][lane * (in[0].size() / lanes)]); };
    for (size_t lane = 1; lane < lanes; ++lane)
      if (low(lane) != low(0))
        return precondition("needs one value in all lanes, but lane 0 has {0} and lane {1} has {2}", low(0),
                            lane, low(lane));
    out[0][0] = low(0);
    return llvm::Error::success();
  };
}

static Action inverse(IntInverseOp op, Shape shape) {
  return [shape, modulus = op.getModulus().getValue(),
          uniform = op->hasAttr("modarith.uniform")](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    for (size_t lane = 0; lane < shape.lanes; ++lane) {
      BigInt input = toUnsigned(shape.get(in[0], lane));
      if (lane && laneOf(shape, in[0], lane) == laneOf(shape, in[0], 0)) {
        shape.set(out[0], lane, shape.get(out[0], 0));
        continue;
      }
      if (lane && uniform)
        return precondition("needs one value in all lanes, but lane 0 has {0} and lane {1} has {2}",
                            toUnsigned(shape.get(in[0], 0)).str(), lane, input.str());
      std::optional<BigInt> result = input % modulus == 0 ? BigInt() : invertModulo(input, modulus);
      if (!result)
        return precondition("needs an inverse, but {0} has none modulo {1}", input.str(), modulus.str());
      shape.set(out[0], lane, result->truncated(shape.bits));
    }
    return llvm::Error::success();
  };
}

/// Once it is lowered, a bit has a whole word.
static llvm::Error requireBits(In bits) {
  for (uint64_t bit : bits)
    if (bit > 1)
      return precondition("needs a bit, but has {0}", static_cast<int64_t>(bit));
  return llvm::Error::success();
}

/// `modarith.select`, and with a second result `modarith.swap`.
static Action choose(Shape shape, bool swap) {
  return [=](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    for (size_t lane = 0; lane < shape.lanes; ++lane)
      for (size_t k = 0; k < out.size(); ++k) {
        bool first = (in[0][lane] != 0) != (swap && k == 0);
        llvm::copy(laneOf(shape, in[first ? 1 : 2], lane), laneOf(shape, out[k], lane).begin());
      }
    return requireBits(in[0]);
  };
}

static Action needsLanes(int64_t needed, unsigned lanes) {
  return failing(violation("needs {0} lanes, but there are {1}", needed, lanes));
}

Action wrongIndices(size_t indices, unsigned lanes) {
  return failing(violation("has {0} indices, but there are {1} lanes", indices, lanes));
}

static Action shuffle(ArrayRef<int32_t> indices, Shape shape, unsigned lanes) {
  if (indices.size() != lanes)
    return wrongIndices(indices.size(), lanes);
  return always([=](ArrayRef<In> in, ArrayRef<Out> out) {
    for (auto [lane, index] : llvm::enumerate(indices))
      llvm::copy(laneOf(shape, in[index / lanes], index % lanes), laneOf(shape, out[0], lane).begin());
  });
}

static Action prepareSecretResult(Operation *op, Shape from, Shape to) {
  using Integer = const APInt &;
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](AndOp) { return byLane(from, to, [](Integer a, Integer b) { return a & b; }); })
      .Case([&](OrOp) { return byLane(from, to, [](Integer a, Integer b) { return a | b; }); })
      .Case([&](XorOp) { return byLane(from, to, [](Integer a, Integer b) { return a ^ b; }); })
      .Case([&](IntAddOp) { return byLane(from, to, [](Integer a, Integer b) { return a + b; }); })
      .Case([&](IntSubOp) { return byLane(from, to, [](Integer a, Integer b) { return a - b; }); })
      .Case([&](IntMulOp) { return byLane(from, to, [](Integer a, Integer b) { return a * b; }); })
      .Case([&](IsZeroOp) {
        return byLane(from, to, [to](Integer a, Integer) { return APInt(to.bits, a.isZero()); });
      })
      .Case([&](BitsOp bits) {
        int64_t offset = bits.getOffset();
        return byLane(from, to, [=](Integer a, Integer) { return windowOf(a, offset, to.bits); });
      })
      .Case([&](IntInverseOp typed) { return inverse(typed, to); })
      .Default([](Operation *) { return Action(); });
}

Action prepareSecretOp(Operation *op, Machine &machine) {
  if (!op->getNumResults())
    return {};
  Shape shape = machine.shapeOf(op->getResult(0));
  unsigned lanes = machine.lanes;
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](ConstantOp constant) {
        APInt value = constant.getValue().getValue().truncated(shape.bits);
        return always([=](ArrayRef<In>, ArrayRef<Out> out) {
          for (size_t lane = 0; lane < lanes; ++lane)
            shape.set(out[0], lane * shape.entries, value);
        });
      })
      .Case<SelectOp, SwapOp>([&](Operation *) { return choose(shape, isa<SwapOp>(op)); })
      .Case([&](MergeLanesOp) {
        if (op->getNumOperands() > lanes)
          return needsLanes(op->getNumOperands(), lanes);
        return always([=](ArrayRef<In> in, ArrayRef<Out> out) {
          for (size_t lane = 0; lane < lanes; ++lane)
            llvm::copy(laneOf(shape, in[lane < in.size() ? lane : 0], lane),
                       laneOf(shape, out[0], lane).begin());
        });
      })
      .Case([&](SpreadLaneOp spread) {
        if (spread.getLane() >= lanes)
          return needsLanes(spread.getLane() + int64_t{1}, lanes);
        return always([=, source = spread.getLane()](ArrayRef<In> in, ArrayRef<Out> out) {
          for (size_t lane = 0; lane < lanes; ++lane)
            llvm::copy(laneOf(shape, in[0], source), laneOf(shape, out[0], lane).begin());
        });
      })
      .Case([&](modarith::ShuffleOp typed) { return shuffle(typed.getIndices(), shape, lanes); })
      .Case([&](FromMaskOp) {
        return always([](ArrayRef<In> in, ArrayRef<Out> out) {
          for (size_t lane = 0; lane < out[0].size(); ++lane)
            out[0][lane] = in[0][0] >> lane & 1;
        });
      })
      .Case([&](ToMaskOp) -> Action {
        return [](ArrayRef<In> in, ArrayRef<Out> out) {
          for (size_t lane = 0; lane < in[0].size(); ++lane)
            out[0][0] |= in[0][lane] << lane;
          return requireBits(in[0]);
        };
      })
      .Case([&](DeclassifyOp reveal) { return declassify(reveal, lanes); })
      .Default([&](Operation *) {
        return op->getNumOperands() ? prepareSecretResult(op, machine.shapeOf(op->getOperand(0)), shape)
                                    : Action();
      });
}

Action prepareModArith(Operation *op, Machine &machine) {
  if (machine.lanes != 1 && llvm::any_of(op->getResultTypes(), limb::isPacked))
    return failing(violation("is packed, which takes one lane, not {0}", machine.lanes));
  for (auto *prepare : {prepareFieldOp, prepareMemoryOp, prepareSecretOp})
    if (Action action = prepare(op, machine))
      return action;
  return {};
}

} // namespace mlir::pmns::interpreter
