// The ops of `modarith` on memory, for elements, secret integers and arrays of words alike.
#include "ModArith.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
using namespace modarith;
using Bytes = SmallVector<uint8_t, 256>;

// The space is alive for just as long as this call of the function, so a loop finds it again.
Action prepareAlloca(AllocaOp op, uint64_t bytes, Machine &machine) {
  return [&memory = machine.memory, size = llvm::SaturatingMultiply(bytes, op.getCount()),
          space = Address()](ArrayRef<In>, ArrayRef<Out> out) mutable -> llvm::Error {
    if (!memory.holds(space, 0))
      if (llvm::Error error = memory.allocate(Memory::Kind::Stack, size).moveInto(space))
        return error;
    space.to(out[0]);
    return llvm::Error::success();
  };
}

static Action table(TableOp op, Machine &machine) {
  Type type = op.getElement();
  Shape shape = machine.shapeOf(type);
  BigVector values = op.getValues().getValues();
  uint64_t bytes = machine.bytesOf(type);
  llvm::Expected<Address> base = machine.memory.allocate(Memory::Kind::Table, bytes * values.size());
  if (!base)
    return failing(base.takeError());
  SmallVector<uint64_t> words(shape.words());
  for (auto [k, value] : llvm::enumerate(values)) {
    for (size_t lane = 0; lane < shape.lanes; ++lane)
      shape.set(words, lane * shape.entries, value.truncated(shape.bits));
    llvm::cantFail(machine.store(type, *base + k * bytes, words));
  }
  machine.memory.seal(*base);
  return always([address = *base](ArrayRef<In>, ArrayRef<Out> out) { address.to(out[0]); });
}

static Action lookup(LookupOp op, Machine &machine) {
  Type type = op.getType();
  return [&machine, type, shape = machine.shapeOf(type), index = machine.shapeOf(op.getIndex()),
          count = op.getCount(), bytes = machine.bytesOf(type),
          stride = op.getStride()](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    SmallVector<uint64_t, 64> entry(shape.words());
    for (uint64_t k = 0; k < count; ++k) {
      Address address = Address::of(in[0]) + k * stride * bytes;
      bool loaded = false;
      if (!machine.memory.holds(address, bytes))
        if (llvm::Error error = machine.load(type, address, entry))
          return error;
      for (size_t lane = 0; lane < shape.lanes; ++lane) {
        if (in[1][lane * index.laneWords()] != k)
          continue;
        if (!std::exchange(loaded, true))
          if (llvm::Error error = machine.load(type, address, entry))
            return error;
        llvm::copy(laneOf(shape, In(entry), lane), laneOf(shape, out[0], lane).begin());
      }
    }
    return llvm::Error::success();
  };
}

namespace {
/// How one lane of a type lies in memory.
struct Row {
  Row(Type type, const Machine &machine)
      : shape(machine.shapeOf(type)), bytes(machine.bytesOf(type) / shape.lanes) {
    shape.lanes = 1;
  }
  Address at(In base, In index) const { return Address::of(base) + index[0] * bytes; }

  Shape shape;
  uint64_t bytes;
};
} // namespace

static Action loadRows(LoadRowsOp op, Machine &machine) {
  Type type = op.getType();
  size_t count = op.getIndices().size();
  if (count != 1 && count != machine.lanes)
    return wrongIndices(count, machine.lanes);
  return
      [&machine, type, count, row = Row(type, machine)](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
        for (size_t lane = 0; lane < machine.lanes; ++lane)
          if (llvm::Error error = loadLanes(machine, type, row.shape, row.at(in[0], in[1 + lane % count]),
                                            laneOf(row.shape, out[0], lane)))
            return error;
        return llvm::Error::success();
      };
}

static Action storeRows(StoreRowsOp op, Machine &machine) {
  Type type = op.getValue().getType();
  size_t count = op.getIndices().size();
  if (count != 1 && count != machine.lanes)
    return wrongIndices(count, machine.lanes);
  return [&machine, type, count, row = Row(type, machine)](ArrayRef<In> in, ArrayRef<Out>) -> llvm::Error {
    for (size_t lane = 0; lane < count; ++lane)
      if (llvm::Error error = storeLanes(machine, type, row.shape, row.at(in[1], in[2 + lane]),
                                         laneOf(row.shape, in[0], lane)))
        return error;
    return llvm::Error::success();
  };
}

/// Where byte k of a secret integer lies in its lane: eight to a word, or four once it is lowered.
static size_t placeOfByte(size_t k, bool lowered) { return lowered ? k / 4 * 8 + k % 4 : k; }

/// The start of a lane's bytes, given the operands base, stride and last.
static Address itemOf(ArrayRef<In> in, uint64_t lane) {
  return Address::of(in[0]) + std::min(lane, in[2][0]) * in[1][0];
}

