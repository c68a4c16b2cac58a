// The `word` ops on addresses. A register that does not fill whole bytes in each lane cannot be in memory.
#include "Meanings.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
namespace {

llvm::Error load(const Memory &memory, Shape shape, Address from, unsigned alignment, Out value) {
  if (shape.bits % 64 == 0)
    return memory.read(from, value.data(), 8 * value.size(), alignment);
  for (size_t k = 0, bytes = shape.bits / 8; k < shape.entries; ++k)
    if (llvm::Error error =
            memory.read(from + k * bytes, &value[k * shape.entryWords()], bytes, k ? 1 : alignment))
      return error;
  return llvm::Error::success();
}

llvm::Error store(Memory &memory, Shape shape, Address to, unsigned alignment, In value) {
  if (shape.bits % 64 == 0)
    return memory.write(to, value.data(), 8 * value.size(), alignment);
  for (size_t k = 0, bytes = shape.bits / 8; k < shape.entries; ++k)
    if (llvm::Error error =
            memory.write(to + k * bytes, &value[k * shape.entryWords()], bytes, k ? 1 : alignment))
      return error;
  return llvm::Error::success();
}

uint64_t bytesOf(Shape shape) { return uint64_t{shape.entries} * (shape.bits / 8); }

Action slot(Memory &memory, Shape shape) {
  return [&memory, shape](ArrayRef<In> operands, ArrayRef<Out> results) {
    uint64_t bytes = llvm::SaturatingMultiply(operands[0][0], bytesOf(shape));
    llvm::Expected<Address> start =
        memory.allocate(Memory::Kind::Stack, bytes, 8 * std::min(shape.entries, 8U));
    if (start)
      start->to(results[0]);
    return start.takeError();
  };
}

Action table(Memory &memory, Shape shape, In words) {
  llvm::Expected<Address> start = memory.allocate(Memory::Kind::Table, bytesOf(shape));
  if (!start)
    return failing(start.takeError());
  llvm::cantFail(store(memory, shape, *start, 8, words));
  memory.seal(*start);
  SmallVector<uint64_t> address(2);
  start->to(address);
  return giving(std::move(address));
}

} // namespace

Action prepareAccess(Operation *op, Machine &machine) {
  Memory &memory = machine.memory;
  auto inBytes = [&](Type type, function_ref<Action(Shape)> make) {
    Shape shape = machine.shapeOf(type);
    return shape.bits % 8 ? Action() : make(shape);
  };
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](word::SlotOp typed) {
        return inBytes(typed.getElement(), [&](Shape shape) { return slot(memory, shape); });
      })
      .Case([&](word::TableOp typed) {
        Shape shape = machine.shapeOf(typed.getValues().getElementType());
        shape.entries = typed.getValues().size();
        return table(memory, shape, *wordsOf(typed.getValues()));
      })
      .Case([](word::OffsetOp) {
        return always([](ArrayRef<In> operands, ArrayRef<Out> results) {
          (Address::of(operands[0]) + operands[1][0]).to(results[0]);
        });
      })
      .Case([](word::PrefetchOp) { return always([](ArrayRef<In>, ArrayRef<Out>) {}); })
      .Case([&](word::LoadOp typed) {
        return inBytes(typed.getType(), [&](Shape shape) -> Action {
          return [&memory, shape, alignment = typed.getAlignment()](ArrayRef<In> in, ArrayRef<Out> out) {
            return load(memory, shape, Address::of(in[0]), alignment, out[0]);
          };
        });
      })
      .Case([&](word::StoreOp typed) {
        return inBytes(typed.getValue().getType(), [&](Shape shape) -> Action {
          return [&memory, shape, alignment = typed.getAlignment()](ArrayRef<In> in, ArrayRef<Out>) {
            return store(memory, shape, Address::of(in[1]), alignment, in[0]);
          };
        });
      })
      .Default([](Operation *) { return Action(); });
}

} // namespace mlir::pmns::interpreter
