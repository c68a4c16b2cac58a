// Finds the contracts. It plans the module with everything reduced at calls and in memory, and notes
// where that alone forced a reduction. Then it plans again with those contracts loosened, a few times,
// and keeps the cheapest plan.
#include "Planner.h"
#include "pmns/Analysis/Contracts.h"
#include "pmns/Analysis/Memory.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_PLANREDUCTIONS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {

/// A looser result may call for a looser argument of the next function, and that for a looser result.
constexpr unsigned kRoundsForCalls = 3;

/// It names functions and arrays in a way that holds for every copy of the module.
struct Contracts {
  std::map<std::pair<StringRef, unsigned>, Bound> arguments;
  std::map<StringRef, DenseSet<unsigned>> freeResults;
  /// By position in `findMemories`.
  std::map<size_t, Bound> arrays;

  bool operator==(const Contracts &other) const {
    return arguments == other.arguments && freeResults == other.freeResults && arrays == other.arrays;
  }
};

struct Plan {
  OwningOpRef<ModuleOp> module;
  Contracts contracts;
  double price = 0;
  /// `contracts`, loosened wherever a call or a store forced a reduction.
  Contracts forCalls, forArrays;
};

/// If nothing but calls, returns and stores needed the reduction that gives `value`, what it reduced.
Value beforeForcedReduction(Value value) {
  if (!llvm::all_of(value.getUsers(), llvm::IsaPred<func::CallOp, func::ReturnOp, StoreOp, StoreRowsOp>))
    return {};
  for (Operation *op = value.getDefiningOp(); op && op->hasAttr(kInsertedAttr);
       op = op->getOperand(0).getDefiningOp()) {
    if (op->hasTrait<Reduces>())
      return op->getOperand(0);
    if (!op->getOperand(0).hasOneUse())
      break;
  }
  return {};
}

void loosen(Bound &limit, Value value, const Planner &planner) {
  const Bound &natural = planner.boundOf(value);
  Bound wanted = withSlack(value.getType(), natural);
  if (!limit.empty())
    wanted = join(wanted, limit);
  if (representationOf(value).isRecoverable(value.getType(), wanted))
    limit = wanted;
}

void noteForcedReductions(Plan &plan, Planner &planner, SymbolTable &original) {
  plan.forCalls = plan.forArrays = plan.contracts;
  plan.module->walk([&](Operation *op) {
    if (!isa<func::CallOp, func::ReturnOp>(op))
      return;
    auto call = dyn_cast<func::CallOp>(op);
    auto function = original.lookup<func::FuncOp>(call ? call.getCallee()
                                                       : cast<func::FuncOp>(op->getParentOp()).getName());
    for (OpOperand &use : op->getOpOperands()) {
      unsigned i = use.getOperandNumber();
      Value natural = function.isPrivate() ? beforeForcedReduction(use.get()) : Value();
      if (natural && call && !function.getArgAttr(i, kBoundAttr))
        loosen(plan.forCalls.arguments[{function.getName(), i}], natural, planner);
      else if (natural && !call && !function.getResultAttr(i, kBoundAttr))
        plan.forCalls.freeResults[function.getName()].insert(i);
    }
  });
  for (auto [number, memory] : llvm::enumerate(findMemories(*plan.module))) {
    auto type = cast<PtrType>(memory.pointers.front().getType());
    if (memory.external || !type.getPointee() || !type.getBound().empty())
      continue;
    for (Operation *op : memory.ops)
      if (Value natural = isStore(op) ? beforeForcedReduction(op->getOperand(0)) : Value())
        loosen(plan.forArrays.arrays[number], natural, planner);
  }
}

struct PlanReductions : impl::PlanReductionsBase<PlanReductions> {
  using PlanReductionsBase::PlanReductionsBase;

  FailureOr<Plan> attempt(const Contracts &wanted, BoundRules &rules) {
    Plan plan{getOperation().clone(), wanted};
    Planner planner(&getContext(), rules);
    SymbolTable original(getOperation()), &copy = planner.symbols.getSymbolTable(*plan.module);
    for (const auto &[argument, bound] : wanted.arguments)
      if (!bound.empty())
        copy.lookup<func::FuncOp>(argument.first)
            .setArgAttr(argument.second, kBoundAttr, IntArrayAttr::get(&getContext(), bound));
    if (!wanted.arrays.empty()) {
      std::vector<Memory> memories = findMemories(*plan.module);
      for (const auto &[number, bound] : wanted.arrays)
        memories[number].setType(PtrType::get(&getContext(), memories[number].content(), bound));
    }
    CallOrder order = calleesFirst(*plan.module, planner.symbols);
    for (func::FuncOp function : order.functions) {
      auto free = wanted.freeResults.find(function.getName());
      if (failed(
              planner.plan(function, free == wanted.freeResults.end() ? DenseSet<unsigned>() : free->second)))
        return failure();
      plan.price += function.isPublic() ? planner.price(function) : 0;
    }
    if (contracts && !order.recursive)
      noteForcedReductions(plan, planner, original);
    return plan;
  }

  void runOnOperation() override {
    if (failed(verifyContracts(getOperation())))
      return signalPassFailure();
    if (fuse) {
      OpPassManager first(ModuleOp::getOperationName());
      first.addPass(createDelayReductions());
      if (failed(runPipeline(first, getOperation())))
        return signalPassFailure();
    }
    BoundRules rules;
    FailureOr<Plan> best = attempt({}, rules);
    if (failed(best))
      return signalPassFailure();

    // Looser contracts are only a hope. If they leave no plan, the best one so far stands.
    ScopedDiagnosticHandler quiet(&getContext(), [](Diagnostic &) { return success(); });
    auto improve = [&](const Contracts &wanted) {
      FailureOr<Plan> plan = attempt(wanted, rules);
      Contracts next = failed(plan) ? wanted : plan->forCalls;
      if (succeeded(plan) && plan->price < best->price)
        best = std::move(plan);
      return next;
    };
    Contracts tried, next = best->forCalls;
    for (unsigned round = 0; round < kRoundsForCalls && !(next == tried); ++round) {
      tried = next;
      next = improve(tried);
    }
    if (!best->forArrays.arrays.empty())
      improve(Contracts(best->forArrays));
    getOperation().getBodyRegion().takeBody(best->module->getBodyRegion());
  }
};
} // namespace
} // namespace mlir::pmns
