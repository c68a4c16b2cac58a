// The `word` ops on single registers: arithmetic, and moves between lanes.
#include "Meanings.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
namespace {

Action mulWide(bool isSigned, unsigned bits) {
  return always([=](ArrayRef<In> operands, ArrayRef<Out> results) {
    for (auto [k, lhs, rhs] : llvm::enumerate(operands[0], operands[1])) {
      if (bits == 128)
        setWide(results[0], k, product64(lhs, rhs, isSigned));
      else
        results[0][k] = product32(lhs, rhs, isSigned);
    }
  });
}

/// Each word of the result from those of three operands.
template <typename Meaning>
Action ternary(Meaning meaning) {
  return always([meaning](ArrayRef<In> operands, ArrayRef<Out> results) {
    for (auto [k, result] : llvm::enumerate(results[0]))
      result = meaning(operands[0][k], operands[1][k], operands[2][k]);
  });
}

llvm::Error select(ArrayRef<In> operands, ArrayRef<Out> results) {
  In masks = operands[0];
  size_t each = results[0].size() / masks.size();
  for (auto [lane, mask] : llvm::enumerate(masks)) {
    if (mask != 0 && asSigned(mask) != -1)
      return precondition("needs a mask of 0 or -1, but lane {0} is {1}", lane, asSigned(mask));
    for (auto [k, result] : llvm::enumerate(results))
      llvm::copy(operands[1 + k + (mask ? 0 : results.size())].slice(lane * each, each),
                 &result[lane * each]);
  }
  return llvm::Error::success();
}

Action regroup(unsigned bits) {
  return always([bits](ArrayRef<In> operands, ArrayRef<Out> results) {
    for (auto [k, result] : llvm::enumerate(results[0]))
      result = bits == 64 ? operands[0][2 * k] | operands[0][2 * k + 1] << 32
                          : lowBits(operands[0][k / 2] >> 32 * (k % 2), 32);
  });
}

/// The ops that move lanes of `each` words.
Action prepareMove(Operation *op, size_t each) {
  using Operands = ArrayRef<In>;
  using Results = ArrayRef<Out>;
  return TypeSwitch<Operation *, Action>(op)
      .Case<word::OpaqueOp, word::BroadcastOp>([](Operation *) {
        return always([](Operands operands, Results results) {
          for (size_t done = 0; done < results[0].size(); done += operands[0].size())
            llvm::copy(operands[0], &results[0][done]);
        });
      })
      .Case([&](word::ExtractOp) {
        return always([each](Operands operands, Results results) {
          llvm::copy(operands[0].slice(operands[1][0] * each, each), results[0].begin());
        });
      })
      .Case([&](word::InsertOp) {
        return always([each](Operands operands, Results results) {
          llvm::copy(operands[0], results[0].begin());
          llvm::copy(operands[1], &results[0][operands[2][0] * each]);
        });
      })
      .Case([&](word::ShuffleOp shuffle) {
        return always([each, indices = shuffle.getIndices()](Operands operands, Results results) {
          for (auto [lane, index] : llvm::enumerate(indices))
            llvm::copy(operands[index / indices.size()].slice(index % indices.size() * each, each),
                       &results[0][lane * each]);
        });
      })
      .Default([](Operation *) { return Action(); });
}

} // namespace

Action prepareWord(Operation *op, Machine &machine) {
  if (Action found = prepareChain(op, machine.memory))
    return found;
  if (Action found = prepareAccess(op, machine); found || op->getNumResults() == 0)
    return found;
  Shape shape = machine.shapeOf(op->getResult(0));
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](word::MulWideOp product) { return mulWide(product.getIsSigned(), shape.bits); })
      .Case([](word::Madd52Op product) {
        return ternary([high = product.getHigh()](uint64_t acc, uint64_t a, uint64_t b) {
          return acc + product52(a, b, high);
        });
      })
      .Case([](word::FmaOp) {
        return ternary([](uint64_t a, uint64_t b, uint64_t acc) {
          return bitsOf(std::fma(asDouble(a), asDouble(b), asDouble(acc)));
        });
      })
      .Case([](word::RoundOp) { return roundEach(); })
      .Case([&](word::SubtractOnceOp) { return subtractOnceEach(shape, /*spareLanes=*/true); })
      .Case([&](word::ByteSwapOp) {
        return always([spare = 64 - shape.bits](ArrayRef<In> operands, ArrayRef<Out> results) {
          results[0][0] = llvm::byteswap(operands[0][0]) >> spare;
        });
      })
      .Case([&](word::RegroupOp) { return regroup(shape.bits); })
      .Case([](word::SelectOp) { return Action(select); })
      .Case([](word::ReduceOrOp) {
        return always([](ArrayRef<In> operands, ArrayRef<Out> results) {
          for (uint64_t lane : operands[0])
            results[0][0] |= lane;
        });
      })
      .Default([&](Operation *) { return prepareMove(op, shape.entryWords()); });
}

} // namespace mlir::pmns::interpreter
