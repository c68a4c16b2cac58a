// The few operations on registers that differ between instruction sets.
#pragma once

#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Transforms/Rebuilder.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::pmns {

struct Features {
  StringLiteral name;
  /// As LLVM spells them. runtime/cpu.ll must test for all of these.
  StringLiteral features;
  /// 64-bit lanes in the widest register, and how many such registers there are.
  unsigned lanes, registers;
  bool x86, fma, adx, ifma;
};

const Features *findFeatures(StringRef name);

/// Builds LLVM-dialect ops. Where an argument or result says so, a null Value is a zero.
class Machine {
public:
  Machine(ImplicitLocOpBuilder &builder, const Features &target) : target(target), b(builder) {}

  /// Constants, stack slots and tables are placed relative to the function being built.
  void forgetConstants() { constants.clear(); }
  Value constant(TypedAttr value);
  /// In every lane of an integer type.
  Value constant(Type type, int64_t value);
  Value index(int64_t value) { return constant(b.getI64Type(), value); }
  Value orZero(Value value, Type type) { return value ? value : constant(b.getZeroAttr(type)); }
  Value stackSlot(Type type, int64_t count);
  Value table(DenseElementsAttr values);

  static Type withWord(Type type, Type word);
  /// These take null as zero, and integers or doubles.
  Value add(Value lhs, Value rhs);
  Value multiplyAdd(limb::Multiplier multiplier, Value acc, Value lhs, Value rhs);
  /// Left for a positive amount, logically right for a negative one.
  Value shift(Value value, int64_t amount);
  Value shiftSigned(Value value, int64_t right);
  Value lowBits(Value value, unsigned count);
  Value broadcast(Type type, Value word);
  Value bitcast(Value value, Type type);

  /// The same value, about which LLVM now knows nothing. Without this it turns masks into branches.
  Value opaque(Value value);
  /// Each word of `ifSet` where `mask` is all ones, and of `ifClear` where it is zero.
  Values select(Value mask, ValueRange ifSet, ValueRange ifClear);
  /// x86 assembly with `outputs` results of type i64.
  Values assembly(StringRef text, StringRef constraints, unsigned outputs, ValueRange operands);

  Value offset(Value address, Value bytes);
  Value offset(Value address, int64_t bytes) { return bytes ? offset(address, index(bytes)) : address; }
  /// Elements are aligned for a word, no more.
  Value load(Type type, Value address, unsigned alignment = 8);
  /// A load that LLVM keeps in order and never shares, so it becomes a memory operand and takes no register.
  Value reload(Type type, Value address);
  void store(Value value, Value address, unsigned alignment = 8);
  /// Runs `body` for each index in [0, count), on and for the carried values.
  Values loop(Value count, ValueRange initial, function_ref<Values(Value index, ValueRange carried)> body);

  const Features &target;

private:
  Block &entryBlock();
  Value extend32(Value value, bool isSigned);
  Value multiplyAdd52(bool high, Value acc, Value lhs, Value rhs);

  ImplicitLocOpBuilder &b;
  DenseMap<Attribute, Value> constants;
  DenseMap<Attribute, LLVM::GlobalOp> tables;
};

} // namespace mlir::pmns
