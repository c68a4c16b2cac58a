// Short names for building ops on registers.
#pragma once

#include "pmns/Dialect/Word/Word.h"
#include "pmns/Transforms/Rebuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::pmns::to_word {

/// Builds `word` and `arith` ops. Where an argument or result says so, a null Value is a zero.
class Words {
public:
  explicit Words(ImplicitLocOpBuilder &builder) : b(builder) {}

  /// Constants and stack slots lie at the start of the function being built.
  void forgetConstants() {
    constants.clear();
    integers.clear();
  }
  Value constant(TypedAttr value);
  /// In every lane of an integer type.
  Value constant(Type type, int64_t value);
  Value index(int64_t value) { return constant(b.getI64Type(), value); }
  Value zero(Type type) { return constant(b.getZeroAttr(type)); }
  Value orZero(Value value, Type type) { return value ? value : zero(type); }

  /// Takes null as zero, and integers or doubles.
  Value add(Value lhs, Value rhs);
  Value subtract(Value lhs, Value rhs) { return b.create<arith::SubIOp>(lhs, rhs); }
  Value multiply(Value lhs, Value rhs) { return b.create<arith::MulIOp>(lhs, rhs); }
  Value bitAnd(Value lhs, Value rhs) { return b.create<arith::AndIOp>(lhs, rhs); }
  Value bitOr(Value lhs, Value rhs) { return b.create<arith::OrIOp>(lhs, rhs); }
  Value bitXor(Value lhs, Value rhs) { return b.create<arith::XOrIOp>(lhs, rhs); }
  /// Left for a positive amount, logically right for a negative one.
  Value shift(Value value, int64_t amount);
  Value shiftSigned(Value value, int64_t right);
  Value lowBits(Value value, unsigned count);
  /// Cuts each lane to `bits`, or extends it with zeros.
  Value resize(Value value, unsigned bits);
  Value opaque(Value value) { return b.create<word::OpaqueOp>(value); }

  /// These two do nothing to a value that has the type.
  Value broadcast(Type type, Value lane);
  Value bitcast(Value value, Type type);
  Value extract(Value vector, int64_t lane) { return b.create<word::ExtractOp>(vector, index(lane)); }
  Value shuffle(Value lhs, Value rhs, ArrayRef<int32_t> indices) {
    return b.create<word::ShuffleOp>(lhs, rhs, indices);
  }

  Value stackSlot(Type type, int64_t count);
  Value table(DenseElementsAttr values) { return b.create<word::TableOp>(values); }
  Value table(Type word, ArrayRef<Attribute> values);
  Value offset(Value address, Value bytes) { return b.create<word::OffsetOp>(address, bytes); }
  Value offset(Value address, int64_t bytes) { return bytes ? offset(address, index(bytes)) : address; }
  /// Elements are aligned for a word, no more.
  Value load(Type type, Value address, unsigned alignment = 8) {
    return b.create<word::LoadOp>(type, address, alignment);
  }
  /// A load that becomes a memory operand, and so takes no register.
  Value reload(Type type, Value address) { return b.create<word::LoadOp>(type, address, 8, /*again=*/true); }
  void store(Value value, Value address, unsigned alignment = 8) {
    b.create<word::StoreOp>(value, address, alignment);
  }

  /// Runs `body` for each index in [0, count), on and for the carried values.
  Values loop(Value count, ValueRange initial, function_ref<Values(Value index, ValueRange carried)> body);

private:
  ImplicitLocOpBuilder &b;
  DenseMap<Attribute, Value> constants;
  /// Some of the same, found without making an attribute, which is slow.
  DenseMap<std::pair<Type, int64_t>, Value> integers;
};

} // namespace mlir::pmns::to_word
