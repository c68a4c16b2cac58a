// The ops that move words within an array, or between lanes.
#include "Lowerings.h"

namespace mlir::pmns::to_word {

/// One value for each word, however the array is held.
static Values words(Context &c, Value array) {
  Values registers = c.all(array);
  if (!limb::isPacked(array.getType()))
    return registers;
  return llvm::map_to_vector(llvm::seq(limb::sizeOf(array)), [&](int64_t i) -> Value {
    return c.w.extract(registers[i / c.packedWords], i % c.packedWords);
  });
}

Values lower(Context &c, limb::GatherOp op) {
  if (limb::isPacked(op.getInput().getType()) && limb::isPacked(op.getType())) {
    Values registers;
    for (ArrayRef<int32_t> rest = op.getIndices(); !rest.empty();
         rest = rest.drop_front(rest.take_front(c.packedWords).size())) {
      SmallVector<int32_t> indices(rest.take_front(c.packedWords));
      indices.resize(c.packedWords, -1);
      registers.push_back(c.shuffle(op.getInput(), indices));
    }
    return registers;
  }
  Values input = words(c, op.getInput());
  SmallVector<Type> types = c.convert(op.getType());
  Values result(types.size(), c.w.zero(types.front()));
  for (auto [j, index] : llvm::enumerate(op.getIndices())) {
    if (index < 0)
      continue;
    if (!limb::isPacked(op.getType())) {
      result[j] = input[index];
      continue;
    }
    Value &target = result[j / c.packedWords];
    target =
        c.b.create<word::InsertOp>(target, input[index], c.w.index(static_cast<int64_t>(j) % c.packedWords));
  }
  return result;
}

Values lower(Context &c, modarith::MergeLanesOp op) {
  return c.mergeLanes(
      llvm::map_to_vector(op.getInputs(), [&](Value input) -> Values { return c.all(input); }));
}

Values lower(Context &c, modarith::SpreadLaneOp op) {
  SmallVector<int32_t> mask(c.lanes, static_cast<int32_t>(op.getLane()));
  return llvm::map_to_vector(c.all(op.getInput()),
                             [&](Value word) { return c.lanes == 1 ? word : c.w.shuffle(word, word, mask); });
}

Values lower(Context &c, modarith::ShuffleOp op) {
  if (c.lanes == 1)
    return c.all(op->getOperand(op.getIndices().front()));
  Values words;
  for (auto [lhs, rhs] : llvm::zip(c.all(op.getLhs()), c.all(op.getRhs())))
    words.push_back(c.w.shuffle(lhs, rhs, op.getIndices()));
  return words;
}

static Value laneNumbers(Context &c) {
  if (c.lanes == 1)
    return c.w.index(0);
  return c.w.constant(cast<TypedAttr>(c.b.getI64VectorAttr(llvm::to_vector(llvm::seq<int64_t>(c.lanes)))));
}

Values lower(Context &c, modarith::FromMaskOp op) {
  Value mask = c.w.broadcast(c.laneType(c.b.getI64Type()), c.one(op.getMask()));
  return {c.w.lowBits(c.b.create<arith::ShRUIOp>(mask, laneNumbers(c)), 1)};
}

Values lower(Context &c, modarith::ToMaskOp op) {
  Value bits = c.b.create<arith::ShLIOp>(c.one(op.getBit()), laneNumbers(c));
  return {c.lanes == 1 ? bits : c.b.create<word::ReduceOrOp>(bits)};
}

} // namespace mlir::pmns::to_word
