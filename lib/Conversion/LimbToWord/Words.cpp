#include "Words.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::pmns::to_word {

Value Words::constant(TypedAttr value) {
  Value &cached = constants[value];
  if (!cached) {
    Block &entry = b.getInsertionBlock()->getParent()->getParentOfType<func::FuncOp>().front();
    cached = OpBuilder::atBlockBegin(&entry).create<arith::ConstantOp>(b.getLoc(), value.getType(), value);
  }
  return cached;
}

Value Words::constant(Type type, int64_t value) {
  Value &cached = integers[{type, value}];
  if (!cached) {
    TypedAttr lane = b.getIntegerAttr(getElementTypeOrSelf(type), value);
    auto vector = dyn_cast<VectorType>(type);
    cached = constant(vector ? cast<TypedAttr>(SplatElementsAttr::get(vector, lane)) : lane);
  }
  return cached;
}

Value Words::add(Value lhs, Value rhs) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  if (getElementTypeOrSelf(lhs).isF64())
    return b.create<arith::AddFOp>(lhs, rhs);
  return b.create<arith::AddIOp>(lhs, rhs);
}

Value Words::shift(Value value, int64_t amount) {
  if (amount == 0)
    return value;
  Value count = constant(value.getType(), std::abs(amount));
  if (amount > 0)
    return b.create<arith::ShLIOp>(value, count);
  return b.create<arith::ShRUIOp>(value, count);
}

Value Words::shiftSigned(Value value, int64_t right) {
  return b.create<arith::ShRSIOp>(value, constant(value.getType(), right));
}

Value Words::lowBits(Value value, unsigned count) {
  unsigned width = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  if (count >= width)
    return value;
  if (count == 64)
    return resize(resize(value, 64), width);
  return bitAnd(value, constant(value.getType(), static_cast<int64_t>(llvm::maxUIntN(count))));
}

Value Words::resize(Value value, unsigned bits) {
  Type type = word::withLane(value.getType(), b.getIntegerType(bits));
  if (type == value.getType())
    return value;
  if (bits < getElementTypeOrSelf(value).getIntOrFloatBitWidth())
    return b.create<arith::TruncIOp>(type, value);
  return b.create<arith::ExtUIOp>(type, value);
}

Value Words::broadcast(Type type, Value lane) {
  return lane.getType() == type ? lane : b.create<word::BroadcastOp>(type, lane);
}

Value Words::bitcast(Value value, Type type) {
  return value.getType() == type ? value : b.create<arith::BitcastOp>(type, value);
}

Value Words::stackSlot(Type type, int64_t count) {
  Value size = index(count);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointAfterValue(size);
  return b.create<word::SlotOp>(type, size);
}

Value Words::table(Type word, ArrayRef<Attribute> values) {
  return table(
      DenseElementsAttr::get(RankedTensorType::get({static_cast<int64_t>(values.size())}, word), values));
}

Values Words::loop(Value count, ValueRange initial, function_ref<Values(Value, ValueRange)> body) {
  Value first = index(0), step = index(1);
  // The body needs its function, so it is filled in once the loop is in place.
  auto op =
      b.create<scf::ForOp>(first, count, step, initial, [](OpBuilder &, Location, Value, ValueRange) {});
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(op.getBody());
  b.create<scf::YieldOp>(body(op.getInductionVar(), op.getRegionIterArgs()));
  return op.getResults();
}

} // namespace mlir::pmns::to_word
