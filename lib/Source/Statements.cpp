// A function's head, variables, calls, loops and branches.
#include "Folds.h"
#include "Writer.h"
#include "pmns/Dialect/ModArith/ModArith.h"
#include "pmns/Transforms/Notes.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::c {

static bool isPointer(Type type) { return isa<word::PtrType>(type); }
/// What a pointer in a variable, or in a result, is taken for.
constexpr Access kAnyAccess{/*words=*/false, /*writes=*/true};

static std::string typeOf(Type type) {
  return isPointer(type) ? "u8 *" : type.isInteger(128) ? "u128 " : "u64 ";
}

static bool hasCType(Type type) {
  return isPointer(type) || type.isIndex() || type.isInteger(128) ||
         (type.isInteger() && type.getIntOrFloatBitWidth() <= 64);
}

static llvm::Error refuse(Operation *op) {
  return llvm::createStringError("'" + op->getName().getStringRef() + "' has no form in C for these types");
}

Writer::Writer(Program &program, func::FuncOp function, Lines &out)
    : program(program), function(function), out(out), folds(findFolds(function)) {}

llvm::Error Writer::write() {
  constexpr uint64_t kSavedRegisters = 128;
  if (!llvm::all_of(function.getArgumentTypes(), hasCType))
    return refuse(function);
  writeHead();
  bool hasChain = false;
  function.walk([&](Operation *op) { hasChain |= isChain(op); });
  if (hasChain)
    out.declare("u64", "carry");
  for (auto slot : function.getOps<word::SlotOp>())
    write(slot);
  if (llvm::Error error = write(function.front()))
    return error;
  out.close();
  program.functions[function].stackBytes = kSavedRegisters + frameBytes + calleeBytes;
  return llvm::Error::success();
}

// Pointers that are written are r, r2 and so on, the others a, b and so on, and integers n, n2 and so on.
// A second result is stored through `out2`.
void Writer::writeHead() {
  constexpr unsigned kLetters = 8;
  const Program::Function &described = program.functions[function];
  SmallVector<std::string> parameters, unused;
  for (auto [argument, access] : llvm::zip(function.getArguments(), described.accesses)) {
    char letter = !isPointer(argument.getType()) ? 'n' : access.writes ? 'r' : 'a';
    unsigned count = ++counts[letter];
    std::string text = letter == 'a' && count <= kLetters ? std::string(1, static_cast<char>('a' + count - 1))
                                                          : letter + (count > 1 ? llvm::utostr(count) : "");
    name(argument, text);
    if (letter != 'n')
      addresses[argument].access = access;
    parameters.push_back((letter == 'n' ? typeOf(argument.getType()) : access.type()) + text);
    if (argument.use_empty())
      unused.push_back(text);
  }
  for (unsigned k = 1; k < function.getNumResults(); ++k)
    parameters.push_back(typeOf(function.getResultTypes()[k]) + "*out" + llvm::utostr(k + 1));
  frameBytes += 8 * parameters.size();

  out.put("");
  SmallVector<std::string> lines;
  if (auto notes = function->getAttrOfType<ArrayAttr>(kNotesAttr))
    for (Attribute note : notes)
      if (auto line = dyn_cast<StringAttr>(note))
        lines.push_back(line.str());
  out.comment(lines);
  out.open((described.isApart ? "PMNS_APART " : "static ") +
           (function.getNumResults() ? typeOf(function.getResultTypes()[0]) : "void ") + described.name +
           "(" + (parameters.empty() ? "void" : llvm::join(parameters, ", ")) + ")");
  for (const std::string &text : unused)
    out.assign("(void)" + text);
}

std::string Writer::declare(Type type, char letter, const std::string &initial) {
  std::string text = letter + llvm::utostr(++counts[letter]);
  out.declare(isPointer(type) ? "u8" : StringRef(typeOf(type)).trim(),
              (isPointer(type) ? "*" : "") + text + (initial.empty() ? "" : " = " + initial));
  frameBytes += type.isInteger(128) ? 16 : 8;
  return text;
}

Expression Writer::variable(const Expression &word) {
  return {declare(IntegerType::get(function.getContext(), 64), 'x', word.text), "", false, word.isHidden};
}

void Writer::name(Value value, const std::string &text) {
  if (isPointer(value.getType()))
    addresses[value] = {text, kAnyAccess};
  else
    expressions[value] = {text};
}

void Writer::define(Value result, const Expression &expression) {
  bool isAlias = expression.isHidden && llvm::all_of(expression.text, llvm::isAlnum); // Those never change.
  if (isAlias || folds.contains(result.getDefiningOp()) || isSymbolic(result.getDefiningOp())) {
    expressions[result] = expression;
  } else if (!result.use_empty()) {
    name(result, declare(result.getType(), 'x', expression.text));
    expressions[result].isHidden = expression.isHidden;
  }
}

Expression Writer::operator[](Value value) {
  return isPointer(value.getType()) ? anyPointer(addresses.at(value), kAnyAccess) : expressions.at(value);
}

Expressions Writer::all(ValueRange values) {
  return llvm::map_to_vector(values, [&](Value value) { return (*this)[value]; });
}

