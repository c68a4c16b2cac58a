#include "pmns/Analysis/Bounds.h"
#include "pmns/Analysis/Rehearsal.h"
#include "pmns/Transforms/Passes.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_COUNTOPS
#include "pmns/Transforms/Passes.h.inc"

namespace {
DictionaryAttr count(Builder b, const modarith::Rehearsal &rehearsal, bool inserted) {
  llvm::StringMap<uint64_t> totals;
  for (auto [block, runs] : rehearsal.runs)
    for (Operation &op : *block)
      if (op.hasAttr(modarith::kInsertedAttr) == inserted) {
        uint64_t &total = totals[op.getName().getStringRef()];
        total = std::min<uint64_t>(llvm::SaturatingAdd(total, runs), INT64_MAX);
      }
  NamedAttrList entries;
  for (const auto &[name, total] : totals)
    entries.append(name, b.getI64IntegerAttr(static_cast<int64_t>(total)));
  return entries.getDictionary(b.getContext());
}

struct CountOps : impl::CountOpsBase<CountOps> {
  void runOnOperation() override {
    Builder b(&getContext());
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (!function.isPublic())
        continue;
      FailureOr<modarith::Rehearsal> rehearsal = modarith::rehearse(function, /*memory=*/false);
      if (failed(rehearsal))
        return signalPassFailure();
      function->setAttr("modarith.counts",
                        b.getDictionaryAttr({b.getNamedAttr("written", count(b, *rehearsal, false)),
                                             b.getNamedAttr("inserted", count(b, *rehearsal, true)),
                                             b.getNamedAttr("exact", b.getBoolAttr(rehearsal->exact))}));
    }
  }
};
} // namespace
} // namespace mlir::pmns
