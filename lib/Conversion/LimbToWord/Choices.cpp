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
    Value clear = choose(bits - 1, start), set = choose(bits - 1, start + (c.byteSize(array) << (bits - 1)));
    Value change = c.w.bitAnd(c.w.bitXor(set, clear), masks[bits - 1]);
    return c.w.bitXor(clear, change);
  };
  Values found;
  for (int64_t r = 0; r < width; ++r)
    found.push_back(c.w.bitAnd(choose(masks.size(), r * c.registerBytes(array)), inRange));
  return found;
}

/// A loop that masks every entry.
static Values lookUpByScan(Context &c, modarith::LookupOp op) {
  Type array = op.getType();
  // One lane's words are scanned as a single vector, in whatever registers the target has.
  bool merged = c.lanes == 1 && !limb::isPacked(array);
  Type word = getElementTypeOrSelf(array);
  Type held = merged ? VectorType::get({limb::sizeOf(op)}, word) : array;
  Type bits = word::withLane(merged ? held : c.registerType(array), word.isF64() ? c.b.getI64Type() : word);
  Value index = c.one(op.getIndex());
  Values zeros(merged ? 1 : c.convert(array).size(), c.w.zero(bits));
  Values found = c.w.loop(c.w.index(op.getCountAttr().getInt()), zeros, [&](Value i, ValueRange sums) {
    // Both are below 2^32, so their difference less 1 is negative only if they are equal.
    Value difference = c.w.bitXor(index, c.w.broadcast(index.getType(), i));
    Value less = c.w.opaque(c.w.add(difference, c.w.constant(index.getType(), -1)));
    Value mask = c.w.opaque(c.w.shiftSigned(less, 63));
    mask = c.w.broadcast(bits, word.isInteger(128) ? c.b.create<arith::ExtSIOp>(word, mask) : mask);
    Value entry = c.w.offset(c.one(op.getBase()), c.w.multiply(i, c.w.index(c.byteSize(array))));
    Values next;
    for (auto [k, sum] : llvm::enumerate(sums)) {
      Value value = c.w.load(bits, c.w.offset(entry, static_cast<int64_t>(k) * c.registerBytes(array)));
      next.push_back(c.w.bitOr(sum, c.w.bitAnd(value, mask)));
    }
    return next;
  });
  if (!merged)
    return llvm::map_to_vector(found, [&](Value value) { return c.w.bitcast(value, c.registerType(array)); });
  return llvm::map_to_vector(llvm::seq(limb::sizeOf(op)),
                             [&](int64_t k) { return c.w.bitcast(c.w.extract(found.front(), k), word); });
}

Values lower(Context &c, modarith::LookupOp op) {
  Type array = op.getType();
  int64_t count = op.getCountAttr().getInt(), width = static_cast<int64_t>(c.convert(array).size());
  bool tree = limb::isPacked(array) && getElementTypeOrSelf(array).isInteger(64) &&
              c.target.lanes == limb::kPackedWords && llvm::isPowerOf2_64(count) &&
              count * width <= kMaxTreeRegisters;
  return tree ? lookUpByTree(c, op) : lookUpByScan(c, op);
}

} // namespace mlir::pmns::to_word
