// Types keep secrets from branches and addresses, but for three ops that declassify. This follows their
// results, and finds the lookups that make an address of their index.
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

#include <map>

namespace mlir::pmns {
#define GEN_PASS_DEF_ANALYSESECRECY
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
/// LLVM may turn a selection, a minimum or a maximum into a branch, and division takes a varying time.
bool takesConstantTime(Operation *op) {
  using namespace arith;
  return isa<AddIOp, SubIOp, MulIOp, AndIOp, OrIOp, XOrIOp, ShLIOp, ShRUIOp, ShRSIOp, CmpIOp, ExtUIOp,
             ExtSIOp, TruncIOp, IndexCastOp, IndexCastUIOp, FromMaskOp, func::ReturnOp>(op);
}

/// Whether every lane gets what one lane alone would: the mask is their own, or all its bits are equal.
bool suitsAllLanes(FromMaskOp op, unsigned lanes) {
  Value mask = op.getMask();
  APInt constant;
  if (matchPattern(mask, m_ConstantInt(&constant)))
    return constant.trunc(lanes).isZero() || constant.trunc(lanes).isAllOnes();
  return mask.getDefiningOp<ToMaskOp>() ||
         matchPattern(mask, m_Op<arith::SubIOp>(m_Zero(), m_Op<arith::AndIOp>(matchers::m_Any(), m_One())));
}

bool needsFewerLanes(Operation *op, unsigned lanes) {
  if (auto from = dyn_cast<FromMaskOp>(op))
    return !suitsAllLanes(from, lanes);
  return isa<DeclassifyOp>(op) ||
         (isa<ToMaskOp>(op) && !llvm::all_of(op->getUsers(), llvm::IsaPred<FromMaskOp>));
}

/// A function, given which of its arguments are declassified.
struct Summary {
  /// An op whose timing shows a declassified value.
  Operation *leak = nullptr;
  bool oneLane = false, eightLanes = false;
  std::vector<bool> results;
};

class Analysis {
public:
  const Summary &summarise(func::FuncOp function, const std::vector<bool> &arguments) {
    auto [entry, fresh] = summaries.try_emplace({function, arguments});
    Summary &summary = entry->second;
    summary.results.resize(function.getNumResults());
    if (!fresh || function.isExternal())
      return summary;
    DenseSet<Value> marked;
    for (auto [argument, declassified] : llvm::zip(function.getArguments(), arguments))
      if (declassified)
        marked.insert(argument);
    for (size_t before = SIZE_MAX; before != marked.size() && !summary.leak;) {
      before = marked.size();
      function.walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op, marked, summary); });
    }
    return summary;
  }

private:
  void visit(Operation *op, DenseSet<Value> &marked, Summary &summary) {
    auto mark = [&](ValueRange values) {
      for (Value value : values)
        if (value.getType().isIntOrIndex())
          marked.insert(value);
    };
    summary.oneLane |= needsFewerLanes(op, 8);
    summary.eightLanes |= needsFewerLanes(op, 16);
    if (isa<LookupOp>(op) && op->hasAttr("modarith.direct") && !summary.leak)
      summary.leak = op;
    if (isa<DeclassifyOp, ToMaskOp, LoadPublicOp>(op))
      mark(op->getResults());
    if (auto call = dyn_cast<func::CallOp>(op)) {
      std::vector<bool> arguments;
      for (Value operand : op->getOperands())
        arguments.push_back(marked.contains(operand));
      const Summary &callee =
          summarise(symbols.lookupNearestSymbolFrom<func::FuncOp>(op, call.getCalleeAttr()), arguments);
      summary.leak = summary.leak ? summary.leak : callee.leak;
      summary.oneLane |= callee.oneLane;
      summary.eightLanes |= callee.eightLanes;
      for (auto [result, declassified] : llvm::zip(op->getResults(), callee.results))
        if (declassified)
          mark(result);
      return;
    }
    for (OpOperand &use : op->getOpOperands()) {
      if (!marked.contains(use.get()))
        continue;
      unsigned position = use.getOperandNumber();
      Operation *owner = isa<scf::YieldOp>(op) ? op->getParentOp() : op;
      auto loop = dyn_cast<scf::ForOp>(owner);
      unsigned controls = loop == op ? loop.getNumControlOperands() : 0;
      if (loop && position >= controls) {
        mark({loop.getRegionIterArg(position - controls), loop.getResult(position - controls)});
      } else if (owner != op) {
        mark(owner->getResults());
      } else if (takesConstantTime(op) || (isa<StorePublicOp>(op) && position == 0)) {
        mark(op->getResults());
        if (isa<func::ReturnOp>(op))
          summary.results[position] = true;
      } else if (!summary.leak) {
        summary.leak = op;
      }
    }
  }

  SymbolTableCollection symbols;
  std::map<std::pair<Operation *, std::vector<bool>>, Summary> summaries;
};

struct AnalyseSecrecy : impl::AnalyseSecrecyBase<AnalyseSecrecy> {
  void runOnOperation() override {
    Analysis analysis;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (!function.isPublic())
        continue;
      const Summary &summary = analysis.summarise(function, std::vector<bool>(function.getNumArguments()));
      if (summary.leak) {
        auto place = summary.leak->getLoc()->findInstanceOf<FileLineColLoc>();
        std::string text = place ? (place.getFilename().strref() + ":" + Twine(place.getLine())).str() : "";
        function->setAttr("modarith.variable_time", StringAttr::get(&getContext(), text));
      }
      if (summary.oneLane)
        function->setAttr("modarith.one_lane", UnitAttr::get(&getContext()));
      else if (summary.eightLanes) // An array may have 16.
        function->setAttr("modarith.eight_lanes", UnitAttr::get(&getContext()));
    }
  }
};
} // namespace
} // namespace mlir::pmns
