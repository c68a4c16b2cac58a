// How the values of each type lie in words, and in memory.
#include "ModArith.h"
#include "pmns/Dialect/Limb/Limb.h"

#include <cstring>

namespace mlir::pmns::interpreter {
using namespace modarith;

static Shape findShape(Type type, unsigned lanes) {
  if (auto secret = dyn_cast<SecretType>(type))
    return {lanes, 1, secret.getWidth()};
  if (auto element = dyn_cast<ElemType>(type))
    return {lanes, element.getDegree(), element.getModulus().length()};
  auto array = dyn_cast<ShapedType>(type);
  Type entry = array ? array.getElementType() : type;
  if (!entry.isIntOrIndexOrFloat())
    return {1, 2, 64};
  return {isa<TensorType>(type) ? lanes : 1, array ? static_cast<unsigned>(array.getNumElements()) : 1,
          entry.isIndex() ? 64 : entry.getIntOrFloatBitWidth(), entry.isF64()};
}

Shape Machine::shapeOf(Type type) const {
  auto [entry, fresh] = shapes.try_emplace(type);
  if (fresh)
    entry->second = findShape(type, lanes);
  return entry->second;
}

const Field &Machine::fieldOf(Type element) const {
  std::shared_ptr<const Field> &field = fields[element];
  if (!field)
    field = std::make_shared<Field>(cast<ElemType>(element));
  return *field;
}

namespace {
/// In memory, a lane is `cells` integers of `bytes` bytes. In words, each of them takes `words`.
struct Cells {
  Cells(Type type, const Shape &shape) : lanes(shape.lanes) {
    if (isa<SecretType>(type)) {
      cells = llvm::divideCeil(shape.bits, kSecretRadix);
    } else if (isa<ElemType>(type)) {
      cells = shape.laneWords();
    } else {
      cells = shape.entries;
      bytes = llvm::divideCeil(shape.bits, 8);
      words = shape.entryWords();
    }
  }
  /// Calls `move` with each cell's offset in memory, and the index of its first word.
  template <typename Move>
  void each(Move move) const {
    for (size_t lane = 0; lane < lanes; ++lane)
      for (size_t k = 0; k < cells; ++k)
        move((k * lanes + lane) * bytes, (lane * cells + k) * words);
  }

  size_t lanes, cells, bytes = 8, words = 1;
};
using Bytes = SmallVector<uint8_t, 1024>;
using Limbs = SmallVector<uint64_t, 128>;
} // namespace

uint64_t Machine::bytesOf(Type type) const {
  Cells layout(type, shapeOf(type));
  if (limb::isPacked(type))
    layout.cells =
        layout.cells <= packedWords ? packedWords : llvm::alignTo(layout.cells, limb::kPackedWords);
  return layout.lanes * layout.cells * layout.bytes;
}

llvm::Error loadLanes(const Machine &machine, Type type, const Shape &shape, Address from, Out value) {
  Cells layout(type, shape);
  Bytes bytes(layout.lanes * layout.cells * layout.bytes);
  if (llvm::Error error = machine.memory.read(from, bytes.data(), bytes.size()))
    return error;
  Limbs limbs(isa<SecretType>(type) ? layout.lanes * layout.cells : 0);
  Out words = limbs.empty() ? value : Out(limbs);
  std::fill(words.begin(), words.end(), 0);
  layout.each([&](size_t byte, size_t word) { std::memcpy(&words[word], &bytes[byte], layout.bytes); });
  if (!limbs.empty())
    return joinSecret(shape, limbs, value);
  if (!isa<ElemType>(type))
    return llvm::Error::success();
  const Field &field = machine.fieldOf(type);
  for (size_t k = 0; k < value.size(); k += field.size)
    if (!field.isReduced(&value[k]))
      return violation("reads bytes that are no element: a coefficient is not below {0}", field.p.str());
  return llvm::Error::success();
}

llvm::Error storeLanes(Machine &machine, Type type, const Shape &shape, Address to, In value) {
  Cells layout(type, shape);
  Limbs limbs(isa<SecretType>(type) ? layout.lanes * layout.cells : 0);
  if (!limbs.empty()) {
    splitSecret(shape, value, limbs);
    value = limbs;
  }
  Bytes bytes(machine.bytesOf(type) / machine.shapeOf(type).lanes * shape.lanes);
  layout.each([&](size_t byte, size_t word) { std::memcpy(&bytes[byte], &value[word], layout.bytes); });
  return machine.memory.write(to, bytes.data(), bytes.size());
}

llvm::Error Machine::load(Type type, Address from, Out value) const {
  return loadLanes(*this, type, shapeOf(type), from, value);
}

llvm::Error Machine::store(Type type, Address to, In value) {
  return storeLanes(*this, type, shapeOf(type), to, value);
}

} // namespace mlir::pmns::interpreter
