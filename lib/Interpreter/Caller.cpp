#include "Caller.h"

#include "EncodedOps.h"
#include "Faults.h"
#include "pmns/Analysis/Memory.h"
#include "pmns/Conversion/Passes.h"
#include "pmns/Dialect/Word/Word.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSwitch.h"

#include <cfenv>

namespace mlir::pmns::interpreter {
using namespace modarith;

/// Negative if there is none of that name.
static int roundingMode(StringRef name) {
  return llvm::StringSwitch<int>(name)
      .Case("nearest", FE_TONEAREST)
      .Case("up", FE_UPWARD)
      .Case("down", FE_DOWNWARD)
      .Case("zero", FE_TOWARDZERO)
      .Default(-1);
}

static llvm::Error check(const Settings &settings, Location location) {
  if (!llvm::isPowerOf2_32(settings.lanes) || settings.lanes > 16)
    return fault(location, "lanes must be 1, 2, 4, 8 or 16, not " + Twine(settings.lanes));
  if (settings.packed && settings.lanes != 1)
    return fault(location, "packed takes one lane, not " + Twine(settings.lanes));
  if (!llvm::is_contained({"", "limb", "word"}, StringRef(settings.through)))
    return fault(location, "through must be limb or word, not '" + settings.through + "'");
  if (roundingMode(settings.rounding) < 0)
    return fault(location, "rounding must be nearest, up, down or zero, not '" + settings.rounding + "'");
  return capture(location, [&] { return success(findTarget(settings.target, location)); });
}

llvm::Expected<std::unique_ptr<Caller>> Caller::of(ModuleOp module, const Settings &settings) {
  if (llvm::Error error = check(settings, module.getLoc()))
    return error;
  if (llvm::Error error = capture(module.getLoc(), [&] { return verify(module); }))
    return error;
  module.getContext()->loadDialect<ModArithDialect, func::FuncDialect>();
  auto caller = std::make_unique<Caller>(module, settings);
  if (llvm::Error error = caller->checkContracts())
    return error;
  return caller;
}

Caller::Caller(ModuleOp original, const Settings &settings)
    : module(original.clone()), session(*module, settings), program(session, *module, settings.trace),
      lowSession(*module, settings) {}

llvm::Error Caller::checkContracts() {
  if (!hasEncodedOps(*module))
    return llvm::Error::success();
  return capture(module->getLoc(), [&] {
    auto isSound = [](const modarith::Memory &memory) { return succeeded(memory.verify(/*report=*/true)); };
    return success(succeeded(verifyContracts(*module)) &&
                   (!session.settings.proof || llvm::all_of(findMemories(*module), isSound)));
  });
}

// A lowering may merge neighbouring ops, and places the buffers between functions. No op alone shows that.
llvm::Error Caller::prepareLowered(Entry &entry) {
  StringRef through = session.settings.through;
  bool silent =
      !entry.function.getNumResults() && llvm::none_of(entry.function.getArgumentTypes(), isAddress);
  if (through.empty() || (silent && hasEncodedOps(entry.function)))
    return llvm::Error::success();
  if (!lowered) {
    auto inWord = [](Operation *op) {
      return WalkResult(failure(isa_and_present<word::WordDialect>(op->getDialect())));
    };
    if (module->walk(inWord).wasInterrupted())
      return llvm::Error::success();
    if (llvm::Error error = Lowered::of(lowSession, *module, through == "word").moveInto(lowered))
      return error;
    lowSession.machine.packedWords = lowered->packedWords;
  }
  return lowered->prepare(entry.function).moveInto(entry.lowered);
}

/// What the first op to use the memory, as other than bytes, takes it to hold. Null if no op uses it.
static Type contentOf(Value address, Program &program) {
  Type bytes;
  SetVector<Value> aliases;
  aliases.insert(address);
  for (size_t next = 0; next < aliases.size(); ++next) {
    Value alias = aliases[next];
    if (auto pointer = dyn_cast<PtrType>(alias.getType()); pointer && pointer.getPointee())
      return pointer.getPointee();
    for (OpOperand &use : alias.getUses()) {
      Operation *user = use.getOwner();
      if (Type used = contentUsed(user); used && !used.isInteger(8))
        return used;
      if (auto call = dyn_cast<func::CallOp>(user)) {
        aliases.insert(program.find(call.getCallee()).getArgument(use.getOperandNumber()));
        continue;
      }
      bytes = IntegerType::get(address.getContext(), 8);
      if (auto loop = dyn_cast<LoopLikeOpInterface>(user))
        aliases.insert(loop.getTiedLoopRegionIterArg(&use));
      else if (user->getNumResults() == 1 && isAddress(user->getResult(0).getType()))
        aliases.insert(user->getResult(0));
    }
  }
  return bytes;
}

static Bound statedIn(Attribute attribute) {
  auto stated = dyn_cast_if_present<IntArrayAttr>(attribute);
  return stated ? stated.getValues() : Bound();
}

static Parameter parameterOf(func::FuncOp function, BlockArgument argument, Program &program) {
  Parameter parameter{argument, argument.getType(), isAddress(argument.getType()), std::nullopt};
  auto pointer = dyn_cast<PtrType>(parameter.type);
  Bound stated =
      pointer ? pointer.getBound() : statedIn(function.getArgAttr(argument.getArgNumber(), kBoundAttr));
  if (parameter.isBuffer)
    parameter.type = contentOf(argument, program);
  // An outlined function has the bounds of its callers.
  if (isa_and_present<EncodedType>(parameter.type) && !function->hasAttr(kOutlinedAttr))
    parameter.bound = contract(parameter.type, stated);
  return parameter;
}

llvm::Expected<Entry &> Caller::find(StringRef name) {
  if (auto found = entries.find(name); found != entries.end())
    return found->second;
  Entry entry{program.find(name), {}, {}, {}};
  if (!entry.function)
    return fault(module->getLoc(), "there is no function @" + name);
  if (llvm::Error error = program.prepare(entry.function).moveInto(entry.direct))
    return error;
  if (llvm::Error error = prepareLowered(entry))
    return error;
  for (BlockArgument argument : entry.function.getArguments()) {
    entry.parameters.push_back(parameterOf(entry.function, argument, program));
    if (Type type = entry.parameters.back().type; type && !session.canHold(type))
      return fault(entry.function,
                   llvm::formatv("has the type {0}, which the interpreter cannot hold", type));
  }
  return entries.try_emplace(name, std::move(entry)).first->second;
}

/// What a buffer holds. If the function uses it only under another name, that decides.
static Type contentAt(const Entry &entry, ArrayRef<Datum> operands, size_t k) {
  Type type = entry.parameters[k].type;
  for (auto [other, operand] : llvm::zip(entry.parameters, operands))
    if (!type && other.isBuffer && operand.kind == Datum::Alias && operand.integer == static_cast<int64_t>(k))
      type = other.type;
  return operands[k].bytes ? IntegerType::get(entry.function->getContext(), 8) : type;
}

llvm::Expected<Outcome> Caller::invoke(Session &runner, const Entry &entry, Action &action,
                                       ArrayRef<Datum> operands) {
  Memory &memory = runner.machine.memory;
  func::FuncOp function = entry.function;
  auto release = llvm::make_scope_exit([&memory, mark = memory.mark()] { memory.release(mark); });
  auto refuse = [&](size_t k, StringRef when, llvm::Error error) {
    return fault(function.getLoc(), llvm::formatv("operand {0} of @{1}{2} {3}", k, function.getName(), when,
                                                  llvm::toString(std::move(error))));
  };
  auto typeOf = [&](size_t k) { return contentAt(entry, operands, k); };
  std::vector<std::vector<uint64_t>> in, out;
  for (auto [k, parameter] : llvm::enumerate(entry.parameters)) {
    Out words = in.emplace_back(runner.wordsOf(parameter.argument.getType()));
    if (parameter.isBuffer && operands[k].kind == Datum::Alias) {
      const BigInt &other = operands[k].integer;
      if (other < 0 || other >= static_cast<int64_t>(k) || operands[other.low()].kind != Datum::Buffer)
        return refuse(k, "", violation("is &{0}, but that is no earlier buffer", other));
      llvm::copy(in[other.low()], words.begin());
      continue;
    }
    Address start;
    if (llvm::Error error = parameter.isBuffer
                                ? runner.writeBuffer(typeOf(k), operands[k], parameter.bound).moveInto(start)
                                : runner.write(parameter.type, operands[k], parameter.bound, words))
      return refuse(k, "", std::move(error));
    if (parameter.isBuffer)
      start.to(words);
  }
  for (Type type : function.getResultTypes())
    out.emplace_back(runner.wordsOf(type));

  runner.tally = {/*calls=*/1};
  memory.overrun = {};
  int usual = std::fegetround();
  std::fesetround(roundingMode(runner.settings.rounding));
  llvm::Error failed =
      action(SmallVector<In>(in.begin(), in.end()), SmallVector<Out>(out.begin(), out.end()));
  std::fesetround(usual);
  for (auto [k, parameter] : llvm::enumerate(entry.parameters))
    if (parameter.isBuffer && memory.overrun.block && Address::of(in[k]).block == memory.overrun.block)
      overrun = {k, static_cast<size_t>(memory.overrun.offset)};
  if (failed)
    return failed.isA<Fault>() ? std::move(failed) : fault(function, llvm::toString(std::move(failed)));

  Outcome outcome{{}, {}, runner.tally};
  for (auto [k, type, words] : llvm::enumerate(function.getResultTypes(), out)) {
    // The lowered function gives only words.
    if (const Encoding *encoding = runner.encodingOf(type); encoding && !Encoding::isKnown(words)) {
      MaybeBound bound = runner.settings.proof && !function->hasAttr(kOutlinedAttr)
                             ? contract(type, statedIn(function.getResultAttr(k, kBoundAttr)))
                             : std::nullopt;
      if (llvm::Error error = encoding->check(words, orNull(bound), runner.tally))
        return fault(function.getLoc(), llvm::formatv("result {0} of @{1} {2}", k, function.getName(),
                                                      llvm::toString(std::move(error))));
    }
    outcome.results.push_back(runner.read(type, words));
  }
  for (auto [k, parameter] : llvm::enumerate(entry.parameters))
    if (operands[k].kind == Datum::Buffer)
      if (llvm::Error error = runner.readBuffer(typeOf(k), operands[k], parameter.bound, Address::of(in[k]))
                                  .moveInto(outcome.buffers.emplace_back()))
        return refuse(k, ", after the call,", std::move(error));
  return outcome;
}

Data allOf(const Outcome &outcome) {
  Data all = outcome.results;
  llvm::append_range(all, outcome.buffers);
  return all;
}

llvm::Expected<Outcome> Caller::call(Entry &entry, ArrayRef<Datum> operands) {
  Location location = entry.function.getLoc();
  StringRef name = entry.function.getName(), level = session.settings.through;
  overrun.reset();
  if (operands.size() != entry.parameters.size())
    return fault(location, llvm::formatv("@{0} takes {1} operands, but is given {2}", name,
                                         entry.parameters.size(), operands.size()));
  auto text = [&] { return textOfCall(name, operands, {}); };
  llvm::Expected<Outcome> outcome = invoke(session, entry, entry.direct, operands);
  if (!outcome)
    return withNote(outcome.takeError(), location, "in the call " + text());
  if (!entry.lowered)
    return outcome;
  llvm::Expected<Outcome> again = invoke(lowSession, entry, entry.lowered, operands);
  if (!again)
    return amend(again.takeError(), [&](Fault &found) { // The original is defined on these operands.
      found.kind = found.kind == Fault::Undefined ? Fault::Wrong : found.kind;
      found.remarks.push_back({location, "in the call " + text() + ", once it is lowered to " + level.str()});
    });
  if (allOf(*outcome) != allOf(*again))
    return fault(location, llvm::formatv("{0} gives {1} once it is lowered to {2}, but should give {3}",
                                         text(), textOf(allOf(*again)), level, textOf(allOf(*outcome))));
  outcome->tally.steps += again->tally.steps;
  return outcome;
}

} // namespace mlir::pmns::interpreter
