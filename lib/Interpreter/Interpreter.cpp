#include "Comparison.h"
#include "Faults.h"
#include "Operands.h"

namespace mlir::pmns::interpreter {

std::string textOfCall(StringRef function, ArrayRef<Datum> operands, const Outcome &outcome) {
  std::string results = textOf(allOf(outcome));
  return llvm::formatv("@{0}({1}){2}{3}", function, textOf(operands), results.empty() ? "" : " = ", results);
}

Interpreter::Interpreter(std::unique_ptr<Caller> caller) : caller(std::move(caller)) {}

Interpreter::~Interpreter() = default;

llvm::Expected<std::unique_ptr<Interpreter>> Interpreter::of(ModuleOp module, const Settings &settings) {
  llvm::Expected<std::unique_ptr<Caller>> caller = Caller::of(module, settings);
  if (!caller)
    return caller.takeError();
  return std::unique_ptr<Interpreter>(new Interpreter(std::move(*caller)));
}

llvm::Expected<Outcome> Interpreter::run(StringRef function, ArrayRef<Datum> operands) {
  llvm::Expected<Entry &> entry = caller->find(function);
  if (!entry)
    return entry.takeError();
  return caller->call(*entry, operands);
}

/// The model says which operands are allowed: it alone may be undefined on them.
static llvm::Expected<Outcome> callBoth(const Comparison &pair, Entry &entry, ArrayRef<Datum> operands,
                                        std::optional<Overrun> &overrun) {
  auto becomes = [](Fault::Kind kind) {
    return [kind](Fault &found) { found.kind = found.kind == Fault::Endless ? found.kind : kind; };
  };
  Data translated = pair.translate(operands);
  llvm::Expected<Outcome> expected = pair.reference.call(pair.model, translated);
  if (!expected) {
    if (std::optional<Overrun> past = pair.reference.overrun)
      overrun = {pair.counterpart(past->operand), past->bytes};
    return amend(expected.takeError(), becomes(Fault::Undefined));
  }
  llvm::Expected<Outcome> found = pair.caller.call(entry, operands);
  if (!found)
    return amend(found.takeError(), becomes(Fault::Wrong));
  if (llvm::Error error = pair.compare(translated, *found, *expected))
    return error;
  return found;
}

llvm::Expected<Tally> Interpreter::tryOut(StringRef function, const Trials &trials) {
  llvm::Expected<Entry &> entry = caller->find(function);
  if (!entry)
    return entry.takeError();
  if (!trials.count)
    return fault(entry->function.getLoc(), "trials must be at least 1");
  std::optional<Comparison> pair;
  if (trials.against) {
    llvm::Expected<Entry &> model = trials.against->caller->find(function);
    if (!model)
      return model.takeError();
    if (llvm::Error error = pair.emplace(*caller, *entry, *trials.against->caller, *model).checkSignatures())
      return error;
  }
  Operands source(caller->session, entry->function, pair ? pair->ours : entry->parameters, trials.seed,
                  pair && pair->isAbreast());
  Tally total;
  for (unsigned count = entry->parameters.empty() ? 1 : trials.count; total.calls + total.skipped < count;) {
    llvm::Expected<Data> operands = source.draw(total.calls + total.skipped);
    if (!operands)
      return operands.takeError();
    std::optional<Overrun> overrun;
    llvm::Expected<Outcome> outcome =
        pair ? callBoth(*pair, *entry, *operands, overrun) : caller->call(*entry, *operands);
    if (outcome) {
      ++total.calls;
      total.steps += outcome->tally.steps;
      total.checked += outcome->tally.checked;
      total.share = std::max(total.share, outcome->tally.share);
      if (trials.observe)
        trials.observe(*operands, *outcome);
      continue;
    }
    bool undefined = false;
    llvm::Error error =
        amend(outcome.takeError(), [&](Fault &found) { undefined = found.kind == Fault::Undefined; });
    overrun = pair ? overrun : caller->overrun;
    if (!overrun || !source.lengthen(*overrun)) {
      if (!undefined || count == 1)
        return error;
      if (++total.skipped == count)
        return withNote(std::move(error), entry->function.getLoc(), "no drawn operands were allowed");
    }
    llvm::consumeError(std::move(error));
  }
  return total;
}

} // namespace mlir::pmns::interpreter
