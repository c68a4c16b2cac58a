#include "pmns/Analysis/Bounds.h"
#include "pmns/Dialect/ModArith/Inequalities.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::modarith;

llvm::Expected<Bound> BoundRules::infer(BoundedOp op, ValueRange operands, const BoundMap &bounds) {
  Question question;
  auto &[kind, given] = question;
  kind = {op->getName().getAsOpaquePointer(), op->getPropertiesAsAttribute().getAsOpaquePointer(),
          op->getResult(0).getType().getAsOpaquePointer()};
  for (Value operand : llvm::make_filter_range(operands, isEncoded)) {
    kind.push_back(operand.getType().getAsOpaquePointer());
    given.push_back(bounds.at(operand));
  }
  auto [entry, fresh] = answers.try_emplace(std::move(question));
  auto &answer = entry->second;
  if (fresh) {
    if (llvm::Expected<Bound> bound = op.inferBound(entry->first.second))
      answer = std::move(*bound);
    else
      answer = llvm::toString(bound.takeError());
  }
  if (auto *problem = std::get_if<std::string>(&answer))
    return llvm::createStringError(*problem);
  return std::get<Bound>(answer);
}

bool BoundRules::isRecoverable(Value value, const Bound &bound) {
  auto [entry, fresh] = recoverable.try_emplace({value.getType().getAsOpaquePointer(), bound});
  if (fresh)
    entry->second = representationOf(value).isRecoverable(value.getType(), bound);
  return entry->second;
}

FailureOr<SmallVector<Bound>> modarith::statedInvariant(Operation *loop) {
  SmallVector<Bound> invariant;
  auto stated = loop->getAttrOfType<ArrayAttr>(kInvariantAttr);
  if (!stated)
    return invariant;
  for (Value result : llvm::make_filter_range(loop->getResults(), isEncoded)) {
    size_t size = cast<EncodedType>(result.getType()).getBoundSize();
    auto entry =
        invariant.size() < stated.size() ? dyn_cast<IntArrayAttr>(stated[invariant.size()]) : nullptr;
    if (!entry || entry.getValues().size() != size)
      return loop->emitOpError() << "needs a bound of " << size << " integers in " << kInvariantAttr
                                 << " for each element that it carries";
    invariant.push_back(entry.getValues());
  }
  return invariant;
}

LogicalResult Prover::proveContracts(Operation *op) {
  for (OpOperand &use : op->getOpOperands()) {
    Value value = use.get();
    if (!isEncoded(value))
      continue;
    std::optional<Bound> limit = requiredBound(use, symbols);
    if (limit && isWithin(bounds.at(value), *limit))
      continue;
    InFlightDiagnostic error = op->emitOpError("operand ") << use.getOperandNumber();
    if (!limit)
      return error << " is wide: reduce it first, or state its bound";
    const Representation &system = representationOf(value);
    return error << (*limit == system.reduced() ? " must be reduced (" : " must keep to the stated bound (")
                 << system.describe(*limit) << "), but has only "
                 << describeExcess(system, bounds.at(value), *limit);
  }
  return success();
}

LogicalResult Prover::proveRule(BoundedOp op, Location where) {
  llvm::Expected<Bound> bound = rules.infer(op, op->getOperands(), bounds);
  if (!bound)
    return emitError(where) << "'" << op->getName()
                            << "' op may overflow: " << llvm::toString(bound.takeError());
  for (Value result : llvm::make_filter_range(op->getResults(), isEncoded))
    bounds[result] = *bound;
  return success();
}

// Calls share an outlined function's code, but each has bounds of its own. So the proof passes through it.
LogicalResult Prover::proveOutlined(func::CallOp call, func::FuncOp callee) {
  auto pass = [&](ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip(from, to))
      if (isEncoded(source))
        bounds[target] = Bound(bounds.at(source));
  };
  pass(call.getOperands(), callee.getArguments());
  for (Operation &op : callee.front().without_terminator()) {
    auto bounded = dyn_cast<BoundedOp>(op);
    if (!bounded || !touchesEncoded(&op))
      return op.emitOpError("cannot be in an outlined function, for it has no rule for bounds");
    if (failed(proveRule(bounded, call.getLoc())))
      return failure();
  }
  pass(callee.front().getTerminator()->getOperands(), call.getResults());
  return success();
}

LogicalResult Prover::proveLoop(Operation *op) {
  auto loop = cast<scf::ForOp>(op);
  FailureOr<SmallVector<Bound>> stated = statedInvariant(loop);
  if (failed(stated))
    return failure();
  size_t next = 0;
  for (auto [initial, carried, result] :
       llvm::zip(loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    if (!isEncoded(carried))
      continue;
    Bound bound = *contract(carried.getType(), stated->empty() ? bounds.at(initial) : (*stated)[next++]);
    bounds[carried] = bound;
    bounds[result] = bound;
  }
  auto holds = [&](ValueRange values, StringRef when) -> LogicalResult {
    for (auto [value, carried] : llvm::zip(values, loop.getRegionIterArgs()))
      if (isEncoded(value) && !isWithin(bounds.at(value), bounds.at(carried)))
        return loop.emitOpError() << "carries value " << carried.getArgNumber() - 1 << " with "
                                  << representationOf(value).describe(bounds.at(carried)) << ", but " << when
                                  << " it has only "
                                  << describeExcess(representationOf(value), bounds.at(value),
                                                    bounds.at(carried));
    return success();
  };
  if (failed(holds(loop.getInitArgs(), "on entry")))
    return failure();
  for (Operation &inner : loop.getBody()->without_terminator())
    if (failed(prove(&inner)))
      return failure();
  return holds(loop.getYieldedValues(), "after an iteration");
}

LogicalResult Prover::prove(Operation *op) {
  if (isa<scf::ForOp>(op))
    return proveLoop(op);
  if (auto call = dyn_cast<func::CallOp>(op))
    if (func::FuncOp callee = calleeOf(call, symbols); callee->hasAttr(kOutlinedAttr))
      return proveOutlined(call, callee);
  bool touches = touchesEncoded(op);
  if (auto bounded = dyn_cast<BoundedOp>(op); bounded && touches)
    return proveRule(bounded, op->getLoc());
  if ((touches || op->getNumRegions()) && !isLoad(op) && !isStore(op) &&
      !isa<func::CallOp, func::ReturnOp, scf::IfOp, scf::YieldOp>(op))
    return op->emitOpError("has no rule for bounds");
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      if (failed(prove(&inner)))
        return failure();
  return failure(failed(proveContracts(op)) ||
                 failed(assumeContracts(op->getResults(), op, symbols, bounds)));
}

FailureOr<BoundMap> Prover::prove(func::FuncOp function) {
  bounds.clear();
  if (function->hasAttr(kOutlinedAttr) && function.isPrivate())
    return BoundMap();
  if (failed(assumeContracts(function.getArguments(), function, symbols, bounds)))
    return failure();
  for (Operation &op : function.getOps())
    if (failed(prove(&op)))
      return failure();
  return std::move(bounds);
}

FailureOr<BoundMap> modarith::proveBounds(func::FuncOp function) {
  SymbolTableCollection symbols;
  WalkResult checked =
      function.walk([&](func::CallOp call) { return WalkResult(verifyContracts(calleeOf(call, symbols))); });
  if (checked.wasInterrupted() || failed(verifyContracts(function)))
    return failure();
  return Prover().prove(function);
}
