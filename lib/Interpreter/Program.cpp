#include "Program.h"

#include "EncodedOps.h"
#include "Faults.h"
#include "pmns/Dialect/Limb/Limb.h"
#include "pmns/Dialect/Word/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

/// Of calls and regions together. Each takes some of this process's stack.
constexpr unsigned kMaxDepth = 256;
/// Of all the values of a module.
constexpr size_t kMaxBytes = size_t{1} << 30;

Program::Program(Session &session, ModuleOp module, bool traced)
    : session(session), module(module), encodedOps(std::make_unique<EncodedOps>(session)),
      names(traced ? std::make_unique<AsmState>(module) : nullptr) {}

Program::~Program() = default;

template <typename From>
static void copyEach(const From &from, ArrayRef<Out> to) {
  for (auto [source, target] : llvm::zip(from, to))
    llvm::copy(source, target.begin());
}

static llvm::Error tooDeep(Operation *op) {
  return fault(op->getLoc(), "calls and regions are nested more than " + Twine(kMaxDepth) + " deep");
}

llvm::Expected<Action> Program::prepare(func::FuncOp function) { return prepareCall(function, {}); }

llvm::Error Program::prove(func::FuncOp function, ArrayRef<Bound> given, BoundMap &bounds) {
  if (!given.empty()) { // The caller's proof has gone through these ops already.
    for (auto [argument, bound] :
         llvm::zip(llvm::make_filter_range(function.getArguments(), isEncoded), given))
      bounds[argument] = bound;
    for (BoundedOp op : function.getOps<BoundedOp>()) {
      Bound bound = llvm::cantFail(rules.infer(op, op->getOperands(), bounds));
      for (Value result : llvm::make_filter_range(op->getResults(), isEncoded))
        bounds[result] = bound;
    }
    return llvm::Error::success();
  }
  if (!session.settings.proof || !hasEncodedOps(function))
    return llvm::Error::success();
  return capture(function.getLoc(), [&]() -> LogicalResult {
    std::optional<BoundMap> proved = prover.prove(function);
    if (proved)
      bounds = std::move(*proved);
    return success(proved.has_value());
  });
}

llvm::Expected<Action> Program::prepareCall(func::FuncOp function, SmallVector<Bound> given) {
  auto [entry, fresh] = bodies.try_emplace({function, std::move(given)});
  if (fresh) {
    Frame frame;
    auto body = std::make_unique<Body>();
    llvm::Error error = prove(function, entry->first.second, frame.bounds);
    if (!error)
      error = prepareBody(function.getBody(), frame, *body);
    if (error) {
      bodies.erase(entry);
      return error;
    }
    entry->second = std::move(body);
  }
  if (!entry->second)
    return fault(function, "calls itself, which the interpreter cannot follow");
  return [this, &body = *entry->second](ArrayRef<In> operands, ArrayRef<Out> results) {
    size_t mark = session.machine.memory.mark();
    copyEach(operands, body.arguments);
    llvm::Error error = run(body);
    copyEach(body.results, results);
    session.machine.memory.release(mark);
    return error;
  };
}

llvm::Error Program::place(ValueRange values, Operation *owner, Frame &frame, SmallVectorImpl<Out> &places) {
  for (Value value : values) {
    if (!session.canHold(value.getType()))
      return fault(owner,
                   llvm::formatv("has the type {0}, which the interpreter cannot hold", value.getType()));
    size_t count = session.wordsOf(value.getType());
    if (words.getBytesAllocated() + 8 * count > kMaxBytes)
      return fault(owner, "needs more than the " + Twine(kMaxBytes) + " bytes that all values may take");
    places.emplace_back(words.Allocate<uint64_t>(count), count);
    llvm::copy(SmallVector<uint64_t, 64>(count), places.back().begin());
    frame.places[value] = places.back();
  }
  return llvm::Error::success();
}

