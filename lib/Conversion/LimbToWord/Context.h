// What the lowerings of `limb-to-word` share: how an array lies in registers and in memory.
#pragma once

#include "Words.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Target/Targets.h"

namespace mlir::pmns::to_word {

/// A product with more multiply instructions than this becomes a loop.
constexpr int64_t kMaxUnrolledTerms = 400;

/// Each array becomes a list of registers, which `all` gives.
class Context : public Rebuilder {
public:
  Context(ModuleOp module, const Capabilities &target, unsigned lanes);

  SmallVector<Type> convert(Type type) override;
  /// The type of one word in all lanes.
  Type laneType(Type word) const { return lanes == 1 ? word : VectorType::get({lanes}, word); }
  Type registerType(Type array) { return convert(array).front(); }
  int64_t registerBytes(Type array) const;
  /// What can be assumed of the address of one of its registers.
  unsigned alignment(Type array) const { return std::min<int64_t>(registerBytes(array), 8); }
  /// 1 for what is no array.
  int64_t byteSize(Type type);

  /// The spare words of a packed array are zero.
  Values constant(ShapedType array, ArrayRef<Attribute> words);
  /// One register of words of a packed array, with zero for -1.
  Value shuffle(Value packed, ArrayRef<int32_t> indices);
  /// In lane i, what input i has there. Lanes past the last input take the first.
  Values mergeLanes(ArrayRef<Values> inputs);
  Values load(Type array, Value address);
  void store(Value array, Value address);
  /// Where `user` can read the array: where it was loaded from, or else a copy on the stack.
  Value addressOf(Value array, Operation *user);

  /// acc + lhs * rhs, on registers. A null `acc` is zero.
  Value multiplyAdd(limb::Multiplier multiplier, Value acc, Value lhs, Value rhs);
  /// Whether a product with so many words live at once would spill. It then reads one factor from memory.
  bool isCrowded(int64_t words) const {
    return lanes > 1 && target.has(Capabilities::MemoryOperands) && words + 4 > target.registers;
  }

  /// Whether a pointer leads to a table that only direct lookups read. Its words are not repeated for each
  /// lane.
  bool isNarrow(Value pointer) const { return narrow.contains(pointer); }

  Words w;
  const Capabilities &target;
  const unsigned lanes;
  /// The words in each register of a packed array.
  const int64_t packedWords;
  /// The functions of other modules that have been called.
  SetVector<StringAttr> foreign;
  /// By its low and its high register, an integer of two `i32` in the 64-bit lanes in which it was made.
  DenseMap<std::pair<Value, Value>, Values> joined;

private:
  DenseSet<Value> narrow;
};

} // namespace mlir::pmns::to_word
