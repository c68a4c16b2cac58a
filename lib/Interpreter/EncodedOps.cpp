#include "EncodedOps.h"

#include "Faults.h"
#include "Lowered.h"
#include "ModArith.h"
#include "pmns/Conversion/Registration.h"
#include "pmns/Dialect/Limb/Limb.h"

#include "mlir/IR/IRMapping.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

bool isEncodedOp(Operation *op) {
  if (auto read = dyn_cast<ReadDigitsOp>(op))
    return isa<EncodedType>(read.getField());
  if (auto table = dyn_cast<TableOp>(op))
    return isa<EncodedType>(table.getElement());
  return isa<AllocaOp, AdvanceOp>(op) ? isa<EncodedType>(cast<TypeAttr>(op->getAttr("element")).getValue())
                                      : touchesEncoded(op);
}

/// Or the address of encoded values.
static bool holdsEncoded(Type type) {
  auto pointer = dyn_cast<PtrType>(type);
  return isa_and_present<EncodedType>(pointer ? pointer.getPointee() : type);
}

bool hasEncodedOps(Operation *root) {
  WalkResult found = root->walk([](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    bool encoded = function ? llvm::any_of(function.getArgumentTypes(), holdsEncoded) : isEncodedOp(op);
    return encoded ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found.wasInterrupted();
}

using Build = function_ref<FailureOr<SmallVector<Value>>(ImplicitLocOpBuilder &, ValueRange operands)>;

/// A module of one function, which takes the op's operands. One that the op takes twice is used twice.
static OwningOpRef<ModuleOp> moduleAround(Operation *op, TypeRange types, Build build) {
  ImplicitLocOpBuilder b(op->getLoc(), op->getContext());
  OwningOpRef<ModuleOp> module = b.create<ModuleOp>();
  b.setInsertionPointToEnd(module->getBody());
  auto function = b.create<func::FuncOp>("op", b.getFunctionType(types, {}));
  b.setInsertionPointToEnd(function.addEntryBlock());
  IRMapping last;
  last.map(op->getOperands(), function.getArguments());
  std::optional<SmallVector<Value>> results =
      build(b, llvm::map_to_vector(op->getOperands(), [&](Value operand) { return last.lookup(operand); }));
  if (!results)
    return nullptr;
  b.create<func::ReturnOp>(*results);
  updateSignature(function);
  return module;
}

static func::FuncOp functionOf(ModuleOp module) { return *module.getOps<func::FuncOp>().begin(); }

static Operation *cloneOn(ImplicitLocOpBuilder &b, Operation *op, ValueRange operands) {
  Operation *copy = b.clone(*op);
  copy->setOperands(operands);
  return copy;
}

static FailureOr<SmallVector<Value>> buildMeaning(ImplicitLocOpBuilder &b, Operation *op,
                                                  ValueRange operands) {
  if (const Registration *representation = findRepresentation(op->getName().getDialectNamespace())) {
    std::optional<Value> meaning =
        representation->meaning(b, op, operands, lifted(op->getResult(0).getType()));
    if (!meaning)
      return failure();
    return SmallVector<Value>{*meaning};
  }
  Operation *copy = cloneOn(b, op, operands);
  if (auto read = dyn_cast<ReadDigitsOp>(copy))
    read.setField(lifted(read.getField()));
  for (Value result : copy->getResults())
    result.setType(lifted(result.getType()));
  return SmallVector<Value>(copy->getResults());
}

/// Whatever stops the lowered op is the fault of that op, for its meaning was defined.
static llvm::Error inLowering(StringRef level, llvm::Error error) {
  bool endless = false;
  error = amend(std::move(error), [&](Fault &found) { endless = found.kind == Fault::Endless; });
  return endless ? std::move(error) : prefixed("goes wrong in " + level + ": ", std::move(error));
}

/// `limb.toeplitz` leaves open how a sum is divided between its parts, `fma` the order in which it is
/// rounded, and `mod52` its upper bits.
static bool leavesWordsOpen(Operation *op) {
  auto kind = op->getAttrOfType<limb::MultiplierAttr>("multiplier");
  return isa<limb::ToeplitzOp>(op) ||
         (kind && llvm::is_contained({limb::Multiplier::Fma, limb::Multiplier::Modulo52}, kind.getValue()));
}

/// One op in three ways: what it means, in `limb`, and perhaps in `word`.
class EncodedOps::Alone {
public:
  Alone(Session &session, Operation *op) : session(session), op(op) {
    for (Type type : op->getResultTypes())
      spare.emplace_back(session.wordsOf(type));
  }

  llvm::Error prepare() {
    OwningOpRef<ModuleOp> module =
        moduleAround(op, op->getOperandTypes(), [&](ImplicitLocOpBuilder &b, ValueRange operands) {
          return SmallVector<Value>(cloneOn(b, op, operands)->getResults());
        });
    if (llvm::Error error = prepareLevel(*module, /*toWord=*/false, limb))
      return error;
    mayDiffer = limb.code->has(leavesWordsOpen) && isEncoded(op->getResult(0));
    // Two lowerings of a table have two addresses.
    if (session.settings.through == "word" && llvm::none_of(op->getResultTypes(), isAddress))
      if (llvm::Error error = prepareLevel(*module, /*toWord=*/true, word))
        return error;
    // A value in memory has only its words.
    return isa<TableOp, AdvanceOp>(op) || isLoad(op) || isStore(op) ? llvm::Error::success()
                                                                    : prepareMeaning();
  }

  llvm::Error run(ArrayRef<In> operands, ArrayRef<Out> results, ArrayRef<Bound> bounds) {
    llvm::Expected<bool> known = runMeaning(operands, results);
    if (!known)
      return known.takeError();
    if (llvm::Error error = limb.action(operands, results))
      return inLowering("limb", std::move(error));
    size_t next = 0;
    for (auto [type, result, meant] : llvm::zip(op->getResultTypes(), results, spare)) {
      if (const Encoding *encoding = session.encodingOf(type)) {
        if (llvm::Error error =
                encoding->check(result, bounds.empty() ? nullptr : &bounds[next++], session.tally))
          return error;
      } else if (*known && !agree(type, result, meant)) {
        return violation("gives {0}, but should give {1}", textOf(session.read(type, result)),
                         textOf(session.read(type, meant)));
      }
    }
    if (auto table = dyn_cast<TableOp>(op); table && !std::exchange(tableChecked, true))
      return checkTable(table, Address::of(results[0]));
    return word.action ? runWord(operands, results, bounds) : llvm::Error::success();
  }

private:
  struct Level {
    std::unique_ptr<Lowered> code;
    Action action;
  };

  llvm::Error prepareLevel(ModuleOp module, bool toWord, Level &level) {
    if (llvm::Error error = Lowered::of(session, module, toWord).moveInto(level.code))
      return error;
    return level.code->prepare(functionOf(module)).moveInto(level.action);
  }

  llvm::Error prepareMeaning() {
    if (llvm::Error error = capture(op->getLoc(), [&] {
          plain = moduleAround(
              op, llvm::map_to_vector(op->getOperandTypes(), lifted),
              [&](ImplicitLocOpBuilder &b, ValueRange operands) { return buildMeaning(b, op, operands); });
          return success(static_cast<bool>(plain));
        }))
      return error;
    program = std::make_unique<Program>(session, *plain);
    return program->prepare(functionOf(*plain)).moveInto(meaning);
  }

  /// Gives each encoded result its meaning, and leaves that of any other in `spare`. False if they are
  /// unknown.
  llvm::Expected<bool> runMeaning(ArrayRef<In> operands, ArrayRef<Out> results) {
    if (!meaning)
      return false;
    SmallVector<In> in;
    SmallVector<Out> out;
    for (auto [type, operand] : llvm::zip(op->getOperandTypes(), operands)) {
      const Encoding *encoding = session.encodingOf(type);
      if (encoding && !Encoding::isKnown(operand))
        return false;
      in.push_back(encoding ? encoding->meaning(operand) : operand);
    }
    for (auto [type, result, meant] : llvm::zip(op->getResultTypes(), results, spare)) {
      const Encoding *encoding = session.encodingOf(type);
      out.push_back(encoding ? encoding->meaning(result) : Out(meant));
      if (encoding)
        result.back() = 1;
    }
    // The fault is this op's, whose location the shared meaning lacks.
    if (llvm::Error error = llvm::handleErrors(meaning(in, out), [](std::unique_ptr<Fault> found) {
          StringRef text = StringRef(found->remarks.front().text).split("' op ").second;
          return found->kind == Fault::Endless     ? llvm::Error(std::move(found))
                 : found->kind == Fault::Undefined ? precondition("{0}", text)
                                                   : violation("{0}", text);
        }))
      return error;
    return true;
  }

  /// An exponent has several lists of digits, of which the meaning is the least.
  bool agree(Type type, In found, In meant) const {
    auto read = dyn_cast<ReadDigitsOp>(op);
    if (!read)
      return found == meant;
    Shape shape = session.machine.shapeOf(type);
    ElemType field = fieldOfType(read.getField());
    BigInt p = field.getModulus();
    unsigned stride = llvm::alignTo(p.length(), kSecretRadix), degree = field.getDegree();
    return llvm::all_of(llvm::seq(shape.lanes), [&](unsigned lane) {
      APInt digits = shape.get(found, lane).zext(stride * degree);
      BigInt exponent;
      for (unsigned i = degree; i-- > 0;) {
        BigInt digit = toUnsigned(digits.extractBits(stride, stride * i));
        if (digit > p)
          return false;
        exponent = exponent * p + digit;
      }
      return leastDigits(exponent, p, degree) == toUnsigned(shape.get(meant, lane));
    });
  }

  llvm::Error checkTable(TableOp table, Address start) {
    Type type = table.getElement();
    Datum values(Datum::Buffer, table.getValues().getValues());
    llvm::Expected<Datum> held = session.readBuffer(type, values, contract(type), start);
    if (!held)
      return held.takeError();
    for (auto [k, found, meant] : llvm::enumerate(held->items, values.items))
      if ((found.kind == Datum::List ? found.items.front() : found) != meant)
        return violation("holds {0} as entry {1}, but should hold {2}", textOf(found), k, meant.integer);
    return llvm::Error::success();
  }

  llvm::Error runWord(ArrayRef<In> operands, ArrayRef<Out> results, ArrayRef<Bound> bounds) {
    for (auto [result, again] : llvm::zip(results, spare))
      llvm::copy(result, again.begin());
    if (llvm::Error error = word.action(operands, SmallVector<Out>(spare.begin(), spare.end())))
      return inLowering("word", std::move(error));
    if (mayDiffer) {
      const Encoding &encoding = *session.encodingOf(op->getResult(0).getType());
      llvm::Error error =
          encoding.check(spare.front(), bounds.empty() ? nullptr : &bounds.front(), session.tally);
      return error ? prefixed("goes wrong in word: it ", std::move(error)) : llvm::Error::success();
    }
    for (auto [type, result, again] : llvm::zip(op->getResultTypes(), results, spare))
      if (In(result) != In(again) &&
          session.read(type, result, /*exact=*/true) != session.read(type, again, /*exact=*/true))
        return violation("gives {0} in word, but {1} in limb",
                         textOf(session.read(type, again, /*exact=*/true)),
                         textOf(session.read(type, result, /*exact=*/true)));
    return llvm::Error::success();
  }

  Session &session;
  Operation *op;
  Level limb, word;
  OwningOpRef<ModuleOp> plain;
  std::unique_ptr<Program> program;
  Action meaning;
  std::vector<std::vector<uint64_t>> spare;
  bool tableChecked = false;
  /// Whether the two levels may give other words, so that each must be checked alone.
  bool mayDiffer = false;
};

EncodedOps::EncodedOps(Session &session) : session(session) {}

EncodedOps::~EncodedOps() = default;

llvm::Expected<Action> EncodedOps::prepare(Operation *op, SmallVector<Bound> bounds) {
  if (auto space = dyn_cast<AllocaOp>(op)) // The space must outlive a function of one op.
    return prepareAlloca(space, session.bytesOf(space.getElement()), session.machine);
  NamedAttrList attributes(op->getAttrDictionary());
  attributes.erase(kInsertedAttr);
  attributes.erase(kReasonAttr);
  SmallVector<const void *> key{op->getName().getAsOpaquePointer(),
                                attributes.getDictionary(op->getContext()).getAsOpaquePointer()};
  for (Type type : op->getResultTypes())
    key.push_back(type.getAsOpaquePointer());
  for (Value operand : op->getOperands()) {
    key.push_back(operand.getType().getAsOpaquePointer());
    key.append(llvm::count(op->getOperands(), operand) > 1
                   ? std::distance(op->operand_begin(), llvm::find(op->getOperands(), operand)) + 1
                   : 0,
               nullptr);
  }
  std::unique_ptr<Alone> &alone = known[key];
  if (!alone) {
    auto fresh = std::make_unique<Alone>(session, op);
    if (llvm::Error error = fresh->prepare())
      return error;
    alone = std::move(fresh);
  }
  return [&alone = *alone, bounds = std::move(bounds)](ArrayRef<In> operands, ArrayRef<Out> results) {
    return alone.run(operands, results, bounds);
  };
}

} // namespace mlir::pmns::interpreter
