// Turns each array into a list of registers. The class is spread over the
// files of this directory, by kind of op.
#pragma once

#include "Machine.h"
#include "pmns/Dialect/ModArith/ModArith.h"

namespace mlir::pmns {

/// A product with more multiply instructions than this becomes a loop.
constexpr int64_t kMaxUnrolledTerms = 400;

class VectorLowering : public Rebuilder {
public:
  VectorLowering(ModuleOp module, const Features &target, unsigned lanes)
      : Rebuilder(module), machine(b, target), lanes(lanes), packedWords(wordsToPack(module)) {}

private:
  // LimbToVector.cpp
  static int64_t wordsToPack(ModuleOp module);
  SmallVector<Type> convert(Type type) override;
  LogicalResult lower(Operation *op) override;
  LogicalResult checkTarget(Operation *op);
  /// The type of one word in all lanes.
  Type laneType(Type word) const;
  Type registerType(Type array) { return convert(array).front(); }
  Values constant(ShapedType array, ArrayRef<Attribute> words);
  Values elementwise(Operation *op, StringRef llvmName);
  /// One value for each word, however the array is held.
  Values words(Value array);
  Values gather(limb::GatherOp op);
  Values mergeLanes(modarith::MergeLanesOp op);
  Values spreadLane(modarith::SpreadLaneOp op);

  // Products.cpp
  /// Whether a product with so many words live at once would spill. It then reads one factor from memory.
  bool isCrowded(int64_t words) const {
    return lanes > 1 && machine.target.x86 && words + 4 > machine.target.registers;
  }
  Values initialSums(Value acc);
  Values sumProducts(Value acc, Value lhs,
                     function_ref<Value(Value sum, Value factor, int64_t i, int64_t r)> term,
                     bool byColumn = false);
  Values factors(Value lhs, Type type);
  Value shuffle(Value packed, ArrayRef<int32_t> indices);
  Values mac(limb::MacOp op);
  Values matvec(limb::MatVecOp op);
  Values matvecFromMemory(limb::MatVecOp op, ArrayRef<Attribute> entries);
  Values sparseMatvec(limb::MatVecOp op, ArrayRef<SmallVector<int32_t>> rowsOfColumn, size_t layers);
  Values multiplyAdd(limb::MulAddOp op);

  // Tiles.cpp
  /// `entry` loads the register of the matrix that starts at a column.
  Values tiledProduct(limb::Multiplier multiplier, Value acc, Value lhs,
                      function_ref<bool(int64_t, int64_t)> hasTerm,
                      function_ref<Value(Value row, int64_t column, Type type)> entry);
  Values tiledMatvec(limb::MatVecOp op, ArrayRef<Attribute> entries);
  FailureOr<Values> tiledMac(limb::MacOp op, ArrayRef<int32_t> pattern);

  // Coefficients.cpp
  Values subtractOnce(limb::SubtractOnceOp op);
  LogicalResult toeplitz(limb::ToeplitzOp op);
  /// Fails, with no message, unless the table is packed, small, and has a power of two of entries.
  FailureOr<Values> lookupByTree(modarith::LookupOp op);

  // Carries.cpp
  Values carry(limb::CarryOp op);
  Values repack(limb::RepackOp op);
  Value redcQuotient(limb::RedcOp op, Value limb);
  Value redcTerm(limb::RedcOp op, Value sum, Value q, int64_t j, Value table = {});
  Value redcCarry(limb::RedcOp op, Value limb, Value q, Value table = {});
  void redcRound(limb::RedcOp op, function_ref<Value(int64_t)> get, function_ref<void(int64_t, Value)> put);
  Values redcByColumn(limb::RedcOp op, int64_t rounds);
  Values redc(limb::RedcOp op);

  // FullWords.cpp
  Values addWords(ValueRange lhs, ValueRange rhs, size_t size, bool subtract = false);
  Values subtractOnce(ValueRange value, ArrayRef<int64_t> modulus);
  Values finishProduct(ValueRange value, ArrayRef<int64_t> modulus);
  Values addMod(limb::AddModOp op);
  Values subMod(limb::SubModOp op);
  Values addRow(ValueRange sum, ValueRange row, Value factor, size_t size);
  Value modulusInMemory(ArrayRef<int64_t> modulus);
  Value quotient(Value word, ArrayRef<int64_t> modulus);
  Values addSparseMultiple(ValueRange sum, const limb::SparseWords &modulus, Value q, size_t size);
  /// Adds the multiple of the modulus that clears the lowest of `size` words, and drops that word.
  Values reduceRow(ValueRange sum, ArrayRef<int64_t> modulus, size_t size);
  Values longMontMul(limb::MontMulOp op);
  Values montMul(limb::MontMulOp op);
  Values square(Value input, Operation *user);
  Values montSquare(limb::MontSquareOp op);

  // Memory.cpp
  /// Fails, with no message, if the op is not about memory or masks.
  FailureOr<Values> lowerMemory(Operation *op);
  int64_t registerBytes(Type array);
  int64_t byteSize(Type type);
  Values load(Type array, Value address);
  void store(Value array, Value address);
  /// Where the array can be read now: where it was loaded from, or else a copy on the stack.
  Value addressOf(Value array, Operation *user);
  Value table(limb::TableOp op);
  Values lookup(modarith::LookupOp op);
  Values read(modarith::ReadOp op);
  void write(modarith::WriteOp op);
  Value laneNumbers();

  Machine machine;
  unsigned lanes;
  /// The words in each register of a packed array.
  int64_t packedWords;
  /// The op being lowered.
  Operation *current = nullptr;
};

} // namespace mlir::pmns
