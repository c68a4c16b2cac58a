#include "pmns/Analysis/Ranges.h"
#include "pmns/Dialect/ModArith/ModArith.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/Operator.h"

using namespace mlir;
using namespace mlir::arith;
using llvm::ConstantRange;

unsigned modarith::publicWidth(Type type) { return type.isIndex() ? 64 : type.getIntOrFloatBitWidth(); }

bool modarith::isPublicArithmetic(Operation *op) {
  return isa<arith::ConstantOp, AddIOp, SubIOp, MulIOp, AndIOp, OrIOp, XOrIOp, ShLIOp, ShRUIOp, ShRSIOp,
             DivUIOp, DivSIOp, RemUIOp, RemSIOp, MinUIOp, MaxUIOp, MinSIOp, MaxSIOp, CmpIOp, arith::SelectOp,
             ExtUIOp, ExtSIOp, TruncIOp, IndexCastOp, IndexCastUIOp, AddUIExtendedOp, MulUIExtendedOp,
             MulSIExtendedOp>(op);
}

static ConstantRange compare(CmpIPredicate predicate, const ConstantRange &lhs, const ConstantRange &rhs) {
  using Compare = llvm::CmpInst;
  // In the order of CmpIPredicate.
  constexpr Compare::Predicate kPredicates[] = {
      Compare::ICMP_EQ,  Compare::ICMP_NE,  Compare::ICMP_SLT, Compare::ICMP_SLE, Compare::ICMP_SGT,
      Compare::ICMP_SGE, Compare::ICMP_ULT, Compare::ICMP_ULE, Compare::ICMP_UGT, Compare::ICMP_UGE};
  Compare::Predicate holds = kPredicates[static_cast<size_t>(predicate)];
  if (lhs.icmp(holds, rhs))
    return {APInt(1, 1)};
  return lhs.icmp(Compare::getInversePredicate(holds), rhs) ? ConstantRange(APInt(1, 0))
                                                            : ConstantRange::getFull(1);
}

static llvm::Error requireDefined(Operation *op, ArrayRef<ConstantRange> in) {
  if (in.size() != 2)
    return llvm::Error::success();
  unsigned width = in[1].getBitWidth();
  const char *verb = in[1].isSingleElement() ? "is" : "may be";
  if (isa<ShLIOp, ShRUIOp, ShRSIOp>(op) && in[1].getUnsignedMax().uge(width))
    return llvm::createStringError("the count of a shift %s outside 0 to %u", verb, width - 1);
  if (isa<DivUIOp, DivSIOp, RemUIOp, RemSIOp>(op) && in[1].contains(APInt::getZero(width)))
    return llvm::createStringError("the divisor %s 0", verb);
  if (isa<DivSIOp, RemSIOp>(op) && in[0].contains(APInt::getSignedMinValue(width)) &&
      in[1].contains(APInt::getAllOnes(width)))
    return llvm::createStringError("the quotient may overflow");
  if (auto flagged = dyn_cast<ArithIntegerOverflowFlagsInterface>(op);
      flagged && (flagged.hasNoSignedWrap() || flagged.hasNoUnsignedWrap())) {
    auto kind = isa<AddIOp>(op)   ? llvm::Instruction::Add
                : isa<SubIOp>(op) ? llvm::Instruction::Sub
                : isa<MulIOp>(op) ? llvm::Instruction::Mul
                                  : llvm::Instruction::Shl;
    auto keeps = [&](unsigned flag) {
      return ConstantRange::makeGuaranteedNoWrapRegion(kind, in[1], flag).contains(in[0]);
    };
    if ((flagged.hasNoSignedWrap() && !keeps(llvm::OverflowingBinaryOperator::NoSignedWrap)) ||
        (flagged.hasNoUnsignedWrap() && !keeps(llvm::OverflowingBinaryOperator::NoUnsignedWrap)))
      return llvm::createStringError("the result may wrap, though the op says that it does not");
  }
  return llvm::Error::success();
}

