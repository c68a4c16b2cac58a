#include "pmns/Analysis/Bounds.h"
#include "pmns/Analysis/Rehearsal.h"
#include "pmns/Transforms/Passes.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_COUNTOPS
#include "pmns/Transforms/Passes.h.inc"

namespace {
bool isInserted(Operation &op) { return op.hasAttr(modarith::kInsertedAttr); }

/// How often the ops run, under the key that `keyOf` gives each. An empty key leaves an op out.
DictionaryAttr count(Builder b, const modarith::Rehearsal &rehearsal,
                     function_ref<StringRef(Operation &)> keyOf) {
  llvm::StringMap<uint64_t> totals;
  for (auto [block, runs] : rehearsal.runs)
    for (Operation &op : *block)
      if (StringRef key = keyOf(op); !key.empty())
        totals[key] = std::min<uint64_t>(llvm::SaturatingAdd(totals[key], runs), INT64_MAX);
  NamedAttrList entries;
  for (const auto &[name, total] : totals)
    entries.append(name, b.getI64IntegerAttr(static_cast<int64_t>(total)));
  return entries.getDictionary(b.getContext());
}

DictionaryAttr report(Builder b, const modarith::Rehearsal &rehearsal) {
  NamedAttrList entries;
  entries.append("exact", b.getBoolAttr(rehearsal.exact));
  auto byName = [&](StringRef key, bool inserted) {
    entries.append(key, count(b, rehearsal, [&](Operation &op) {
                     return isInserted(op) == inserted ? op.getName().getStringRef() : "";
                   }));
  };
  byName("written", false);
  byName("inserted", true);
  auto byTrait = [&](StringRef key, TypeID trait, bool inserted) {
    DictionaryAttr found = count(b, rehearsal, [&](Operation &op) {
      return isInserted(op) == inserted && op.getName().hasTrait(trait) ? key : "";
    });
    entries.append(key, found.empty() ? b.getI64IntegerAttr(0) : found.get(key));
  };
  byTrait("products", TypeID::get<modarith::Multiplies>(), false);
  byTrait("reductions", TypeID::get<modarith::Reduces>(), false);
  byTrait("inserted_reductions", TypeID::get<modarith::Reduces>(), true);
  byTrait("inserted_carries", TypeID::get<modarith::Carries>(), true);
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
      function->setAttr("modarith.counts", report(b, *rehearsal));
    }
  }
};
} // namespace
} // namespace mlir::pmns
