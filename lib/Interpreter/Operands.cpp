#include "Operands.h"

#include "Faults.h"
#include "Field.h"
#include "Words.h"
#include "pmns/Dialect/Word/Word.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::pmns::interpreter {
using namespace modarith;

constexpr int64_t kMaxCount = 5;
constexpr size_t kMaxLength = size_t{1} << 14;

Operands::Operands(Session &session, func::FuncOp function, SmallVector<Parameter> given, uint64_t seed,
                   bool uniform)
    : session(session), function(function), parameters(std::move(given)), draws(seed), uniform(uniform),
      lengths(parameters.size(), 1) {

  function.getBody().walk([&](Operation *op) {
    counts |= op->getNumRegions() || isa<func::CallOp, PublicEntryOp>(op) ||
              llvm::any_of(op->getOperandTypes(), isAddress);
  });
  for (const Parameter &parameter : parameters)
    corners.push_back(parameter.bound ? session.encodingOf(parameter.type)->forms->corners(*parameter.bound)
                                      : SmallVector<Form>());
}

bool Operands::lengthen(const Overrun &overrun) {
  Type type = parameters[overrun.operand].type;
  size_t &length = lengths[overrun.operand];
  length = std::max(2 * length, type && type.isInteger(8) ? overrun.bytes : 0);
  return length <= kMaxLength;
}

BigInt Operands::drawInteger(const BigInt &low, const BigInt &high, Corner corner) {
  if (!corner)
    return draws.below(2) ? draws.extreme(low, high) : draws.uniform(low, high);
  const BigInt ends[] = {high, low, std::min(high, BigInt(1)), low < 0 ? -1 : high >> 1, 0};
  return ends[*corner % std::size(ends)];
}

/// The extension whose coefficients a secret integer holds, if an op encodes it.
static ElemType extensionHeldBy(Value secret) {
  for (Operation *user : secret.getUsers())
    if (user->getNumOperands() == 1 && user->getNumResults() == 1)
      if (ElemType field = fieldOfType(user->getResult(0).getType()); field && field.getDegree() > 1)
        return field;
  return nullptr;
}

/// Below `limb`, data are plain integers too. They reach a `word` op, where a count reaches only an offset.
/// A mask is no count either.
static bool isData(Value integer) {
  SetVector<Operation *> users(integer.user_begin(), integer.user_end());
  for (size_t k = 0; k < users.size(); ++k) {
    Operation *op = users[k];
    if (isa<FromMaskOp>(op) || (isa<word::WordDialect>(op->getDialect()) && !isa<word::OffsetOp>(op)))
      return true;
    if (isa<arith::ArithDialect>(op->getDialect()))
      users.insert(op->user_begin(), op->user_end());
  }
  return false;
}

Datum Operands::drawLane(size_t operand, Corner corner) {
  const Parameter &parameter = parameters[operand];
  Type type = parameter.type;
  if (parameter.bound) {
    const Encoding &encoding = *session.encodingOf(type);
    Form form = corner ? corners[operand][*corner % corners[operand].size()]
                       : encoding.forms->draw(*parameter.bound, draws);
    form.resize(encoding.length);
    return {Datum::Words, form};
  }
  if (ElemType field = isa<SecretType>(type) ? extensionHeldBy(parameter.argument) : nullptr) {
    unsigned bits = field.getModulus().length();
    BigInt integer;
    for (unsigned i = 0; i < field.getDegree(); ++i)
      integer =
          (integer << llvm::alignTo(bits, kSecretRadix)) + drawInteger(0, BigInt::power2(bits) - 1, corner);
    return Datum(integer % BigInt::power2(cast<SecretType>(type).getWidth()));
  }
  Shape shape = session.machine.shapeOf(type);
  unsigned bits = shape.doubles ? std::numeric_limits<double>::digits + 1 : shape.bits;
  BigInt low = 0, high = BigInt::power2(bits) - 1;
  if (auto element = dyn_cast<ElemType>(type)) {
    high = element.getModulus() - 1;
  } else if (!parameter.isBuffer && type.isIntOrIndex() && counts && !isData(parameter.argument)) {
    high = std::min(high, BigInt(kMaxCount));
  } else if (!isa<SecretType>(type) && bits > 1 && !(parameter.isBuffer && type.isInteger(8))) {
    low = -BigInt::power2(bits - 1);
    high = -low - 1;
  }
  Data entries;
  for (unsigned i = 0; i < shape.entries; ++i) {
    BigInt integer = drawInteger(low, high, corner);
    int halvings = shape.doubles ? static_cast<int>(draws.below(3)) : 0;
    entries.push_back(shape.doubles ? Datum::ofReal(std::ldexp(nearestDouble(integer), -halvings))
                                    : Datum(integer));
  }
  return isa<ShapedType>(type) || shape.entries > 1 ? Datum(Datum::List, std::move(entries))
                                                    : entries.front();
}

// The first of every four trials gives all operands the same corner, and the second a corner each. The first
// few corners matter most, so they come first.
Datum Operands::drawValue(size_t operand, unsigned trial) {
  Type type = parameters[operand].type;
  unsigned count = isa<EncodedType>(type) ? session.machine.lanes : session.machine.shapeOf(type).lanes;
  Data lanes;
  for (unsigned lane = 0; lane < (uniform ? 1 : count); ++lane) {
    bool free = trial % 4 == 1 || (trial % 4 == 2 && draws.below(4) == 0);
    lanes.push_back(drawLane(operand, trial % 4 == 0 ? Corner(trial / 4 * count + lane)
                                      : free         ? Corner(draws.below(1 << 16))
                                                     : std::nullopt));
  }
  return Datum::ofLanes(std::move(lanes));
}

llvm::Expected<Data> Operands::draw(unsigned trial) {
  Data operands;
  for (auto [k, parameter] : llvm::enumerate(parameters)) {
    if (isa_and_present<EncodedType>(parameter.type) && !parameter.bound)
      return fault(function, "states no bound to draw operand " + Twine(k) + " within");
    Data values;
    for (size_t i = 0; parameter.type && i < lengths[k]; ++i)
      values.push_back(drawValue(k, trial));
    operands.push_back(parameter.isBuffer ? Datum(Datum::Buffer, std::move(values))
                                          : std::move(values.front()));
  }
  return operands;
}

} // namespace mlir::pmns::interpreter
