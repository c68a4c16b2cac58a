// Takes values between words and the data that users see.
#include "Session.h"

#include "Faults.h"
#include "Field.h"
#include "Words.h"
#include "pmns/Conversion/LimbLowering.h"
#include "pmns/Conversion/Passes.h"
#include "pmns/Dialect/Word/Word.h"

namespace mlir::pmns::interpreter {
using namespace modarith;
using Scratch = SmallVector<uint64_t, 64>;

bool isAddress(Type type) { return isa<PtrType, word::PtrType>(type); }

Session::Session(ModuleOp module, Settings chosen)
    : settings(std::move(chosen)), lowering(std::make_unique<LimbLowering>(module, settings.packed)) {
  machine.lanes = settings.lanes;
  machine.packedWords = wordsToPack(module);
}

Session::~Session() = default;

const Encoding *Session::encodingOf(Type type) {
  if (!isa<EncodedType>(type))
    return nullptr;
  std::unique_ptr<Encoding> &found = encodings[type];
  if (!found)
    found = std::make_unique<Encoding>(type, lowering->convert(type), settings.packed, machine);
  return found.get();
}

bool Session::canHold(Type type) {
  constexpr int64_t kMaxEntries = 1 << 16, kMaxBits = 1 << 24;
  if (isa<ElemType, SecretType, EncodedType>(type) || isAddress(type))
    return true;
  int64_t entries = 1;
  if (isa<RankedTensorType, VectorType>(type)) {
    auto array = cast<ShapedType>(type);
    entries = array.getRank() == 1 ? array.getDimSize(0) : 0;
    type = array.getElementType();
  }
  int64_t bits = type.isIndex() || type.isF64() ? 64 : type.isInteger() ? type.getIntOrFloatBitWidth() : 0;
  return entries > 0 && entries <= kMaxEntries && bits > 0 && entries * bits <= kMaxBits;
}

size_t Session::wordsOf(Type type) {
  const Encoding *encoding = encodingOf(type);
  return encoding ? encoding->size() : machine.shapeOf(type).words();
}

uint64_t Session::bytesOf(Type type) {
  const Encoding *encoding = encodingOf(type);
  return encoding ? encoding->arrays.size() * machine.bytesOf(encoding->arrays.front())
                  : machine.bytesOf(type);
}

static bool isList(Type type, const Shape &shape) { return isa<ShapedType>(type) || shape.entries > 1; }

static Datum entryOf(const Shape &shape, In value, size_t entry, bool isSigned) {
  APInt bits = shape.get(value, entry);
  return shape.doubles ? Datum::ofReal(bits.bitsToDouble())
                       : Datum(isSigned ? BigInt(bits) : toUnsigned(bits));
}

static Datum wordsIn(const Encoding &encoding, In value) {
  Data lanes;
  for (size_t lane = 0; lane < encoding.plain.lanes; ++lane) {
    Data words;
    for (auto [k, shape] : llvm::enumerate(encoding.shapes))
      for (size_t i = 0; i < shape.entries; ++i)
        words.push_back(
            entryOf(shape, encoding.array(value, k), lane * shape.entries + i, /*isSigned=*/true));
    lanes.emplace_back(Datum::Words, std::move(words));
  }
  return Datum::ofLanes(std::move(lanes));
}

Datum Session::read(Type type, In value, bool exact) {
  if (isAddress(type))
    return {};
  if (const Encoding *encoding = encodingOf(type))
    return exact || !Encoding::isKnown(value) ? wordsIn(*encoding, value)
                                              : read(encoding->field, encoding->meaning(value));
  Shape shape = machine.shapeOf(type);
  bool isSigned = !isa<ElemType, SecretType>(type) && shape.bits > 1;
  Data lanes;
  for (size_t lane = 0; lane < shape.lanes; ++lane) {
    Data entries;
    for (size_t i = 0; i < shape.entries; ++i)
      entries.push_back(entryOf(shape, value, lane * shape.entries + i, isSigned));
    lanes.push_back(isList(type, shape) ? Datum(Datum::List, std::move(entries))
                                        : std::move(entries.front()));
  }
  return Datum::ofLanes(std::move(lanes));
}

/// A builtin integer may be given with or without a sign.
static llvm::Error setEntry(Type type, const Shape &shape, const Datum &datum, size_t entry, Out value) {
  if (datum.kind != Datum::Integer && (datum.kind != Datum::Real || !shape.doubles))
    return violation("has {0} where {1} belongs", textOf(datum), shape.doubles ? "a number" : "an integer");
  if (shape.doubles) {
    value[entry] = bitsOf(datum.kind == Datum::Real ? datum.real : nearestDouble(datum.integer));
    return llvm::Error::success();
  }
  auto element = dyn_cast<ElemType>(type);
  BigInt low = isa<ElemType, SecretType>(type) ? 0 : -BigInt::power2(shape.bits - 1);
  BigInt end = element ? element.getModulus() : BigInt::power2(shape.bits);
  if (datum.integer < low || datum.integer >= end)
    return violation("has {0}, which is outside [{1}, {2})", datum.integer, low, end);
  shape.set(value, entry, datum.integer.truncated(shape.bits));
  return llvm::Error::success();
}

llvm::Error Session::writeLane(Type type, const Datum &datum, size_t lane, Out value) {
  Shape shape = machine.shapeOf(type);
  if (!isList(type, shape))
    return setEntry(type, shape, datum, lane, value);
  if (datum.kind != Datum::List || datum.items.size() != shape.entries)
    return violation("must be a list of {0} numbers, but is {1}", shape.entries, textOf(datum));
  for (auto [i, item] : llvm::enumerate(datum.items))
    if (llvm::Error error = setEntry(type, shape, item, lane * shape.entries + i, value))
      return error;
  return llvm::Error::success();
}

static llvm::Error writeWords(const Encoding &encoding, ArrayRef<Datum> words, size_t lane, Out value) {
  if (words.size() != encoding.length)
    return violation("must have {0} words, but has {1}", encoding.length, words.size());
  for (auto [k, shape] : llvm::enumerate(encoding.shapes))
    for (size_t i = 0; i < shape.entries; ++i, words = words.drop_front())
      if (llvm::Error error = setEntry(encoding.arrays[k], shape, words.front(), lane * shape.entries + i,
                                       encoding.array(value, k)))
        return error;
  return llvm::Error::success();
}

llvm::Error Session::writeEncoded(Type type, const Datum &datum, const MaybeBound &bound, Out value) {
  const Encoding &encoding = *encodingOf(type);
  for (size_t lane = 0; lane < machine.lanes; ++lane) {
    const Datum &given = datum.lane(lane);
    if (given.kind == Datum::Words) {
      if (llvm::Error error = writeWords(encoding, given.items, lane, value))
        return error;
      continue;
    }
    if (cast<EncodedType>(type).isWide())
      return violation("is wide, so it must be given as words[...]");
    if (llvm::Error error = writeLane(encoding.field, given, lane, encoding.meaning(value)))
      return error;
    BigVector coefficients;
    for (const Datum &item : given.kind == Datum::List ? ArrayRef(given.items) : ArrayRef(given))
      coefficients.push_back(item.integer);
    encoding.setForm(value, lane, encoding.forms->encode(coefficients));
  }
  value.back() = 0;
  Tally uncounted; // The tally is of what ops give.
  return encoding.check(value, orNull(bound), uncounted);
}

llvm::Error Session::write(Type type, const Datum &datum, const MaybeBound &bound, Out value) {
  bool encoded = isa<EncodedType>(type);
  unsigned lanes = encoded ? machine.lanes : machine.shapeOf(type).lanes;
  if (datum.kind == Datum::Lanes && datum.items.size() != lanes)
    return violation("has {0} lanes, but must have {1}", datum.items.size(), lanes);
  if (encoded)
    return writeEncoded(type, datum, bound, value);
  for (size_t lane = 0; lane < lanes; ++lane)
    if (llvm::Error error = writeLane(type, datum.lane(lane), lane, value))
      return error;
  return llvm::Error::success();
}

/// Calls `move` with the type, the address and the words of each array of a value, or of a plain value.
template <typename Move>
static llvm::Error eachPart(Session &session, Type type, Address address, Out value, Move move) {
  const Encoding *encoding = session.encodingOf(type);
  if (!encoding)
    return move(type, address, value);
  for (auto [k, array] : llvm::enumerate(encoding->arrays))
    if (llvm::Error error =
            move(array, address + k * session.machine.bytesOf(array), encoding->array(value, k)))
      return error;
  return llvm::Error::success();
}

llvm::Expected<Address> Session::writeBuffer(Type content, const Datum &buffer, const MaybeBound &bound) {
  if (buffer.kind != Datum::Buffer)
    return violation("is an address, so it must be a buffer such as &[1, 2], but is {0}", textOf(buffer));
  if (!content)
    return machine.memory.allocate(Memory::Kind::Caller, 0);
  uint64_t bytes = bytesOf(content), stride = buffer.stride ? buffer.stride : bytes;
  if (stride < bytes)
    return violation("has a stride of {0} bytes, but a value takes {1}", stride, bytes);
  llvm::Expected<Address> start = machine.memory.allocate(
      Memory::Kind::Caller, llvm::SaturatingMultiply<uint64_t>(stride, buffer.items.size()), kRegisterBytes);
  if (!start)
    return start;
  Scratch value(wordsOf(content));
  for (auto [k, item] : llvm::enumerate(buffer.items)) {
    if (item.kind == Datum::Blank)
      continue;
    if (llvm::Error error = write(content, item, bound, value))
      return error;
    llvm::cantFail(eachPart(*this, content, *start + k * stride, value,
                            [&](Type type, Address to, In words) { return machine.store(type, to, words); }));
  }
  return start;
}

llvm::Expected<Datum> Session::readBuffer(Type content, const Datum &buffer, const MaybeBound &bound,
                                          Address start) {
  if (!content)
    return buffer;
  uint64_t bytes = bytesOf(content), stride = buffer.stride ? buffer.stride : bytes;
  const Encoding *encoding = encodingOf(content);
  Data items(buffer.items.size());
  Tally uncounted;
  for (auto [k, item] : llvm::enumerate(items)) {
    if (!machine.memory.holds(start + k * stride, bytes))
      continue;
    Scratch value(wordsOf(content));
    if (llvm::Error error =
            eachPart(*this, content, start + k * stride, value,
                     [&](Type type, Address from, Out words) { return machine.load(type, from, words); }))
      return error;
    if (llvm::Error error =
            encoding ? encoding->check(value, orNull(bound), uncounted) : llvm::Error::success())
      return error;
    item = content.isInteger(8) ? Datum(static_cast<int64_t>(value[0])) : read(content, value);
  }
  return Datum(Datum::Buffer, std::move(items));
}

} // namespace mlir::pmns::interpreter
