// Runs a `limb` op in each lane. The ops that only move words are here too.
#include "Meanings.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {

static Action inEachLane(unsigned lanes, Action action) {
  if (lanes == 1 || !action)
    return action;
  return [lanes, action = std::move(action)](ArrayRef<In> operands,
                                             ArrayRef<Out> results) mutable -> llvm::Error {
    for (unsigned lane = 0; lane < lanes; ++lane) {
      auto part = [&](auto whole) { return whole.slice(whole.size() / lanes * lane, whole.size() / lanes); };
      if (llvm::Error error = action(llvm::map_to_vector(operands, part), llvm::map_to_vector(results, part)))
        return precondition("{0}, in lane {1}", llvm::toString(std::move(error)), lane);
    }
    return llvm::Error::success();
  };
}

static Action onEqualLanes(Shape shape, Action action) {
  return [shape, action = std::move(action)](ArrayRef<In> operands,
                                             ArrayRef<Out> results) mutable -> llvm::Error {
    for (auto [k, word] : llvm::enumerate(operands[0]))
      if (uint64_t first = operands[0][k % shape.entries]; word != first)
        return precondition("needs one value in all lanes, but limb {0} is {1} in lane 0 and {2} in lane {3}",
                            k % shape.entries, first, word, k / shape.entries);
    return action(operands, results);
  };
}

static Action gather(limb::GatherOp op, size_t each) {
  return always([indices = op.getIndices(), each](ArrayRef<In> operands, ArrayRef<Out> results) {
    for (auto [j, index] : llvm::enumerate(indices))
      if (index >= 0)
        llvm::copy(operands[0].slice(index * each, each), &results[0][j * each]);
  });
}

static Action table(limb::TableOp op, Machine &machine) {
  SmallVector<uint64_t> rows = *wordsOf(op.getValues());
  Shape shape = machine.shapeOf(op.getElement());
  uint64_t bytes = machine.bytesOf(op.getElement()), count = rows.size() / shape.laneWords();
  llvm::Expected<Address> start = machine.memory.allocate(Memory::Kind::Table, count * bytes);
  if (!start)
    return failing(start.takeError());
  for (uint64_t i = 0; i < count; ++i) {
    SmallVector<uint64_t> row;
    for (unsigned lane = 0; lane < shape.lanes; ++lane)
      llvm::append_range(row, In(rows).slice(i * shape.laneWords(), shape.laneWords()));
    llvm::cantFail(machine.store(op.getElement(), *start + i * bytes, row));
  }
  machine.memory.seal(*start);
  SmallVector<uint64_t> address(2);
  start->to(address);
  return giving(std::move(address));
}

static Action prepareOneLane(Operation *op, const Machine &machine) {
  if (Action found = prepareProduct(op, machine))
    return found;
  if (Action found = prepareCarries(op))
    return found;
  Shape shape = machine.shapeOf(op->getResult(0));
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](limb::GatherOp typed) { return gather(typed, shape.entryWords()); })
      .Case([&](limb::RoundOp) { return roundEach(); })
      .Case([&](limb::SubtractOnceOp) { return subtractOnceEach(shape); })
      .Default(prepareFullWords);
}

Action prepareLimb(Operation *op, Machine &machine) {
  if (auto typed = dyn_cast<limb::TableOp>(op))
    return table(typed, machine);
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  if (!llvm::all_of(types, limb::isArray))
    return {};
  if (machine.lanes != 1 && llvm::any_of(types, limb::isPacked))
    return failing(precondition("is packed, which takes one lane, not {0}", machine.lanes));
  Action action = inEachLane(machine.lanes, prepareOneLane(op, machine));
  if (auto inverse = dyn_cast<limb::InverseOp>(op); inverse && inverse.getUniform())
    return onEqualLanes(machine.shapeOf(inverse.getInput()), std::move(action));
  return action;
}

} // namespace mlir::pmns::interpreter
