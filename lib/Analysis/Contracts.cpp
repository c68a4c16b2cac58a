#include "pmns/Analysis/Contracts.h"

using namespace mlir;
using namespace mlir::modarith;

std::optional<Bound> modarith::contract(Type type, const Bound &stated) {
  auto encoded = cast<EncodedType>(type);
  if (encoded.isWide())
    return stated.empty() ? std::nullopt : std::optional(join(stated, Bound(stated.size())));
  const Bound &reduced = encoded.getRepresentation().reduced();
  return stated.empty() ? reduced : join(stated, reduced);
}

static LogicalResult verifyContract(func::FuncOp function, Type type, Attribute stated, const Twine &what) {
  auto pointer = dyn_cast<PtrType>(type);
  if (function.isPublic() && (stated || (pointer && !pointer.getBound().empty())))
    return function.emitOpError() << "is public, so " << what << " can state no bound";
  if (!stated)
    return success();
  auto encoded = dyn_cast<EncodedType>(type);
  auto bound = dyn_cast<IntArrayAttr>(stated);
  if (!encoded)
    return function.emitOpError() << "states a bound for " << what << ", which is not encoded";
  if (!bound || bound.getValues().size() != encoded.getBoundSize())
    return function.emitOpError() << "needs a bound of " << encoded.getBoundSize() << " integers for "
                                  << what;
  return success();
}

LogicalResult modarith::verifyContracts(func::FuncOp function) {
  if (!function.getBody().hasOneBlock())
    return function.emitOpError("must have a body of one block");
  if (!isa<func::ReturnOp>(function.front().back()))
    return function.emitOpError("must end with func.return");
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
    if (failed(verifyContract(function, type, function.getArgAttr(i, kBoundAttr), "argument " + Twine(i))))
      return failure();
  for (auto [i, type] : llvm::enumerate(function.getResultTypes()))
    if (failed(verifyContract(function, type, function.getResultAttr(i, kBoundAttr), "result " + Twine(i))))
      return failure();
  return success();
}

LogicalResult modarith::verifyContracts(ModuleOp module) {
  // The passes see only these functions, so a call must not lead elsewhere.
  WalkResult nested = module.walk([&](func::FuncOp function) -> WalkResult {
    return function->getParentOp() == module
               ? success()
               : LogicalResult(function.emitOpError("must not be in a nested module"));
  });
  auto isSound = [](func::FuncOp function) { return succeeded(verifyContracts(function)); };
  return success(!nested.wasInterrupted() && llvm::all_of(module.getOps<func::FuncOp>(), isSound));
}

static std::optional<Bound> statedBy(Value value, Attribute attribute) {
  return contract(value.getType(), attribute ? cast<IntArrayAttr>(attribute).getValues() : Bound());
}

static std::optional<Bound> behind(Value value, Value pointer) {
  return contract(value.getType(), cast<PtrType>(pointer.getType()).getBound());
}

static std::optional<Bound> promisedBound(Value value, SymbolTableCollection &symbols) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
    return statedBy(value, function ? function.getArgAttr(argument.getArgNumber(), kBoundAttr) : nullptr);
  }
  auto result = cast<OpResult>(value);
  if (auto call = dyn_cast<func::CallOp>(result.getOwner()))
    return statedBy(value, calleeOf(call, symbols).getResultAttr(result.getResultNumber(), kBoundAttr));
  if (isLoad(result.getOwner()))
    return behind(value, result.getOwner()->getOperand(0));
  return contract(value.getType());
}

LogicalResult modarith::assumeContracts(ValueRange values, Operation *op, SymbolTableCollection &symbols,
                                        BoundMap &bounds) {
  for (Value value : llvm::make_filter_range(values, isEncoded)) {
    std::optional<Bound> promised = promisedBound(value, symbols);
    if (!promised)
      return op->emitOpError("cannot pass on a wide value: reduce it first, or state its bound");
    bounds[value] = *promised;
  }
  return success();
}

std::optional<Bound> modarith::requiredBound(OpOperand &use, SymbolTableCollection &symbols) {
  Value value = use.get();
  if (auto call = dyn_cast<func::CallOp>(use.getOwner()))
    return statedBy(value, calleeOf(call, symbols).getArgAttr(use.getOperandNumber(), kBoundAttr));
  if (auto end = dyn_cast<func::ReturnOp>(use.getOwner()))
    return statedBy(value, end.getParentOp().getResultAttr(use.getOperandNumber(), kBoundAttr));
  if (isStore(use.getOwner()))
    return behind(value, use.getOwner()->getOperand(1));
  return contract(value.getType());
}

void modarith::updateSignature(func::FuncOp function) {
  Block &body = function.front();
  function.setType(FunctionType::get(function.getContext(), body.getArgumentTypes(),
                                     body.getTerminator()->getOperandTypes()));
}

CallOrder modarith::calleesFirst(ModuleOp module, SymbolTableCollection &symbols) {
  CallOrder order;
  DenseMap<Operation *, bool> finished;
  // A function is on the stack twice: to be entered, and to be left.
  SmallVector<std::pair<func::FuncOp, bool>> stack;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    stack.emplace_back(function, false);
  std::reverse(stack.begin(), stack.end());
  while (!stack.empty()) {
    auto [function, leaving] = stack.pop_back_val();
    if (leaving) {
      finished[function] = true;
      order.functions.push_back(function);
    } else if (auto [entry, fresh] = finished.try_emplace(function, false); fresh) {
      stack.emplace_back(function, true);
      function.walk([&](func::CallOp call) { stack.emplace_back(calleeOf(call, symbols), false); });
    } else {
      order.recursive |= !entry->second;
    }
  }
  return order;
}
