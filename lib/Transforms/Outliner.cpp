#include "Outliner.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::pmns {

void Unit::add(Operation *op, const DenseSet<Operation *> &inner) {
  for (Value operand : op->getOperands())
    if (Operation *source = operand.getDefiningOp(); inner.contains(source) && !contains(source))
      add(source, inner);
  insert(op);
}

SetVector<Value> Unit::inputs() const {
  SetVector<Value> values;
  for (Operation *op : *this)
    for (Value operand : op->getOperands())
      if (!contains(operand.getDefiningOp()))
        values.insert(operand);
  return values;
}

std::vector<uintptr_t> Unit::shape() const {
  SetVector<Value> values = inputs();
  std::vector<uintptr_t> key;
  auto addPointer = [&](const void *pointer) { key.push_back(reinterpret_cast<uintptr_t>(pointer)); };
  for (Value value : values)
    addPointer(value.getType().getAsOpaquePointer());
  for (Operation *op : *this) {
    addPointer(op->getName().getAsOpaquePointer());
    addPointer(op->getPropertiesAsAttribute().getAsOpaquePointer());
    addPointer(op->getDiscardableAttr("modarith.direct").getAsOpaquePointer());
    for (Type type : op->getResultTypes())
      addPointer(type.getAsOpaquePointer());
    for (Value operand : op->getOperands())
      key.push_back(llvm::find(values, operand) - values.begin());
    values.insert(op->result_begin(), op->result_end());
  }
  return key;
}

static func::FuncOp makeFunction(const Unit &unit) {
  SetVector<Value> values = unit.inputs();
  OpBuilder b(unit.back()->getContext());
  Operation *first = *llvm::find_if_not(unit, llvm::IsaPred<arith::ConstantOp>);
  auto function = func::FuncOp::create(
      unit.back()->getLoc(), first->getName().stripDialect(),
      b.getFunctionType(ValueRange(values.getArrayRef()).getTypes(), unit.back()->getResultTypes()));
  function.setPrivate();
  function->setAttr(modarith::kOutlinedAttr, b.getUnitAttr());
  b.setInsertionPointToStart(function.addEntryBlock());
  IRMapping mapping;
  mapping.map(values, function.getArguments());
  for (Operation *op : unit)
    b.clone(*op, mapping);
  b.create<func::ReturnOp>(function.getLoc(), function.front().back().getResults());
  return function;
}

SmallVector<func::FuncOp> Outliner::sources() {
  return llvm::to_vector(llvm::make_filter_range(module.getOps<func::FuncOp>(), [](Operation *op) {
    return !op->hasAttr(modarith::kInlineAttr) && !op->hasAttr(modarith::kOutlinedAttr);
  }));
}

func::FuncOp Outliner::outline(const Unit &unit) {
  func::FuncOp &function = byShape[unit.shape()];
  if (!function) {
    function = makeFunction(unit);
    symbols.insert(function);
  }
  OpBuilder b(unit.back());
  unit.back()->replaceAllUsesWith(
      b.create<func::CallOp>(unit.back()->getLoc(), function, unit.inputs().getArrayRef()));
  for (Operation *op : llvm::reverse(unit))
    if (op->use_empty())
      op->erase();
  return function;
}

} // namespace mlir::pmns
