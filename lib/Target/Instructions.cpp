#include "pmns/Target/Instructions.h"
#include "pmns/Dialect/Word/Word.h"

using namespace mlir;
using namespace mlir::pmns;

Value Instructions::constant(Type type, int64_t value) {
  Value &cached = constants[{type, value}];
  if (!cached) {
    Attribute lanes = getIntegerAttr(getElementTypeOrSelf(type), value);
    if (auto vector = dyn_cast<VectorType>(type))
      lanes = SplatElementsAttr::get(vector, lanes);
    cached = OpBuilder::atBlockBegin(&entry).create<LLVM::ConstantOp>(getLoc(), type, lanes);
  }
  return cached;
}

Value Instructions::add(Value lhs, Value rhs) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  return create<LLVM::AddOp>(lhs, rhs);
}

Value Instructions::lowBits(Value value, unsigned count) {
  return create<LLVM::AndOp>(value, constant(value.getType(), static_cast<int64_t>(llvm::maxUIntN(count))));
}

Value Instructions::broadcast(Type type, Value lane) {
  if (lane.getType() == type)
    return lane;
  Value first = create<LLVM::InsertElementOp>(create<LLVM::PoisonOp>(type), lane, index(0));
  return create<LLVM::ShuffleVectorOp>(first, first, SmallVector<int32_t>(word::lanesOf(type), 0));
}

Value Instructions::bitcast(Type type, Value value) {
  return value.getType() == type ? value : create<LLVM::BitcastOp>(type, value);
}

Value Instructions::offset(Value address, Value bytes) {
  return create<LLVM::GEPOp>(address.getType(), getI8Type(), address, bytes);
}

Values Instructions::loadWords(Value address, size_t count) {
  return llvm::map_to_vector(llvm::seq(static_cast<int64_t>(count)), [&](int64_t j) -> Value {
    return create<LLVM::LoadOp>(getI64Type(), offset(address, index(8 * j)), /*alignment=*/8);
  });
}

void Instructions::storeWords(ValueRange words, Value address) {
  for (auto [j, word] : llvm::enumerate(words))
    create<LLVM::StoreOp>(word, offset(address, index(8 * static_cast<int64_t>(j))), /*alignment=*/8);
}

Value Instructions::scratch(size_t words) {
  Value &cached = scratches[words];
  if (!cached) {
    Value count = index(static_cast<int64_t>(words));
    InsertionGuard guard(*this);
    setInsertionPointAfterValue(count);
    cached = create<LLVM::AllocaOp>(getType<LLVM::LLVMPointerType>(), getI64Type(), count, /*alignment=*/8);
  }
  return cached;
}
