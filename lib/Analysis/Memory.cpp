#include "pmns/Analysis/Memory.h"
#include "pmns/Analysis/Contracts.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace mlir::modarith;

static bool isPointer(Value value) { return isa<PtrType>(value.getType()); }

Type Memory::content() const {
  Type found = cast<PtrType>(pointers.front().getType()).getPointee();
  for (Operation *op : ops)
    if (Type used = contentUsed(op); !found && used && !used.isInteger(8))
      found = used;
  return found;
}

LogicalResult Memory::verify(bool report) const {
  auto hasMeaning = [](Operation *op) {
    return isLoad(op) && isa<ElemType, EncodedType, SecretType>(contentUsed(op));
  };
  if (llvm::none_of(ops, hasMeaning))
    return success();
  // The elements of a C caller lie a number of bytes apart that only the C interface knows.
  bool own = llvm::any_of(ops, llvm::IsaPred<AllocaOp, TableOp>);
  Type held = content();
  for (Operation *op : ops) {
    Type used = contentUsed(op);
    bool stride = !own && isa<AdvanceOp>(op) && used.isInteger(8);
    if (used && !stride && !canShareMemory(held, used))
      return report ? reportWrongContent(op, held, used) : failure();
    if (!isa_and_present<ModArithDialect>(op->getDialect()) &&
        !isa<func::CallOp, func::ReturnOp, scf::ForOp, scf::IfOp, scf::YieldOp, arith::SelectOp>(op))
      return report ? op->emitOpError("has no rule for pointers") : failure();
  }
  return success();
}

void Memory::setType(PtrType type) const {
  SetVector<func::FuncOp> functions;
  for (Value pointer : pointers) {
    pointer.setType(type);
    functions.insert(pointer.getParentRegion()->getParentOfType<func::FuncOp>());
  }
  for (func::FuncOp function : functions)
    if (function)
      updateSignature(function);
}

std::vector<Memory> modarith::findMemories(ModuleOp module) {
  SymbolTable symbols(module);
  llvm::EquivalenceClasses<void *> classes;
  auto unite = [&](ValueRange some, ValueRange others) {
    for (auto [one, other] : llvm::zip(some, others))
      if (isPointer(one))
        classes.unionSets(one.getAsOpaquePointer(), other.getAsOpaquePointer());
  };
  module.walk([&](Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op)) {
      if (auto callee = symbols.lookup<func::FuncOp>(call.getCallee()); callee && !callee.isExternal()) {
        unite(call.getOperands(), callee.getArguments());
        unite(call.getResults(), callee.front().getTerminator()->getOperands());
      }
    } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
      unite(loop.getResults(), loop.getInitArgs());
      unite(loop.getResults(), loop.getRegionIterArgs());
    } else if (isa<scf::YieldOp>(op)) {
      unite(op->getOperands(), op->getParentOp()->getResults());
    } else if (isa<AdvanceOp, arith::SelectOp>(op)) {
      for (Value operand : op->getOperands())
        unite(operand, op->getResult(0));
    }
  });

  std::vector<Memory> memories;
  DenseMap<void *, size_t> numbers;
  auto memoryOf = [&](Value pointer) -> Memory & {
    auto [entry, fresh] =
        numbers.try_emplace(classes.getOrInsertLeaderValue(pointer.getAsOpaquePointer()), memories.size());
    return fresh ? memories.emplace_back() : memories[entry->second];
  };
  auto isPublic = [](Operation *op) { return isa<func::FuncOp>(op) && cast<func::FuncOp>(op).isPublic(); };
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Value pointer : llvm::make_filter_range(op->getOperands(), isPointer)) {
      memoryOf(pointer).ops.insert(op);
      memoryOf(pointer).external |= isa<func::ReturnOp>(op) && isPublic(op->getParentOp());
    }
    for (Value pointer : llvm::make_filter_range(op->getResults(), isPointer)) {
      memoryOf(pointer).ops.insert(op);
      memoryOf(pointer).pointers.push_back(pointer);
      memoryOf(pointer).external |= isa<CarveOp>(op);
    }
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value pointer : llvm::make_filter_range(block.getArguments(), isPointer)) {
          memoryOf(pointer).pointers.push_back(pointer);
          memoryOf(pointer).external |= isPublic(op);
        }
  });
  return memories;
}
