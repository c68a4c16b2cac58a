// Upstream's `arith` ops, an entry at a time, on integers of any width and on doubles. Where upstream's
// result is poison or undefined, a precondition fails.
#include "Words.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::interpreter {
namespace {

using Binary = APInt (*)(const APInt &, const APInt &);
/// Fails unless the op is defined for the two.
using Domain = llvm::Error (*)(const APInt &, const APInt &);

llvm::Error shiftable(const APInt &value, const APInt &amount) {
  if (amount.ult(value.getBitWidth()))
    return llvm::Error::success();
  return precondition("needs an amount in [0, {0}), but it is {1}", value.getBitWidth(), BigInt(amount));
}

llvm::Error divisible(const APInt &value, const APInt &divisor) {
  return divisor.isZero() ? precondition("divides {0} by zero", BigInt(value)) : llvm::Error::success();
}

llvm::Error divisibleWithSign(const APInt &value, const APInt &divisor) {
  if (value.isMinSignedValue() && divisor.isAllOnes())
    return precondition("overflows: it divides {0} by -1", BigInt(value));
  return divisible(value, divisor);
}

/// Makes the actions of an op whose last operand and whose result have these shapes.
struct Entrywise {
  Shape from, to;

  size_t count() const { return size_t{to.lanes} * to.entries; }

  Action integers(Binary apply, Domain domain = nullptr) const {
    return [*this, apply, domain](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
      for (size_t k = 0; k < count(); ++k) {
        APInt lhs = from.get(operands[0], k), rhs = from.get(operands[1], k);
        if (llvm::Error error = domain ? domain(lhs, rhs) : llvm::Error::success())
          return error;
        to.set(results[0], k, apply(lhs, rhs));
      }
      return llvm::Error::success();
    };
  }

  /// For an operator that C++ has with the same meaning. These are most of what runs.
  template <typename Operator>
  Action ring() const {
    if (to.bits == 64)
      return always([](ArrayRef<In> operands, ArrayRef<Out> results) {
        for (auto [lhs, rhs, result] : llvm::zip(operands[0], operands[1], results[0]))
          result = Operator()(lhs, rhs);
      });
    if (to.bits == 128)
      return always([count = count()](ArrayRef<In> operands, ArrayRef<Out> results) {
        for (size_t k = 0; k < count; ++k)
          setWide(results[0], k, Operator()(wideAt(operands[0], k), wideAt(operands[1], k)));
      });
    return integers([](const APInt &lhs, const APInt &rhs) { return Operator()(lhs, rhs); });
  }

  template <typename Operator>
  static Action doubles() {
    return always([](ArrayRef<In> operands, ArrayRef<Out> results) {
      for (auto [lhs, rhs, result] : llvm::zip(operands[0], operands[1], results[0]))
        result = bitsOf(Operator()(asDouble(lhs), asDouble(rhs)));
    });
  }

  template <typename Convert>
  Action unary(Convert convert) const {
    return always([*this, convert](ArrayRef<In> operands, ArrayRef<Out> results) {
      for (size_t k = 0; k < count(); ++k)
        to.set(results[0], k, convert(from.get(operands[0], k)));
    });
  }

  Action resize(bool isSigned) const {
    return unary([isSigned, bits = to.bits](const APInt &value) {
      return isSigned ? value.sextOrTrunc(bits) : value.zextOrTrunc(bits);
    });
  }

  Action toDouble(bool isSigned) const {
    return unary([isSigned](const APInt &value) {
      if (value.getBitWidth() <= 64)
        return APInt::doubleToBits(isSigned ? static_cast<double>(value.getSExtValue())
                                            : static_cast<double>(value.getZExtValue()));
      APFloat wide(0.0);
      wide.convertFromAPInt(value, isSigned, APFloat::rmNearestTiesToEven);
      return wide.bitcastToAPInt();
    });
  }

  Action toInteger(bool isSigned) const {
    return [*this, isSigned](ArrayRef<In> operands, ArrayRef<Out> results) -> llvm::Error {
      for (auto [k, word] : llvm::enumerate(operands[0])) {
        APSInt integer(to.bits, !isSigned);
        bool exact = false;
        if (APFloat(asDouble(word)).convertToInteger(integer, APFloat::rmTowardZero, &exact) ==
            APFloat::opInvalidOp)
          return precondition("needs a double that fits {0} bits, but it is {1:e}", to.bits, asDouble(word));
        to.set(results[0], k, integer);
      }
      return llvm::Error::success();
    };
  }