llvm::Error Writer::write(Block &block, ArrayRef<std::string> targets) {
  for (Operation &op : block) {
    if (auto yield = dyn_cast<scf::YieldOp>(op))
      assignAll(targets, yield);
    else if (llvm::Error error = write(&op))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error Writer::write(Operation *op) {
  if (!llvm::all_of(op->getResultTypes(), hasCType))
    return refuse(op);
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return write(loop);
  if (auto choice = dyn_cast<scf::IfOp>(op))
    return write(choice);
  bool isWritten =
      TypeSwitch<Operation *, bool>(op)
          .Case<func::CallOp, func::ReturnOp, word::TableOp, word::OffsetOp, word::StoreOp, word::SelectOp>(
              [&](auto typed) { return write(typed), true; })
          .Case([&](word::SlotOp slot) { return addresses.contains(slot); })
          .Case([&](word::LoadOp typed) { return define(typed, load(typed)), true; })
          .Default([&](Operation *) { return writeChain(op) || writeExtended(op); });
  if (isWritten)
    return llvm::Error::success();
  if (op->getNumResults() != 1)
    return refuse(op);
  std::optional<Expression> value = conversion(op);
  if (!value)
    value = op->getResult(0).getType().isInteger(128) ? onWideIntegers(op) : onWords(op);
  if (!value)
    return refuse(op);
  define(op->getResult(0), *value);
  return llvm::Error::success();
}

llvm::Error Writer::write(scf::ForOp loop) {
  SmallVector<std::string> targets;
  for (auto [first, current, result] :
       llvm::zip(loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    targets.push_back(declare(first.getType(), 'v', (*this)[first].text));
    name(current, targets.back());
    name(result, targets.back());
  }
  Value index = loop.getInductionVar();
  std::string counter = "i" + llvm::utostr(++counts['i']);
  name(index, counter);
  auto isNatural = [](Value bound) { return getConstantIntValue(bound).value_or(-1) >= 0; };
  std::string test =
      isNatural(loop.getLowerBound()) && isNatural(loop.getUpperBound())
          ? counter + " < " + (*this)[loop.getUpperBound()].text
          : cast("s64", withSign(index)).text + " < " + cast("s64", withSign(loop.getUpperBound())).text;
  std::string next = isConstantIntValue(loop.getStep(), 1) ? counter + "++"
                                                           : counter + " += " + (*this)[loop.getStep()].text;
  if (widthOf(index) < 64)
    next += ", " + counter + " &= " + literal(llvm::maxUIntN(widthOf(index))).text;
  out.open("for (u64 " + counter + " = " + (*this)[loop.getLowerBound()].text + "; " + test + "; " + next +
           ")");
  llvm::Error error = write(*loop.getBody(), targets);
  --counts['i']; // Counters go by depth.
  out.close();
  return error;
}

llvm::Error Writer::write(scf::IfOp choice) {
  SmallVector<std::string> targets;
  for (Value result : choice.getResults())
    name(result, targets.emplace_back(declare(result.getType(), 'v')));
  out.open("if (" + (*this)[choice.getCondition()].text + ")");
  if (llvm::Error error = write(*choice.thenBlock(), targets))
    return error;
  if (Block *other = choice.elseBlock()) {
    out.close("");
    out.open("} else");
    if (llvm::Error error = write(*other, targets))
      return error;
  }
  out.close();
  return llvm::Error::success();
}

bool Writer::reads(Value value, Value variable) {
  Operation *op = value.getDefiningOp();
  return value == variable ||
         (op && (folds.contains(op) || isSymbolic(op) || multipleOf(value).value != value) &&
          llvm::any_of(op->getOperands(), [&](Value operand) { return reads(operand, variable); }));
}

// The assignments happen together. So a value that reads an earlier target is kept apart first.
void Writer::assignAll(ArrayRef<std::string> targets, scf::YieldOp yield) {
  auto loop = dyn_cast<scf::ForOp>(yield->getParentOp());
  SmallVector<std::string> values;
  for (auto [k, value] : llvm::enumerate(yield.getOperands())) {
    values.push_back((*this)[value].text);
    if (loop && llvm::any_of(loop.getRegionIterArgs().take_front(k),
                             [&, value = value](Value earlier) { return reads(value, earlier); }))
      values.back() = declare(value.getType(), 'x', values.back());
  }
  for (auto [target, value] : llvm::zip(targets, values))
    if (target != value)
      out.assign(Twine(target) + " = " + value);
}

void Writer::write(func::CallOp op) {
  func::FuncOp callee = program.calleeOf(op);
  const Program::Function &described = program.functions[callee];
  calleeBytes = std::max(calleeBytes, described.stackBytes);
  Expressions arguments;
  for (auto [operand, access] : llvm::zip(op.getOperands(), described.accesses)) {
    if (!isPointer(operand.getType()))
      arguments.push_back((*this)[operand]);
    else if (callee->hasAttr(modarith::kOutlinedAttr)) // It has no branch, and so uses every pointer.
      arguments.push_back(pointer(addresses.at(operand), access));
    else
      arguments.push_back(anyPointer(addresses.at(operand), access));
  }
  for (unsigned k = 1; k < op.getNumResults(); ++k) {
    std::string text = declare(op.getType(k), 'x');
    name(op.getResult(k), text);
    arguments.push_back({"&" + text});
  }
  Expression whole = call(described.name, arguments);
  if (op.getNumResults() && !op.getResult(0).use_empty())
    define(op.getResult(0), whole);
  else
    out.put(whole.text + ";");
}

void Writer::write(func::ReturnOp op) {
  for (unsigned k = 1; k < op.getNumOperands(); ++k)
    out.assign("*out" + Twine(k + 1) + " = " + (*this)[op.getOperand(k)].text);
  if (op.getNumOperands())
    out.put("return " + (*this)[op.getOperand(0)].text + ";");
}

} // namespace mlir::pmns::c
