// `limb.steps` keeps four integers for each step: its kind, to, from and amount.
#include "pmns/Dialect/Limb/Limb.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::limb;

constexpr size_t kFields = 4;
/// In the order of Step::Kind.
constexpr std::array<StringLiteral, 7> kKinds = {"add", "carry", "signed_carry", "shift",
                                                 "s32", "lo52",  "hi52"};

void StepsOp::build(OpBuilder &builder, OperationState &state, Type type, Value input, ArrayRef<Step> steps) {
  SmallVector<int64_t> code;
  for (const Step &step : steps)
    code.append({step.kind, step.to, step.from, step.amount});
  build(builder, state, type, input, builder.getDenseI64ArrayAttr(code));
}

SmallVector<Step> StepsOp::getSteps() {
  SmallVector<Step> steps;
  for (ArrayRef<int64_t> rest = getCode(); !rest.empty(); rest = rest.drop_front(kFields))
    steps.push_back({static_cast<Step::Kind>(rest[0]), rest[1], rest[2], rest[3]});
  return steps;
}

ParseResult StepsOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand input;
  SmallVector<int64_t> code;
  auto field = [&] {
    APInt value;
    SMLoc place = parser.getCurrentLocation();
    if (parser.parseInteger(value))
      return ParseResult(failure());
    if (!value.isSignedIntN(64))
      return ParseResult(parser.emitError(place, "a number in a step has more than 64 bits"));
    code.push_back(value.getSExtValue());
    return ParseResult(success());
  };
  auto step = [&]() -> ParseResult {
    StringRef kind;
    if (parser.parseKeyword(&kind))
      return failure();
    code.push_back(llvm::find(kKinds, kind) - kKinds.begin());
    return failure(parser.parseLParen() || field() || parser.parseComma() || field() || parser.parseComma() ||
                   field() || parser.parseRParen());
  };
  Type from, to;
  if (parser.parseOperand(input) || parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, step) ||
      parser.parseOptionalAttrDict(state.attributes) || parser.parseColonType(from) || parser.parseArrow() ||
      parser.parseType(to) || parser.resolveOperand(input, from, state.operands))
    return failure();
  state.getOrAddProperties<Properties>().code = parser.getBuilder().getDenseI64ArrayAttr(code);
  state.addTypes(to);
  return success();
}

void StepsOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getInput() << " [";
  llvm::interleaveComma(getSteps(), printer, [&](const Step &step) {
    printer << kKinds[step.kind] << '(' << step.to << ", " << step.from << ", " << step.amount << ')';
  });
  printer << ']';
  printer.printOptionalAttrDict((*this)->getAttrs(), {getCodeAttrName()});
  printer << " : " << getInput().getType() << " -> " << getType();
}

static bool hasValidAmount(const Step &step) {
  uint64_t magnitude = step.amount < 0 ? -static_cast<uint64_t>(step.amount) : step.amount;
  switch (step.kind) {
  case Step::Add:
    return true;
  case Step::Carry:
  case Step::SignedCarry:
    return step.amount > 0 && step.amount < 64;
  case Step::Shift:
    return llvm::isPowerOf2_64(magnitude) && llvm::isUInt<63>(magnitude);
  case Step::Signed32:
    return llvm::isInt<32>(step.amount);
  case Step::Low52:
  case Step::High52:
    break;
  }
  return llvm::isUInt<52>(magnitude);
}

LogicalResult StepsOp::verify() {
  ArrayRef<int64_t> code = getCode();
  int64_t size = sizeOf(getResult());
  if (code.size() % kFields || size < sizeOf(getInput()))
    return emitOpError("needs four integers for each step, and a result at least as long as the input");
  for (size_t i = 0; i < code.size(); i += kFields)
    if (static_cast<uint64_t>(code[i]) >= kKinds.size())
      return emitOpError() << "step " << i / kFields << " is of no known kind";
  for (auto [i, step] : llvm::enumerate(getSteps())) {
    if (std::min(step.to, step.from) < 0 || std::max(step.to, step.from) >= size ||
        (step.to == step.from) != (step.kind == Step::Add))
      return emitOpError() << "step " << i << " must name words below " << size
                           << ": the same one twice for add, and otherwise two";
    if (!hasValidAmount(step))
      return emitOpError() << "step " << i << ": " << kKinds[step.kind] << " cannot take " << step.amount;
  }
  return success();
}
