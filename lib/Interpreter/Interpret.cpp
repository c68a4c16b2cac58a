// The pass.
#include "Faults.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Dialect/Word/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"

namespace mlir::pmns::interpreter {
#define GEN_PASS_DECL
#include "pmns/Interpreter/Passes.h.inc"
#define GEN_PASS_DEF_INTERPRET
#include "pmns/Interpreter/Passes.h.inc"

namespace {
#define GEN_PASS_REGISTRATION
#include "pmns/Interpreter/Passes.h.inc"

struct Interpret : impl::InterpretBase<Interpret> {
  using InterpretBase::InterpretBase;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    llvm::Error error = runAll();
    llvm::outs().flush();
    llvm::handleAllErrors(std::move(error), [&](const Fault &found) {
      InFlightDiagnostic diagnostic = emitError(found.remarks.front().location, found.remarks.front().text);
      for (const Fault::Remark &note : llvm::drop_begin(found.remarks))
        diagnostic.attachNote(note.location) << note.text;
      signalPassFailure();
    });
  }

  llvm::Error runAll() {
    Settings settings{lanes,  through, target, rounding,
                      packed, proof,   steps,  trace ? &llvm::outs() : nullptr};
    llvm::Expected<std::unique_ptr<Interpreter>> subject = Interpreter::of(getOperation(), settings);
    if (!subject)
      return subject.takeError();
    std::unique_ptr<Interpreter> reference;
    if (llvm::Error error = against.empty() ? llvm::Error::success() : openReference().moveInto(reference))
      return error;
    SmallVector<StringRef> names;
    for (auto each : getOperation().getOps<func::FuncOp>())
      if (each.isPublic() || (all && !each.isExternal() && !each->hasAttr(modarith::kOutlinedAttr)))
        names.push_back(each.getName());
    if (!function.empty())
      names = {function};
    Location location = getOperation().getLoc();
    if (names.empty())
      return fault(location, "there is no public function to run: name one with function=, or add all");
    if (!operands.empty() && names.size() > 1)
      return fault(location, "operands are for one function: name it with function=");
    if (!operands.empty() && reference)
      return fault(location, "against= draws its own operands");
    for (StringRef name : names)
      if (llvm::Error error =
              operands.empty() ? tryOut(**subject, name, reference.get()) : runGiven(**subject, name))
        return error;
    return llvm::Error::success();
  }

  llvm::Expected<std::unique_ptr<Interpreter>> openReference() {
    OwningOpRef<ModuleOp> module;
    if (llvm::Error error = capture(getOperation().getLoc(), [&] {
          module = parseSourceFile<ModuleOp>(against, ParserConfig(&getContext()));
          return success(static_cast<bool>(module));
        }))
      return error;
    auto isAbreast = [](ModuleOp each) {
      return each.walk([](modarith::SpreadLaneOp) { return WalkResult::interrupt(); }).wasInterrupted();
    };
    Settings settings;
    settings.lanes = isAbreast(getOperation()) && !isAbreast(*module) ? 1 : lanes.getValue();
    settings.steps = steps;
    settings.rounding = rounding;
    return Interpreter::of(*module, settings);
  }

  llvm::Error runGiven(Interpreter &subject, StringRef name) {
    llvm::Expected<Data> given = parseData(operands);
    if (!given)
      return fault(getOperation().getLoc(), llvm::toString(given.takeError()));
    llvm::Expected<Outcome> outcome = subject.run(name, *given);
    if (outcome)
      llvm::outs() << textOfCall(name, *given, *outcome) << "\n";
    return outcome.takeError();
  }

  llvm::Error tryOut(Interpreter &subject, StringRef name, Interpreter *reference) {
    bool drawn = false;
    auto print = [&](ArrayRef<Datum> given, const Outcome &outcome) {
      drawn = !given.empty();
      if (calls || !drawn)
        llvm::outs() << textOfCall(name, given, outcome) << "\n";
    };
    llvm::Expected<Tally> tally = subject.tryOut(name, {trials, seed, reference, print});
    if (!tally || !drawn)
      return tally.takeError();
    llvm::outs() << "@" << name << ": " << tally->calls << (tally->calls == 1 ? " call" : " calls");
    if (tally->skipped)
      llvm::outs() << ", " << tally->skipped << " skipped";
    if (tally->checked)
      llvm::outs() << llvm::formatv(", {0} values within their bounds, up to {1:P0}", tally->checked,
                                    tally->share);
    llvm::outs() << "\n";
    return llvm::Error::success();
  }
};
} // namespace

void registerInterpreterPass() { registerInterpreterPasses(); }

} // namespace mlir::pmns::interpreter
