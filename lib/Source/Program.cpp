#include "Program.h"
#include "Waste.h"

#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Dialect/Word/Word.h"
#include "pmns/Transforms/Notes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::c {

Multiple multipleOf(Value bytes) {
  Operation *op = bytes.getDefiningOp();
  if (isa_and_present<arith::MulIOp, arith::ShLIOp>(op))
    if (std::optional<int64_t> amount = getConstantIntValue(op->getOperand(1));
        amount && *amount > 0 && *amount < (isa<arith::MulIOp>(op) ? INT32_MAX : 31))
      return {op->getOperand(0), isa<arith::MulIOp>(op) ? *amount : int64_t{1} << *amount};
  return {bytes, 1};
}

/// The call, if the function only passes its arguments on.
static func::CallOp onlyCall(func::FuncOp function) {
  auto call = dyn_cast<func::CallOp>(function.front().front());
  Operation *end = function.front().getTerminator();
  return call && call->getNextNode() == end && llvm::equal(call.getOperands(), function.getArguments()) &&
                 llvm::equal(call.getResults(), end->getOperands())
             ? call
             : nullptr;
}

/// Its title, or else its symbol less the label of its module.
static StringRef shortName(func::FuncOp function) {
  if (auto title = function->getAttrOfType<StringAttr>(kTitleAttr))
    return title;
  auto [label, rest] = function.getName().split('.');
  StringRef name = rest.split('.').second;
  return name.empty() ? function.getName() : name;
}

Program::Program(ArrayRef<ModuleOp> modules, const LinkOptions &options) : prefix(options.prefix + "_") {
  relays = ModuleOp::create(ModuleOp(modules.front()).getLoc());
  for (const Relay &relay : options.relays)
    defineRelay(relay);
  SmallVector<ModuleOp> all(modules);
  all.push_back(*relays);
  for (ModuleOp module : all)
    for (auto function : module.getOps<func::FuncOp>())
      if (function.isPublic())
        publics[function.getName()] = function;
}

void Program::defineRelay(const Relay &relay) {
  auto b = ImplicitLocOpBuilder::atBlockEnd(relays->getLoc(), relays->getBody());
  Type pointer = b.getType<word::PtrType>();
  auto function = b.create<func::FuncOp>(relay.name, b.getFunctionType({pointer, pointer}, {}));
  b.setInsertionPointToStart(function.addEntryBlock());
  Value count = b.create<arith::ConstantIntOp>(llvm::divideCeil(relay.bytes, 8), 64);
  Value buffer = b.create<word::SlotOp>(b.getI64Type(), count);
  b.create<func::CallOp>(relay.first, TypeRange(), ValueRange{buffer, function.getArgument(1)});
  b.create<func::CallOp>(relay.second, TypeRange(), ValueRange{function.getArgument(0), buffer});
  b.create<func::ReturnOp>();
}

std::string Program::nameFor(const Twine &wish) {
  std::string stem = wish.str();
  std::replace_if(stem.begin(), stem.end(), [](char letter) { return !llvm::isAlnum(letter); }, '_');
  while (StringRef(stem + "_").starts_with(prefix))
    stem.insert(0, "x");
  std::string name = stem;
  for (unsigned count = 2; !taken.insert(name).second; ++count)
    name = stem + "_v" + std::to_string(count);
  return name;
}

StringRef Program::nameOf(ElementsAttr table) {
  std::string &name = tables[table];
  if (name.empty())
    name = nameFor("k_" + Twine(tables.size()));
  return name;
}

func::FuncOp Program::find(func::CallOp call) {
  auto own = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
  return own && !own.isExternal() ? own : publics.lookup(call.getCallee());
}

llvm::Expected<func::FuncOp> Program::add(StringRef symbol) {
  func::FuncOp function = publics.lookup(symbol);
  if (!function)
    return llvm::createStringError("'" + symbol + "' is missing");
  return add(function, shortName(function));
}

llvm::Expected<func::FuncOp> Program::add(func::FuncOp function, StringRef name) {
  if (functions.contains(function))
    return function;
  if (!entered.insert(function).second || !function.getBody().hasOneBlock())
    return llvm::createStringError("'" + function.getName() + "' calls itself, or has no body of one block");
  removeWaste(function);
  SmallVector<func::CallOp> calls;
  function.walk([&](func::CallOp call) { calls.push_back(call); });
  bool forwards = onlyCall(function) != nullptr;
  for (func::CallOp call : calls) {
    func::FuncOp callee = find(call);
    if (!callee)
      return llvm::createStringError("'" + call.getCallee() + "' is missing");
    // A function that only stands for another lends it its name, which is the one that users know.
    bool lends = forwards && !callee->hasAttr(modarith::kOutlinedAttr);
    if (llvm::Error error = add(callee, lends ? name : shortName(callee)).moveInto(callee))
      return error;
    callees[call] = callee;
  }
  entered.erase(function);
  if (forwards)
    return calleeOf(calls.front());

  Function described;
  bool isPlain = function->hasAttr(modarith::kOutlinedAttr) && !function->hasAttr(kOnElementsAttr);
  described.name = nameFor((isPlain ? "words_" : function->hasAttr(kOnElementsAttr) ? "fe_" : "do_") + name);
  for (Value argument : function.getArguments())
    follow(argument, described.accesses.emplace_back());
  functions.insert({function, std::move(described)});
  return function;
}

void Program::follow(Value pointer, Access &access) {
  if (!isa<word::PtrType>(pointer.getType()))
    return;
  auto isWords = [](Type type, unsigned alignment) {
    return alignment >= 8 && (type.isInteger(64) || type.isInteger(128));
  };
  for (OpOperand &use : pointer.getUses()) {
    Access own =
        TypeSwitch<Operation *, Access>(use.getOwner())
            .Case([&](word::OffsetOp step) {
              follow(step, access);
              return Access{
                  getConstantIntValue(step.getBytes()).value_or(multipleOf(step.getBytes()).factor) % 8 == 0};
            })
            .Case([&](word::LoadOp load) { return Access{isWords(load.getType(), load.getAlignment())}; })
            .Case([&](word::StoreOp store) {
              return Access{isWords(store.getValue().getType(), store.getAlignment()), true};
            })
            .Case<word::MacRowOp, word::FinishSquareOp, word::ReduceOnceOp>([](auto) { return Access(); })
            .Case([&](word::MacRowInPlaceOp) { return Access{true, use.getOperandNumber() == 0}; })
            .Case(
                [&](func::CallOp call) { return functions[calleeOf(call)].accesses[use.getOperandNumber()]; })
            .Default(Access{false, true});
    access = {access.words && own.words, access.writes || own.writes};
  }
}

} // namespace mlir::pmns::c
