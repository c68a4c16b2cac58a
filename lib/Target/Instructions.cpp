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

Values Instructions::assembly(StringRef text, StringRef constraints, unsigned outputs, ValueRange operands) {
  Type word = getI64Type();
  Type type =
      outputs == 1 ? word : LLVM::LLVMStructType::getLiteral(getContext(), SmallVector<Type>(outputs, word));
  bool readsMemory = constraints.contains("~{memory}");
  Value results =
      create<LLVM::InlineAsmOp>(type, operands, text, constraints, readsMemory, false, nullptr, nullptr)
          .getRes();
  if (outputs == 1)
    return {results};
  return llvm::map_to_vector(llvm::seq<int64_t>(outputs),
                             [&](int64_t i) -> Value { return create<LLVM::ExtractValueOp>(results, i); });
}