static Action read(ReadOp op, Machine &machine) {
  return [&memory = machine.memory, shape = machine.shapeOf(op.getResult()), count = op.getBytes(),
          little = op.getLittle(),
          lowered = !isa<SecretType>(op.getType())](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    Bytes bytes(count);
    for (size_t lane = 0; lane < shape.lanes; ++lane) {
      if (llvm::Error error = memory.read(itemOf(in, lane), bytes.data(), count))
        return error;
      auto *integer = reinterpret_cast<uint8_t *>(laneOf(shape, out[0], lane).data());
      for (size_t k = 0; k < count; ++k)
        integer[placeOfByte(k, lowered)] = bytes[little ? k : count - 1 - k];
    }
    return llvm::Error::success();
  };
}

static Action write(WriteOp op, Machine &machine) {
  Type type = op.getValue().getType();
  return [&memory = machine.memory, shape = machine.shapeOf(type), count = op.getBytes(),
          little = op.getLittle(),
          lowered = !isa<SecretType>(type)](ArrayRef<In> in, ArrayRef<Out>) -> llvm::Error {
    Bytes bytes(count);
    for (size_t lane = 0; lane < shape.lanes && lane <= in[3][0]; ++lane) {
      const auto *integer = reinterpret_cast<const uint8_t *>(laneOf(shape, in[0], lane).data());
      for (size_t k = 0; k < count; ++k)
        bytes[little ? k : count - 1 - k] = integer[placeOfByte(k, lowered)];
      if (llvm::Error error = memory.write(itemOf(in.drop_front(), lane), bytes.data(), count))
        return error;
    }
    return llvm::Error::success();
  };
}

static Action readDigits(ReadDigitsOp op, Machine &machine) {
  return [&memory = machine.memory, &field = machine.fieldOf(fieldOfType(op.getField())),
          shape = machine.shapeOf(op.getResult())](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
    for (size_t lane = 0; lane < shape.lanes; ++lane) {
      BigInt exponent;
      for (uint64_t k = 0; k < in[3][0]; ++k) {
        uint8_t byte = 0;
        if (llvm::Error error = memory.read(itemOf(in, lane) + k, &byte, 1))
          return error;
        exponent = (exponent << 8) + byte;
      }
      shape.set(out[0], lane, leastDigits(exponent, field.p, field.degree).truncated(shape.bits));
    }
    return llvm::Error::success();
  };
}

Action prepareMemoryOp(Operation *op, Machine &machine) {
  return TypeSwitch<Operation *, Action>(op)
      .Case(
          [&](AllocaOp space) { return prepareAlloca(space, machine.bytesOf(space.getElement()), machine); })
      .Case([&](TableOp typed) { return table(typed, machine); })
      .Case([&](PublicEntryOp entry) -> Action {
        return [values = entry.getValues()](ArrayRef<In> in, ArrayRef<Out> out) -> llvm::Error {
          if (in[0][0] >= values.size())
            return precondition("needs an index below {0}, but has {1}", values.size(),
                                static_cast<int64_t>(in[0][0]));
          out[0][0] = int64_t{values[in[0][0]]};
          return llvm::Error::success();
        };
      })
      .Case([&](AdvanceOp advance) {
        return always([bytes = machine.bytesOf(advance.getElement())](ArrayRef<In> in, ArrayRef<Out> out) {
          (Address::of(in[0]) + in[1][0] * bytes).to(out[0]);
        });
      })
      .Case([&](LoadOp load) -> Action {
        return [&machine, type = load.getType()](ArrayRef<In> in, ArrayRef<Out> out) {
          return machine.load(type, Address::of(in[0]), out[0]);
        };
      })
      .Case([&](StoreOp store) -> Action {
        return [&machine, type = store.getValue().getType()](ArrayRef<In> in, ArrayRef<Out>) {
          return machine.store(type, Address::of(in[1]), in[0]);
        };
      })
      .Case([](CarveOp) {
        return always([](ArrayRef<In> in, ArrayRef<Out> out) { (Address::of(in[0]) + in[1][0]).to(out[0]); });
      })
      .Case([&](LoadRowsOp typed) { return loadRows(typed, machine); })
      .Case([&](StoreRowsOp typed) { return storeRows(typed, machine); })
      .Case([&](LoadPublicOp load) -> Action {
        return [&memory = machine.memory, bytes = load.getBytes()](ArrayRef<In> in, ArrayRef<Out> out) {
          return memory.read(Address::of(in[0]), out[0].data(), bytes);
        };
      })
      .Case([&](StorePublicOp store) -> Action {
        return [&memory = machine.memory, bytes = store.getBytes()](ArrayRef<In> in, ArrayRef<Out>) {
          return memory.write(Address::of(in[1]), in[0].data(), bytes);
        };
      })
      .Case([](PrefetchOp) { return always([](ArrayRef<In>, ArrayRef<Out>) {}); })
      .Case([&](LookupOp typed) { return lookup(typed, machine); })
      .Case([&](ReadOp typed) { return read(typed, machine); })
      .Case([&](WriteOp typed) { return write(typed, machine); })
      .Case([&](ReadDigitsOp typed) { return readDigits(typed, machine); })
      .Default([](Operation *) { return Action(); });
}

} // namespace mlir::pmns::interpreter