llvm::Error Program::prepareBody(Region &region, Frame &frame, Body &body) {
  Operation *owner = region.getParentOp();
  llvm::SaveAndRestore deeper(session.depth, session.depth + 1);
  if (session.depth > kMaxDepth)
    return tooDeep(owner);
  if (!region.hasOneBlock())
    return fault(owner, "must have a body of one block");
  if (llvm::Error error = place(region.getArguments(), owner, frame, body.arguments))
    return error;
  auto placeOf = [&](Value value) -> In { return frame.places.at(value); };
  for (Operation &op : region.front().without_terminator()) {
    Step &step = body.steps.emplace_back(Step{&op, {}, {}, {}});
    llvm::append_range(step.operands, llvm::map_range(op.getOperands(), placeOf));
    if (llvm::Error error = place(op.getResults(), &op, frame, step.results))
      return error;
    if (llvm::Error error = prepareOp(&op, frame).moveInto(step.action))
      return error;
    if (!step.action)
      return fault(&op, "cannot be interpreted");
  }
  body.terminator = &region.front().back();
  if (!isa<func::ReturnOp, scf::YieldOp, scf::ConditionOp>(body.terminator))
    return fault(body.terminator, "cannot be interpreted");
  llvm::append_range(body.results, llvm::map_range(body.terminator->getOperands(), placeOf));
  return llvm::Error::success();
}

llvm::Expected<Action> Program::prepareRegions(Operation *op, Frame &frame) {
  std::vector<Body> parts(op->getNumRegions());
  for (auto [region, body] : llvm::zip(op->getRegions(), parts))
    if (llvm::Error error = region.empty() ? llvm::Error::success() : prepareBody(region, frame, body))
      return error;
  if (isa<scf::IfOp>(op))
    return [this, parts = std::move(parts)](ArrayRef<In> operands, ArrayRef<Out> results) mutable {
      Body &taken = parts[operands[0][0] ? 0 : 1];
      llvm::Error error = taken.terminator ? run(taken) : llvm::Error::success();
      copyEach(taken.results, results);
      return error;
    };
  if (isa<scf::WhileOp>(op))
    return [this, parts = std::move(parts)](ArrayRef<In> operands, ArrayRef<Out> results) mutable {
      return runWhile(parts[0], parts[1], operands, results);
    };
  unsigned bits = session.machine.shapeOf(op->getOperand(0)).bits;
  if (bits > 64)
    return fault(op, "counts in more than 64 bits");
  return [this, bits, parts = std::move(parts)](ArrayRef<In> operands, ArrayRef<Out> results) mutable {
    return runFor(parts[0], bits, operands, results);
  };
}

llvm::Expected<Action> Program::prepareOp(Operation *op, Frame &frame) {
  auto boundsOf = [&](ValueRange values) {
    SmallVector<Bound> found;
    for (Value value : values)
      if (auto entry = frame.bounds.find(value); entry != frame.bounds.end())
        found.push_back(entry->second);
    return found;
  };
  if (auto call = dyn_cast<func::CallOp>(op)) {
    func::FuncOp callee = calleeOf(call, symbols);
    return prepareCall(callee,
                       callee->hasAttr(kOutlinedAttr) ? boundsOf(call.getOperands()) : SmallVector<Bound>());
  }
  if (auto call = dyn_cast<ForeignCallOp>(op))
    return fault(op, "calls " + call.getCallee() + " in another module, which the interpreter cannot follow");
  if (isa<scf::ForOp, scf::IfOp, scf::WhileOp>(op))
    return prepareRegions(op, frame);
  if (op->getNumRegions() || !op->getDialect())
    return Action();
  WalkResult strange = op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](TypeAttr held) {
    return session.canHold(held.getValue()) ? WalkResult::skip() : WalkResult::interrupt();
  });
  if (strange.wasInterrupted())
    return Action();
  if (isEncodedOp(op))
    return encodedOps->prepare(op, boundsOf(op->getResults()));
  Dialect *dialect = op->getDialect();
  return isa<ModArithDialect>(dialect)       ? prepareModArith(op, session.machine)
         : isa<arith::ArithDialect>(dialect) ? prepareArith(op, session.machine)
         : isa<limb::LimbDialect>(dialect)   ? prepareLimb(op, session.machine)
         : isa<word::WordDialect>(dialect)   ? prepareWord(op, session.machine)
                                             : Action();
}

