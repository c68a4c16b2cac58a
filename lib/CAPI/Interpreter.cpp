#include "pmns-c/Interpreter.h"

#include "pmns/Interpreter/Interpreter.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

#include <cstring>

using namespace mlir;
using namespace mlir::pmns::interpreter;

static_assert(int{PmnsDatumBlank} == Datum::Blank && int{PmnsFaultEndless} == Fault::Endless);

struct PmnsInterpreter {
  std::unique_ptr<Interpreter> held;
};

static Datum fromC(const PmnsDatum &given) {
  Datum datum = Datum::ofReal(given.real);
  datum.kind = static_cast<Datum::Kind>(given.kind);
  datum.bytes = given.bytes;
  datum.stride = given.stride;
  if (SmallVector<uint64_t> words(given.integer.length / 8); !words.empty()) {
    std::memcpy(words.data(), given.integer.data, 8 * words.size());
    datum.integer = BigInt(APInt(64 * words.size(), words));
  }
  llvm::transform(ArrayRef(given.items, given.count), std::back_inserter(datum.items), fromC);
  return datum;
}

static PmnsDatum toC(const Datum &datum, llvm::BumpPtrAllocator &space) {
  APInt bits = datum.integer.truncated(llvm::alignTo(datum.integer.length() + 1, 64));
  StringRef integer(reinterpret_cast<const char *>(bits.getRawData()), bits.getBitWidth() / 8);
  auto *items = space.Allocate<PmnsDatum>(datum.items.size());
  llvm::transform(datum.items, items, [&](const Datum &item) { return toC(item, space); });
  return {static_cast<PmnsDatumKind>(datum.kind),
          wrap(integer.copy(space)),
          datum.real,
          items,
          datum.items.size(),
          false,
          0};
}

static PmnsTally toC(const Tally &tally) {
  return {tally.calls, tally.skipped, tally.steps, tally.checked, tally.share};
}

/// False if there is a fault.
static bool report(llvm::Error error, PmnsFaultCallback out, void *data) {
  bool well = !error;
  llvm::handleAllErrors(std::move(error), [&](const Fault &fault) {
    for (const Fault::Remark &remark : fault.remarks)
      out(static_cast<PmnsFaultKind>(fault.kind), wrap(remark.location), wrap(StringRef(remark.text)), data);
  });
  return well;
}

PmnsInterpreter *pmnsInterpreterCreate(MlirOperation module, const PmnsInterpreterSettings *settings,
                                       PmnsFaultCallback fault, void *faultData) {
  auto whole = dyn_cast<ModuleOp>(unwrap(module));
  if (!whole) {
    report(llvm::make_error<Fault>(unwrap(module)->getLoc(), "the interpreter takes a module"), fault,
           faultData);
    return nullptr;
  }
  Settings chosen;
  chosen.lanes = settings->lanes;
  chosen.through = unwrap(settings->through);
  chosen.target = unwrap(settings->target);
  chosen.packed = settings->packed;
  chosen.proof = settings->proof;
  chosen.steps = settings->steps;
  auto made = std::make_unique<PmnsInterpreter>();
  return report(Interpreter::of(whole, chosen).moveInto(made->held), fault, faultData) ? made.release()
                                                                                       : nullptr;
}

void pmnsInterpreterDestroy(PmnsInterpreter *interpreter) { delete interpreter; }

bool pmnsInterpreterRun(PmnsInterpreter *interpreter, MlirStringRef function, const PmnsDatum *operands,
                        PmnsTally *tally, PmnsOutcomeCallback out, void *data, PmnsFaultCallback fault,
                        void *faultData) {
  Outcome outcome;
  if (!report(interpreter->held->run(unwrap(function), fromC(*operands).items).moveInto(outcome), fault,
              faultData))
    return false;
  llvm::BumpPtrAllocator space;
  PmnsDatum results = toC({Datum::List, std::move(outcome.results)}, space),
            buffers = toC({Datum::List, std::move(outcome.buffers)}, space);
  *tally = toC(outcome.tally);
  out(&results, &buffers, data);
  return true;
}

bool pmnsInterpreterTryOut(PmnsInterpreter *interpreter, MlirStringRef function, unsigned trials,
                           uint64_t seed, PmnsInterpreter *against, PmnsTally *tally, PmnsFaultCallback fault,
                           void *faultData) {
  Trials wanted{trials, seed, against ? against->held.get() : nullptr, nullptr};
  Tally found;
  bool well = report(interpreter->held->tryOut(unwrap(function), wanted).moveInto(found), fault, faultData);
  *tally = toC(found);
  return well;
}
