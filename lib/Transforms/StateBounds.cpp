#include "pmns/Analysis/Bounds.h"
#include "pmns/Transforms/Notes.h"
#include "pmns/Transforms/Passes.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::pmns {
#define GEN_PASS_DEF_STATEBOUNDS
#include "pmns/Transforms/Passes.h.inc"

using namespace modarith;

namespace {
SmallVector<Value> returnedBy(func::FuncOp function) {
  return function.front().getTerminator()->getOperands();
}

/// Widens the bound of each of `values` to hold that of its counterpart.
void widen(BoundMap &widest, ValueRange values, ValueRange counterparts, const BoundMap &bounds) {
  for (auto [value, other] : llvm::zip(values, counterparts))
    if (isEncoded(value)) {
      Bound &bound = widest[value];
      bound = bound.empty() ? bounds.at(other) : join(bound, bounds.at(other));
    }
}

/// Values in a row with the same bound share a line.
void state(func::FuncOp function, StringRef role, ArrayRef<Value> values, const BoundMap &widest) {
  SmallVector<std::string> lines;
  for (Value value : values)
    if (auto found = widest.find(value); found != widest.end())
      lines.push_back(representationOf(value).describe(found->second) + (isWide(value) ? ", wide" : ""));
  for (size_t start = 0, end = 0; start < lines.size(); start = end) {
    while (end < lines.size() && lines[end] == lines[start])
      ++end;
    std::string which = end - start == lines.size() ? "" : " " + std::to_string(start + 1);
    if (!which.empty() && end - start > 1)
      which += " to " + std::to_string(end);
    addNote(function, role + (end - start > 1 ? "s" : "") + which + ": " + lines[start]);
  }
}

void listOps(func::FuncOp function) {
  SmallVector<StringRef> names;
  BigInt modulus;
  for (Operation &op : function.front().without_terminator()) {
    names.push_back(op.getName().getStringRef());
    for (ValueRange values : {ValueRange(op.getOperands()), ValueRange(op.getResults())})
      for (Value value : llvm::make_filter_range(values, isEncoded))
        modulus = representationOf(value).modulus();
  }
  addNote(function, llvm::join(names, ", ") + ", modulo the " + Twine(modulus.length()) +
                        "-bit p that ends in 0x" +
                        llvm::utohexstr(static_cast<uint32_t>(modulus.low()), /*LowerCase=*/true));
  Builder b(function);
  Operation &first = function.front().front();
  bool squares = first.hasTrait<Multiplies>() && llvm::all_equal(first.getOperands());
  function->setAttr(kTitleAttr, b.getStringAttr(squares ? "square" : first.getName().stripDialect()));
  function->setAttr(kOnElementsAttr, b.getUnitAttr());
}

struct StateBounds : impl::StateBoundsBase<StateBounds> {
  void runOnOperation() override {
    auto functions = getOperation().getOps<func::FuncOp>();
    SymbolTableCollection symbols;
    Prover prover;
    BoundMap taken, given;
    for (func::FuncOp function : functions) {
      FailureOr<BoundMap> bounds = prover.prove(function);
      if (failed(bounds))
        return signalPassFailure();
      if (bounds->empty())
        continue;
      widen(taken, function.getArguments(), function.getArguments(), *bounds);
      widen(given, returnedBy(function), returnedBy(function), *bounds);
      function.walk([&](func::CallOp call) {
        if (func::FuncOp callee = calleeOf(call, symbols); callee->hasAttr(kOutlinedAttr)) {
          widen(taken, callee.getArguments(), call.getOperands(), *bounds);
          widen(given, returnedBy(callee), call.getResults(), *bounds);
        }
      });
    }
    for (func::FuncOp function : functions) {
      if (function->hasAttr(kOutlinedAttr))
        listOps(function);
      state(function, "operand", SmallVector<Value>(function.getArguments()), taken);
      state(function, "result", returnedBy(function), given);
    }
  }
};
} // namespace
} // namespace mlir::pmns