llvm::Error Program::run(Body &body) {
  llvm::SaveAndRestore deeper(session.depth, session.depth + 1);
  if (session.depth > kMaxDepth)
    return tooDeep(body.terminator->getParentOp());
  session.tally.steps += body.steps.size() + 1;
  if (session.tally.steps > session.settings.steps)
    return fault(body.terminator->getParentOp()->getLoc(),
                 "the call takes more than " + Twine(session.settings.steps) + " steps", Fault::Endless);
  for (Step &step : body.steps) {
    for (Out result : step.results)
      std::fill(result.begin(), result.end(), 0);
    if (llvm::Error error = step.action(step.operands, step.results))
      return blame(step, std::move(error));
    if (names)
      trace(step);
  }
  return llvm::Error::success();
}

// The loop's results hold the carried values between iterations, for those may change places.
llvm::Error Program::runFor(Body &body, unsigned bits, ArrayRef<In> operands, ArrayRef<Out> results) {
  auto number = [&](size_t k) { return llvm::SignExtend64(operands[k][0], bits); };
  int64_t end = number(1), step = number(2);
  if (step <= 0)
    return precondition("needs a positive step, but has {0}", step);
  copyEach(operands.drop_front(3), results);
  for (int64_t i = number(0); i < end;) {
    body.arguments[0][0] = i & llvm::maskTrailingOnes<uint64_t>(bits);
    copyEach(results, ArrayRef(body.arguments).drop_front());
    if (llvm::Error error = run(body))
      return withNote(std::move(error), body.terminator->getParentOp()->getLoc(),
                      "in the iteration " + Twine(i) + " of this loop");
    copyEach(body.results, results);
    if (int64_t last = i; llvm::AddOverflow(last, step, i) || !llvm::isIntN(bits, i))
      return precondition("overflows its counter: {0} + {1} does not fit {2} bits", last, step, bits);
  }
  return llvm::Error::success();
}

llvm::Error Program::runWhile(Body &test, Body &body, ArrayRef<In> operands, ArrayRef<Out> results) {
  copyEach(operands, test.arguments);
  while (true) {
    if (llvm::Error error = run(test))
      return error;
    bool more = test.results[0][0];
    copyEach(ArrayRef(test.results).drop_front(), more ? ArrayRef(body.arguments) : results);
    if (!more)
      return llvm::Error::success();
    if (llvm::Error error = run(body))
      return error;
    copyEach(body.results, test.arguments);
  }
}

llvm::Error Program::blame(const Step &step, llvm::Error error) {
  Operation *op = step.op;
  if (error.isA<Fault>())
    return isa<func::CallOp>(op) ? withNote(std::move(error), op->getLoc(), "called from here")
                                 : std::move(error);
  Fault::Kind kind = error.isA<Precondition>() ? Fault::Undefined : Fault::Wrong;
  error = fault(op, llvm::toString(std::move(error)), kind);
  Data operands;
  for (auto [type, value] : llvm::zip(op->getOperandTypes(), step.operands))
    operands.push_back(session.read(type, value, /*exact=*/true));
  if (llvm::all_of(op->getOperandTypes(), isAddress))
    return error;
  return withNote(std::move(error), op->getLoc(), "its operands are " + textOf(operands));
}

void Program::trace(const Step &step) {
  raw_ostream &os = *session.settings.trace;
  for (auto [result, value] : llvm::zip(step.op->getResults(), step.results)) {
    if (isAddress(result.getType()))
      continue;
    if (auto place = step.op->getLoc()->findInstanceOf<FileLineColLoc>())
      os << "line " << place.getLine() << ": ";
    result.printAsOperand(os, *names);
    os << " = " << step.op->getName() << " gives " << textOf(session.read(result.getType(), value));
    if (isEncoded(result) && Encoding::isKnown(value))
      os << " as " << textOf(session.read(result.getType(), value, /*exact=*/true));
    os << "\n";
  }
}

} // namespace mlir::pmns::interpreter