llvm::Expected<ConstantRange> modarith::evaluate(OpResult result, ArrayRef<ConstantRange> in) {
  if (llvm::Error error = requireDefined(result.getOwner(), in))
    return error;
  unsigned width = publicWidth(result.getType());
  return llvm::TypeSwitch<Operation *, ConstantRange>(result.getOwner())
      .Case([&](arith::ConstantOp op) { return ConstantRange(cast<IntegerAttr>(op.getValue()).getValue()); })
      .Case([&](AddIOp) { return in[0].add(in[1]); })
      .Case([&](SubIOp) { return in[0].sub(in[1]); })
      .Case([&](MulIOp) { return in[0].multiply(in[1]); })
      .Case([&](AndIOp) { return in[0].binaryAnd(in[1]); })
      .Case([&](OrIOp) { return in[0].binaryOr(in[1]); })
      .Case([&](XOrIOp) { return in[0].binaryXor(in[1]); })
      .Case([&](ShLIOp) { return in[0].shl(in[1]); })
      .Case([&](ShRUIOp) { return in[0].lshr(in[1]); })
      .Case([&](ShRSIOp) { return in[0].ashr(in[1]); })
      .Case([&](DivUIOp) { return in[0].udiv(in[1]); })
      .Case([&](DivSIOp) { return in[0].sdiv(in[1]); })
      .Case([&](RemUIOp) { return in[0].urem(in[1]); })
      .Case([&](RemSIOp) { return in[0].srem(in[1]); })
      .Case([&](MinUIOp) { return in[0].umin(in[1]); })
      .Case([&](MaxUIOp) { return in[0].umax(in[1]); })
      .Case([&](MinSIOp) { return in[0].smin(in[1]); })
      .Case([&](MaxSIOp) { return in[0].smax(in[1]); })
      .Case([&](CmpIOp op) { return compare(op.getPredicate(), in[0], in[1]); })
      .Case<ExtUIOp, TruncIOp, IndexCastUIOp>([&](auto) { return in[0].zextOrTrunc(width); })
      .Case<ExtSIOp, IndexCastOp>([&](auto) { return in[0].sextOrTrunc(width); })
      .Default([&](Operation *) { return ConstantRange::getFull(width); });
}

static constexpr uint64_t kLargestWord = UINT32_MAX;

/// Of the whole integer. Anything above a word is given as the next number.
static uint64_t largest(Value secret, unsigned depth) {
  constexpr uint64_t kWide = kLargestWord + 1;
  auto type = dyn_cast<modarith::SecretType>(secret.getType());
  uint64_t limit = type && type.getWidth() <= 32 ? llvm::maxUIntN(type.getWidth()) : kWide;
  Operation *source = secret.getDefiningOp();
  if (!source || depth == 0)
    return limit;
  auto operand = [&](unsigned index) { return largest(source->getOperand(index), depth - 1); };
  uint64_t found =
      llvm::TypeSwitch<Operation *, uint64_t>(source)
          .Case([&](modarith::ConstantOp op) {
            BigInt value = op.getValue().getValue();
            return value.length() <= 32 ? value.low() : kWide;
          })
          .Case([&](modarith::BitsOp op) {
            uint64_t input = operand(0);
            int64_t offset = op.getOffset();
            if (input == kWide || offset < -31)
              return kWide;
            return offset < 0 ? input << -offset : input >> std::min<int64_t>(offset, 32);
          })
          .Case([&](modarith::AndOp) { return std::min(operand(0), operand(1)); })
          .Case<modarith::OrOp, modarith::XorOp>(
              [&](auto) { return llvm::NextPowerOf2(operand(0) | operand(1)) - 1; })
          .Case([&](modarith::IntAddOp) { return operand(0) + operand(1); })
          .Case([&](modarith::IntMulOp) { return llvm::SaturatingMultiply(operand(0), operand(1)); })
          .Case([&](modarith::SelectOp) { return std::max(operand(1), operand(2)); })
          .Default([](Operation *) { return kWide; });
  return std::min(found, limit);
}

uint64_t modarith::largestLowWord(Value secret) {
  constexpr unsigned kDepth = 8;
  return std::min(::largest(secret, kDepth), kLargestWord);
}
