// The ops that choose by a secret, with no branch and no address that depends on it.
#include "Lowerings.h"

namespace mlir::pmns::to_word {

/// A lookup that reads more registers than this is a loop.
constexpr int64_t kMaxTreeRegisters = 256;

Values lower(Context &c, limb::SubtractOnceOp op) {
  Values result;
  for (auto [lhs, rhs] : llvm::zip(c.all(op.getLhs()), c.all(op.getRhs())))
    result.push_back(c.b.create<word::SubtractOnceOp>(lhs, rhs));
  return result;
}

Values lower(Context &c, modarith::SelectOp op) {
  Value mask = c.w.subtract(c.w.zero(c.laneType(c.b.getI64Type())), c.one(op.getBit()));
  Values ifSet = c.all(op.getIfSet());
  return c.b.create<word::SelectOp>(TypeRange(ifSet), mask, ifSet, c.all(op.getIfClear())).getResults();
}

/// The bytes from one entry to the next.
static int64_t pitch(Context &c, modarith::LookupOp op) {
  return c.byteSize(op.getType()) * static_cast<int64_t>(op.getStride());
}

/// Each bit of the index halves the table, so there is one mask for each bit, not for each entry.
static Values lookUpByTree(Context &c, modarith::LookupOp op) {
  Type array = op.getType();
  int64_t count = op.getCountAttr().getInt(), width = static_cast<int64_t>(c.convert(array).size());
  Type type = c.registerType(array);
  Value index = c.w.broadcast(type, c.one(op.getIndex()));
  auto sign = [&](Value value) { return c.w.opaque(c.w.shiftSigned(value, 63)); };
  Values masks;
  for (int64_t bit = 0; (int64_t{1} << bit) < count; ++bit)
    masks.push_back(sign(c.w.shift(index, 63 - bit)));
  Value inRange = sign(c.w.add(index, c.w.constant(type, -count)));

  std::function<Value(size_t, int64_t)> choose = [&](size_t bits, int64_t start) -> Value {
    if (bits == 0)
      return c.w.load(type, c.w.offset(c.one(op.getBase()), start));
    Value clear = choose(bits - 1, start), set = choose(bits - 1, start + (pitch(c, op) << (bits - 1)));
    Value change = c.w.bitAnd(c.w.bitXor(set, clear), masks[bits - 1]);
    return c.w.bitXor(clear, change);
  };
  Values found;
  for (int64_t r = 0; r < width; ++r)
    found.push_back(c.w.bitAnd(choose(masks.size(), r * c.registerBytes(array)), inRange));
  return found;
}

/// -1 in the lanes where the two are equal, and otherwise 0.
static Value equalityMask(Context &c, Value lhs, Value rhs) {
  Value equal = c.b.create<arith::CmpIOp>(arith::CmpIPredicate::eq, lhs, rhs);
  return c.w.opaque(c.b.create<arith::ExtSIOp>(lhs.getType(), equal));
}

/// A loop that masks every entry, and gives the chosen one's registers of type `bits` at some `offsets`.
/// `index` has that type, or is one word. An iteration takes `group` entries, a power of two. The masks that
/// choose within a group are the same for all groups, so a long table costs two ops for each register in it.
static Values scan(Context &c, modarith::LookupOp op, Value index, Type bits, ArrayRef<int64_t> offsets,
                   int64_t group) {
  Type type = index.getType();
  auto maskFor = [&](Value lhs, Value rhs) {
    Value mask = equalityMask(c, lhs, rhs);
    if (getElementTypeOrSelf(bits).isInteger(128))
      mask = c.b.create<arith::ExtSIOp>(word::withLane(type, c.b.getIntegerType(128)), mask);
    return c.w.broadcast(bits, mask);
  };
  Values within;
  for (int64_t k = 0; k < group && group > 1; ++k)
    within.push_back(maskFor(c.w.lowBits(index, llvm::Log2_64(group)), c.w.constant(type, k)));
  Values start(offsets.size(), c.w.zero(bits));
  start.push_back(c.w.shift(index, -int64_t{llvm::Log2_64(group)})); // It counts down to the chosen group.
  int64_t size = pitch(c, op);
  Value groups = c.w.index(op.getCountAttr().getInt() / group);
  Values found = c.w.loop(groups, start, [&](Value i, ValueRange sums) {
    Value mask = maskFor(sums.back(), c.w.zero(type));
    Value first = c.w.offset(c.one(op.getBase()), c.w.multiply(i, c.w.index(group * size)));
    Values next;
    for (auto [offset, sum] : llvm::zip(offsets, sums)) {
      auto entry = [&, offset = offset](int64_t k) {
        return c.w.load(bits, c.w.offset(first, k * size + offset), c.alignment(op.getType()));
      };
      Value chosen = group == 1 ? entry(0) : c.w.bitAnd(entry(0), within[0]);
      for (int64_t k = 1; k < group; ++k)
        chosen = c.w.bitOr(chosen, c.w.bitAnd(entry(k), within[k]));
      next.push_back(c.w.bitOr(sum, c.w.bitAnd(chosen, mask)));
    }
    next.push_back(c.w.add(sums.back(), c.w.constant(type, -1)));
    return next;
  });
  found.pop_back();
  return found;
}

/// As many scans as it takes for each one's sums and masks to stay in registers.
static Values scanInParts(Context &c, modarith::LookupOp op, Value index, Type bits,
                          ArrayRef<int64_t> offsets) {
  constexpr int64_t kGroup = 8, kMaxGroupedSums = 4, kOtherRegisters = 5;
  int64_t count = op.getCountAttr().getInt();
  bool grouped = isa<VectorType>(index.getType()) && count > kGroup && count % kGroup == 0 &&
                 offsets.size() <= kMaxGroupedSums;
  size_t parts = llvm::divideCeil(offsets.size(), c.target.registers - kOtherRegisters);
  size_t each = llvm::divideCeil(offsets.size(), parts);
  Values found;
  for (size_t done = 0; done < offsets.size(); done += each)
    found.append(scan(c, op, index, bits, offsets.drop_front(done).take_front(each), grouped ? kGroup : 1));
  return found;
}

/// Scans one lane's words in the widest vectors that they fill. The last vector may overlap the one before.
static Values lookUpWords(Context &c, modarith::LookupOp op) {
  int64_t size = limb::sizeOf(op);
  int64_t width = std::min<int64_t>(c.target.lanes, static_cast<int64_t>(llvm::bit_floor<uint64_t>(size)));
  Type bits = VectorType::get({width}, c.b.getI64Type());
  SmallVector<int64_t> offsets;
  for (int64_t k = 0; k < size; k += width)
    offsets.push_back(8 * std::min(k, size - width));
  Values found = scanInParts(c, op, c.w.broadcast(bits, c.one(op.getIndex())), bits, offsets);
  return llvm::map_to_vector(llvm::seq(size), [&](int64_t k) {
    Value word = c.w.extract(found[k / width], k - offsets[k / width] / 8);
    return c.w.bitcast(word, getElementTypeOrSelf(op.getType()));
  });
}

static Values lookUpByScan(Context &c, modarith::LookupOp op) {
  Type array = op.getType(), held = c.registerType(array);
  if (c.target.lanes > 1 && !isa<VectorType>(held) && limb::wordBits(op) == 64 && limb::sizeOf(op) > 1)
    return lookUpWords(c, op);
  Type bits = getElementTypeOrSelf(held).isF64() ? word::withLane(held, c.b.getI64Type()) : held;
  auto offsets = llvm::map_to_vector(llvm::seq(static_cast<int64_t>(c.convert(array).size())),
                                     [&](int64_t k) { return k * c.registerBytes(array); });
  Value index = c.w.resize(c.one(op.getIndex()), std::min(limb::wordBits(op), 64U));
  return llvm::map_to_vector(scanInParts(c, op, index, bits, offsets),
                             [&](Value value) { return c.w.bitcast(value, held); });
}

Values lower(Context &c, modarith::LookupOp op) {
  if (op->hasAttr("modarith.direct"))
    return lookUpDirectly(c, op);
  Type array = op.getType();
  int64_t count = op.getCountAttr().getInt(), width = static_cast<int64_t>(c.convert(array).size());
  bool tree = limb::isPacked(array) && getElementTypeOrSelf(array).isInteger(64) &&
              c.target.lanes == limb::kPackedWords && llvm::isPowerOf2_64(count) &&
              count * width <= kMaxTreeRegisters;
  return tree ? lookUpByTree(c, op) : lookUpByScan(c, op);
}

} // namespace mlir::pmns::to_word