  Action compare(arith::CmpIPredicate predicate) const {
    return always([*this, predicate](ArrayRef<In> operands, ArrayRef<Out> results) {
      for (auto [k, result] : llvm::enumerate(results[0]))
        result = arith::applyCmpPredicate(predicate, from.get(operands[0], k), from.get(operands[1], k));
    });
  }
};

/// A condition of one bit chooses a whole value, of any type.
Action select() {
  return always([](ArrayRef<In> operands, ArrayRef<Out> results) {
    size_t each = results[0].size() / operands[0].size();
    for (auto [k, result] : llvm::enumerate(results[0]))
      result = operands[operands[0][k / each] ? 1 : 2][k];
  });
}

Action constant(arith::ConstantOp op, Shape shape) {
  std::optional<SmallVector<uint64_t>> lane = wordsOf(op.getValue());
  if (!lane)
    return {};
  SmallVector<uint64_t> words;
  for (unsigned k = 0; k < shape.lanes; ++k)
    words.append(*lane);
  return giving(std::move(words));
}

bool isNumeric(Type type) {
  Type entry = getElementTypeOrSelf(type);
  return entry.isIntOrIndex() || entry.isF64();
}

} // namespace

Action prepareArith(Operation *op, Machine &machine) {
  using namespace arith;
  using Int = const APInt &;
  using llvm::APIntOps::RoundingSDiv;
  using Rounding = APInt::Rounding;
  if (isa<SelectOp>(op))
    return select();
  if (op->getNumResults() != 1 || !llvm::all_of(op->getOperandTypes(), isNumeric) ||
      !isNumeric(op->getResult(0).getType()))
    return {};
  Shape to = machine.shapeOf(op->getResult(0));
  if (auto literal = dyn_cast<ConstantOp>(op))
    return constant(literal, to);
  Entrywise each{machine.shapeOf(op->getOperands().back()), to};
  auto shift = [&](Binary apply) { return each.integers(apply, shiftable); };
  auto divide = [&](Binary apply) { return each.integers(apply, divisible); };
  auto divideWithSign = [&](Binary apply) { return each.integers(apply, divisibleWithSign); };
  return TypeSwitch<Operation *, Action>(op)
      .Case([&](AddIOp) { return each.ring<std::plus<>>(); })
      .Case([&](SubIOp) { return each.ring<std::minus<>>(); })
      .Case([&](MulIOp) { return each.ring<std::multiplies<>>(); })
      .Case([&](AndIOp) { return each.ring<std::bit_and<>>(); })
      .Case([&](OrIOp) { return each.ring<std::bit_or<>>(); })
      .Case([&](XOrIOp) { return each.ring<std::bit_xor<>>(); })
      .Case([&](ShLIOp) { return shift([](Int a, Int b) { return a.shl(b); }); })
      .Case([&](ShRUIOp) { return shift([](Int a, Int b) { return a.lshr(b); }); })
      .Case([&](ShRSIOp) { return shift([](Int a, Int b) { return a.ashr(b); }); })
      .Case([&](MinUIOp) { return each.integers([](Int a, Int b) { return a.ult(b) ? a : b; }); })
      .Case([&](MinSIOp) { return each.integers([](Int a, Int b) { return a.slt(b) ? a : b; }); })
      .Case([&](MaxUIOp) { return each.integers([](Int a, Int b) { return a.ugt(b) ? a : b; }); })
      .Case([&](MaxSIOp) { return each.integers([](Int a, Int b) { return a.sgt(b) ? a : b; }); })
      .Case([&](DivUIOp) { return divide([](Int a, Int b) { return a.udiv(b); }); })
      .Case([&](RemUIOp) { return divide([](Int a, Int b) { return a.urem(b); }); })
      .Case([&](CeilDivUIOp) {
        return divide([](Int a, Int b) { return llvm::APIntOps::RoundingUDiv(a, b, Rounding::UP); });
      })
      .Case([&](DivSIOp) { return divideWithSign([](Int a, Int b) { return a.sdiv(b); }); })
      .Case([&](RemSIOp) { return divideWithSign([](Int a, Int b) { return a.srem(b); }); })
      .Case([&](CeilDivSIOp) {
        return divideWithSign([](Int a, Int b) { return RoundingSDiv(a, b, Rounding::UP); });
      })
      .Case([&](FloorDivSIOp) {
        return divideWithSign([](Int a, Int b) { return RoundingSDiv(a, b, Rounding::DOWN); });
      })
      .Case([&](CmpIOp test) { return each.compare(test.getPredicate()); })
      .Case<ExtSIOp, IndexCastOp>([&](Operation *) { return each.resize(/*isSigned=*/true); })
      .Case<ExtUIOp, TruncIOp, IndexCastUIOp, BitcastOp>([&](Operation *) { return each.resize(false); })
      .Case<SIToFPOp, UIToFPOp>([&](Operation *) { return each.toDouble(isa<SIToFPOp>(op)); })
      .Case<FPToSIOp, FPToUIOp>([&](Operation *) { return each.toInteger(isa<FPToSIOp>(op)); })
      .Case([&](AddFOp) { return Entrywise::doubles<std::plus<>>(); })
      .Case([&](SubFOp) { return Entrywise::doubles<std::minus<>>(); })
      .Case([&](MulFOp) { return Entrywise::doubles<std::multiplies<>>(); })
      .Case([&](DivFOp) { return Entrywise::doubles<std::divides<>>(); })
      .Case([&](NegFOp) { return each.unary([](Int bits) { return bits ^ APInt::getSignMask(64); }); })
      .Default([](Operation *) { return Action(); });
}

} // namespace mlir::pmns::interpreter
