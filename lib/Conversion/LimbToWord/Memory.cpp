// Arrays in memory, and byte strings.
#include "Lowerings.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::pmns::to_word {

constexpr int64_t kSecretRadix = modarith::kSecretRadix, kSecretBytes = kSecretRadix / 8;

// Laid out as a store would leave it, unless it is narrow.
Values lower(Context &c, limb::TableOp op) {
  auto array = cast<ShapedType>(op.getElement());
  bool packed = limb::isPacked(array);
  SmallVector<Attribute> words;
  for (auto [k, word] : llvm::enumerate(op.getValues().getValues<Attribute>())) {
    words.append(packed || c.isNarrow(op) ? 1 : c.lanes, word);
    if (packed && (k + 1) % array.getNumElements() == 0)
      words.resize(llvm::alignTo(words.size(), c.packedWords), c.b.getZeroAttr(array.getElementType()));
  }
  return {c.w.table(array.getElementType(), words)};
}

Values lower(Context &c, modarith::AllocaOp op) {
  SmallVector<Type> types = c.convert(op.getElement());
  return {c.w.stackSlot(types[0], op.getCountAttr().getInt() * static_cast<int64_t>(types.size()))};
}

Values lower(Context &c, modarith::PublicEntryOp op) {
  Value values = c.w.table(c.b.getI32TensorAttr(op.getValues()));
  Value entry = c.w.load(c.b.getI32Type(), c.w.offset(values, c.w.shift(c.one(op.getIndex()), 2)), 4);
  return {c.b.create<arith::ExtSIOp>(c.b.getI64Type(), entry)};
}

static int64_t sizeAt(Context &c, Value pointer, Type type) {
  return c.byteSize(type) / (c.isNarrow(pointer) ? c.lanes : 1);
}

Values lower(Context &c, modarith::AdvanceOp op) {
  Value bytes = c.w.multiply(c.one(op.getCount()), c.w.index(sizeAt(c, op.getBase(), op.getElement())));
  return {c.w.offset(c.one(op.getBase()), bytes)};
}

Values lower(Context &c, modarith::LoadOp op) { return c.load(op.getType(), c.one(op.getAddress())); }

/// An entry of a narrow table, in every lane.
static Values loadNarrow(Context &c, Type array, Value address) {
  Type held = getElementTypeOrSelf(array);
  return llvm::map_to_vector(llvm::seq(cast<ShapedType>(array).getNumElements()), [&](int64_t k) {
    Value place = c.w.offset(address, k * c.registerBytes(array) / c.lanes);
    unsigned alignment = std::min(held.getIntOrFloatBitWidth() / 8, 8U);
    return c.w.broadcast(c.registerType(array), c.w.load(held, place, alignment));
  });
}

Values lookUpDirectly(Context &c, modarith::LookupOp op) {
  Value index = c.one(op.getIndex());
  int64_t count = op.getCountAttr().getInt();
  int64_t pitch = sizeAt(c, op.getBase(), op.getType()) * static_cast<int64_t>(op.getStride());
  Value inRange = c.w.shiftSigned(c.w.add(index, c.w.constant(index.getType(), -count)), 63);
  index = c.w.bitAnd(index, inRange);
  Values found = c.mergeLanes(llvm::map_to_vector(llvm::seq<int64_t>(c.lanes), [&](int64_t lane) {
    Value own = c.lanes == 1 ? index : c.w.extract(index, lane);
    Value entry = c.w.offset(c.one(op.getBase()), c.w.multiply(own, c.w.index(pitch)));
    return c.isNarrow(op.getBase()) ? loadNarrow(c, op.getType(), entry) : c.load(op.getType(), entry);
  }));
  Values zeros(found.size(), c.w.zero(found.front().getType()));
  return c.b.create<word::SelectOp>(TypeRange(found), inRange, found, zeros).getResults();
}

Values lower(Context &c, modarith::StoreOp op) {
  c.store(op.getValue(), c.one(op.getAddress()));
  return {};
}

Values lower(Context &c, modarith::LoadPublicOp op) {
  return {c.w.resize(c.w.load(c.b.getIntegerType(8 * op.getBytes()), c.one(op.getAddress()), 1), 64)};
}

Values lower(Context &c, modarith::StorePublicOp op) {
  c.w.store(c.w.resize(c.one(op.getValue()), 8 * op.getBytes()), c.one(op.getAddress()), 1);
  return {};
}

Values lower(Context &c, modarith::ForeignCallOp op) {
  Values operands = llvm::map_to_vector(op->getOperands(), [&](Value each) { return c.one(each); });
  c.b.create<func::CallOp>(op.getCallee(), TypeRange(), operands);
  c.foreign.insert(op.getCalleeAttr());
  return {};
}

namespace {
/// A whole word of a secret integer, or one byte of its last, partial word.
struct Piece {
  int64_t word, shift, position, bytes;
};
} // namespace

static SmallVector<Piece> piecesOf(int64_t length, bool little) {
  SmallVector<Piece> pieces;
  for (int64_t done = 0; done < length; done += pieces.back().bytes) {
    int64_t bytes = length - done >= kSecretBytes ? kSecretBytes : 1;
    pieces.push_back(
        {done / kSecretBytes, 8 * (done % kSecretBytes), little ? done : length - done - bytes, bytes});
  }
  return pieces;
}

namespace {
/// The strings of a read or a write, if every lane has one and they are little-endian words of 64 bits, or
/// one of 32. Those are transposed in registers.
class WholeWords {
public:
  template <typename Access>
  static std::optional<WholeWords> of(Context &c, Access op) {
    std::optional<int64_t> last = getConstantIntValue(op.getLast()),
                           stride = getConstantIntValue(op.getStride());
    int64_t bytes = op.getBytes() == kSecretBytes ? kSecretBytes : 2 * kSecretBytes;
    if (!op.getLittle() || op.getBytes() % bytes || !stride || last != c.lanes - 1)
      return std::nullopt;
    return WholeWords(c, c.one(op.getBase()), *stride, bytes);
  }

  /// Word k of each lane's string.
  Value load(int64_t k) {
    Type word = c.b.getIntegerType(8 * bytes), type = c.laneType(word);
    if (isOneRegister())
      return c.w.resize(c.w.load(type, address(0, k), 1), 64);
    Value result = c.w.zero(type);
    for (int64_t lane = 0; lane < c.lanes; ++lane)
      result = c.b.create<word::InsertOp>(result, c.w.load(word, address(lane, k), 1), c.w.index(lane));
    return c.w.resize(result, 64);
  }

  /// Lane by lane, so that a later string replaces one that it overlaps.
  void store(Values words) {
    for (Value &word : words)
      word = c.w.resize(word, 8 * bytes);
    if (isOneRegister() && words.size() == 1)
      return c.w.store(words.front(), base, 1);
    for (int64_t lane = 0; lane < c.lanes; ++lane)
      for (auto [k, word] : llvm::enumerate(words))
        c.w.store(c.lanes == 1 ? word : c.w.extract(word, lane), address(lane, static_cast<int64_t>(k)), 1);
  }

private:
  WholeWords(Context &c, Value base, int64_t stride, int64_t bytes)
      : c(c), base(base), stride(stride), bytes(bytes) {}

  bool isOneRegister() const { return c.lanes == 1 || stride == bytes; }
  Value address(int64_t lane, int64_t k) { return c.w.offset(base, lane * stride + k * bytes); }

  Context &c;
  Value base;
  int64_t stride, bytes;
};
} // namespace

static Values readString(Context &c, modarith::ReadOp op, Value source) {
  Values words(limb::sizeOf(op));
  for (Piece piece : piecesOf(op.getBytesAttr().getInt(), op.getLittle())) {
    Value part = c.w.load(c.b.getIntegerType(8 * piece.bytes), c.w.offset(source, piece.position), 1);
    if (piece.bytes > 1 && !op.getLittle())
      part = c.b.create<word::ByteSwapOp>(part);
    part = c.w.shift(c.w.resize(part, 64), piece.shift);
    words[piece.word] = c.w.add(words[piece.word], part);
  }
  return words;
}

static void writeString(Context &c, modarith::WriteOp op, Value target, function_ref<Value(int64_t)> word) {
  for (Piece piece : piecesOf(op.getBytesAttr().getInt(), op.getLittle())) {
    Value part = c.w.resize(c.w.shift(word(piece.word), -piece.shift), 8 * piece.bytes);
    if (piece.bytes > 1 && !op.getLittle())
      part = c.b.create<word::ByteSwapOp>(part);
    c.w.store(part, c.w.offset(target, piece.position), 1);
  }
}

// Other reads and writes of several lanes go through the stack a lane at a time, which keeps the code short.
Values lower(Context &c, modarith::ReadOp op) {
  if (std::optional<WholeWords> strings = WholeWords::of(c, op)) {
    if (limb::sizeOf(op) == 1)
      return {strings->load(0)};
    Values halves;
    for (int64_t k = 0; k < limb::sizeOf(op) / 2; ++k) {
      Value word = strings->load(k);
      halves.append({c.w.lowBits(word, kSecretRadix), c.w.shift(word, -kSecretRadix)});
    }
    return halves;
  }
  if (c.lanes == 1)
    return readString(c, op, c.one(op.getBase()));
  Value slot = c.w.stackSlot(c.registerType(op.getType()), limb::sizeOf(op));
  c.w.loop(c.w.index(c.lanes), {}, [&](Value lane, ValueRange) {
    Value item = c.b.create<arith::MinUIOp>(lane, c.one(op.getLast()));
    Values words =
        readString(c, op, c.w.offset(c.one(op.getBase()), c.w.multiply(item, c.one(op.getStride()))));
    Value column = c.w.offset(slot, c.w.shift(lane, 3));
    for (auto [k, word] : llvm::enumerate(words))
      c.w.store(word, c.w.offset(column, static_cast<int64_t>(k) * 8 * c.lanes));
    return Values();
  });
  return c.load(op.getType(), slot);
}

Values lower(Context &c, modarith::WriteOp op) {
  if (std::optional<WholeWords> strings = WholeWords::of(c, op)) {
    Values halves = c.all(op.getValue()), words;
    for (size_t k = 0; k < halves.size(); k += 2)
      words.push_back(halves.size() == 1 ? halves[k]
                                         : c.w.bitOr(halves[k], c.w.shift(halves[k + 1], kSecretRadix)));
    strings->store(words);
    return {};
  }
  if (c.lanes == 1) {
    Values words = c.all(op.getValue());
    writeString(c, op, c.one(op.getBase()), [&](int64_t k) { return words[k]; });
    return {};
  }
  Value slot = c.addressOf(op.getValue(), op);
  Value last = c.b.create<arith::MinUIOp>(c.w.index(c.lanes - 1), c.one(op.getLast()));
  c.w.loop(c.w.add(last, c.w.index(1)), {}, [&](Value lane, ValueRange) {
    Value target = c.w.offset(c.one(op.getBase()), c.w.multiply(lane, c.one(op.getStride())));
    Value column = c.w.offset(slot, c.w.shift(lane, 3));
    writeString(c, op, target,
                [&](int64_t k) { return c.w.load(c.b.getI64Type(), c.w.offset(column, k * 8 * c.lanes)); });
    return Values();
  });
  return {};
}

} // namespace mlir::pmns::to_word
