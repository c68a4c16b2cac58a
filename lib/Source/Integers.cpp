// Arithmetic on single integers.
//
// A C compiler turns arithmetic on a word with only two values into a choice, and a choice into a branch. So
// `hide` follows each op that can leave one bit, and precedes each that spreads one into a mask.
#include "Writer.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::c {

using Result = std::optional<Expression>;

static std::optional<APInt> constantOf(Value value) {
  APInt known;
  return matchPattern(value, m_ConstantInt(&known)) ? std::optional(known) : std::nullopt;
}

static Expression lowBits(const Expression &value, unsigned count) {
  return count >= 64 ? value : binary(value, "&", literal(llvm::maxUIntN(count)));
}

static Expression negation(const Expression &value) {
  Expression result = binary(literal(0), "-", hide(value));
  result.isHidden = true;
  return result;
}

Expression Writer::withSign(Value value) {
  if (std::optional<APInt> known = constantOf(value))
    return literal(known->sext(64));
  unsigned bits = widthOf(value);
  if (bits == 1)
    return negation((*this)[value]);
  return bits == 64 ? (*this)[value] : call("extend", {(*this)[value], literal(uint64_t{1} << (bits - 1))});
}

Result Writer::conversion(Operation *op) {
  Value result = op->getResult(0);
  if (std::optional<APInt> known = constantOf(result))
    return literal(*known);
  if (isa<arith::SelectOp>(op)) { // It is public.
    Expressions parts = all(op->getOperands());
    bool isWord = !isa<word::PtrType>(result.getType()) && widthOf(result) <= 64;
    return Expression{"(" + parts[0].text + ") ? " + parts[1].text + " : " + parts[2].text, "?", isWord};
  }
  bool isSigned = isa<arith::ExtSIOp, arith::IndexCastOp>(op);
  if (!isSigned && !isa<arith::ExtUIOp, arith::TruncIOp, arith::IndexCastUIOp>(op))
    return std::nullopt;
  Value input = op->getOperand(0);
  unsigned from = widthOf(input), to = widthOf(result);
  if (from == 128)
    return lowBits(call("low", (*this)[input]), to);
  if (to == 128)
    return isSigned ? call("widesigned", withSign(input)) : call("wide", {literal(0), (*this)[input]});
  if (to > from)
    return isSigned ? lowBits(withSign(input), to) : (*this)[input];
  // A store and a swap look at no more than their own bits.
  bool isIgnored = llvm::all_of(result.getUsers(), llvm::IsaPred<word::StoreOp, word::ByteSwapOp>);
  return isIgnored ? (*this)[input] : lowBits((*this)[input], to);
}

Expression Writer::shift(Operation *op) {
  Value input = op->getOperand(0);
  unsigned bits = widthOf(input);
  bool isLeft = isa<arith::ShLIOp>(op), isSigned = isa<arith::ShRSIOp>(op);
  Expression value = isSigned ? withSign(input) : (*this)[input], amount = (*this)[op->getOperand(1)];
  std::optional<APInt> known = constantOf(op->getOperand(1));
  if (!known || known->uge(bits))
    value = call(isLeft ? "shiftleft" : isSigned ? "shiftsigned" : "shiftright", {value, amount});
  else
    value = isSigned ? call("sar", {value, amount}) : binary(value, isLeft ? "<<" : ">>", amount);
  if (!isLeft && known && *known == bits - 1)
    value = hide(value);
  return isLeft || isSigned ? lowBits(value, bits) : value;
}

// Only a comparison that decides a branch is written as one.
Expression Writer::compare(arith::CmpIOp op) {
  using Predicate = arith::CmpIPredicate;
  Predicate test = op.getPredicate();
  bool isEquality = test == Predicate::eq || test == Predicate::ne;
  bool isSigned = llvm::is_contained({Predicate::slt, Predicate::sle, Predicate::sgt, Predicate::sge}, test);
  Expression lhs = isSigned ? withSign(op.getLhs()) : (*this)[op.getLhs()];
  Expression rhs = isSigned ? withSign(op.getRhs()) : (*this)[op.getRhs()];
  if (llvm::is_contained({Predicate::sgt, Predicate::ugt, Predicate::sle, Predicate::ule}, test))
    std::swap(lhs, rhs);
  bool isNegated = llvm::is_contained(
      {Predicate::ne, Predicate::sle, Predicate::ule, Predicate::sge, Predicate::uge}, test);
  if (llvm::all_of(op->getUsers(), llvm::IsaPred<scf::IfOp>)) {
    StringRef joint = isEquality ? (isNegated ? "!=" : "==") : isNegated ? ">=" : "<";
    return isSigned ? binary(cast("s64", lhs), joint, cast("s64", rhs)) : binary(lhs, joint, rhs);
  }
  Expression bit = call(isEquality ? "equal" : isSigned ? "belowsigned" : "below", {lhs, rhs});
  bit = isNegated ? binary(bit, "^", literal(1)) : bit;
  bit.isHidden = true;
  return bit;
}

Result Writer::onWords(Operation *op) {
  if (isa<word::PtrType>(op->getResult(0).getType()))
    return isa<word::OpaqueOp>(op) ? Result((*this)[op->getOperand(0)]) : std::nullopt;
  unsigned bits = widthOf(op->getResult(0));
  if (!op->getNumOperands() || (isa<arith::CmpIOp>(op) && widthOf(op->getOperand(0)) > 64))
    return std::nullopt;
  Value first = op->getOperand(0), last = op->getOperands().back();
  Expression x = (*this)[first], y = (*this)[last];
  std::optional<APInt> known = constantOf(last);
  auto remainder = [&](StringRef helper, const Expression &a, const Expression &b) {
    return lowBits(binary(a, "-", binary(call(helper, {a, b}), "*", b)), bits);
  };
  auto lesser = [&](const Expression &ifLess, const Expression &otherwise, bool isSigned) {
    Expression less =
        isSigned ? call("belowsigned", {withSign(first), withSign(last)}) : call("below", {x, y});
    return call("choose", {binary(literal(0), "-", less), ifLess, otherwise});
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case([&](arith::AddIOp) {
        return lowBits(known && known->isNegative() ? binary(x, "-", literal(-*known)) : binary(x, "+", y),
                       bits);
      })
      .Case([&](arith::SubIOp) {
        return lowBits(matchPattern(first, m_Zero()) ? negation(y) : binary(x, "-", y), bits);
      })
      .Case([&](arith::MulIOp) { return lowBits(binary(x, "*", y), bits); })
      .Case([&](arith::AndIOp) {
        bool mayLeaveOneBit = known ? known->isPowerOf2() : !x.isHidden && !y.isHidden;
        return mayLeaveOneBit ? hide(binary(x, "&", y)) : binary(x, "&", y);
      })
      .Case([&](arith::OrIOp) { return binary(x, "|", y); })
      .Case([&](arith::XOrIOp) { return binary(x, "^", y); })
      .Case<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp>([&](auto) { return shift(op); })
      .Case([&](arith::CmpIOp typed) { return compare(typed); })
      .Case([&](arith::MinUIOp) { return call("smaller", {x, y}); })
      .Case([&](arith::MaxUIOp) { return lesser(y, x, /*isSigned=*/false); })
      .Case([&](arith::MinSIOp) { return lesser(x, y, /*isSigned=*/true); })
      .Case([&](arith::MaxSIOp) { return lesser(y, x, /*isSigned=*/true); })
      .Case([&](arith::DivUIOp) { return call("divide", {x, y}); })
      .Case([&](arith::DivSIOp) {
        return lowBits(call("dividesigned", {withSign(first), withSign(last)}), bits);
      })
      .Case([&](arith::RemUIOp) { return remainder("divide", x, y); })
      .Case([&](arith::RemSIOp) { return remainder("dividesigned", withSign(first), withSign(last)); })
      .Case([&](word::OpaqueOp) { return hide(x); })
      .Case([&](word::ByteSwapOp) { return call("swap" + Twine(bits), x); })
      .Case([&](word::SubtractOnceOp) { return call("subtractonce", {x, y}); })
      .Case([&](word::MulWideOp typed) {
        auto half = [&](const Expression &value) {
          return typed.getIsSigned() ? call("extend", {lowBits(value, 32), literal(uint64_t{1} << 31)})
                                     : lowBits(value, 32);
        };
        return binary(half(x), "*", half(y));
      })
      .Case([&](word::Madd52Op typed) {
        Expression lhs = (*this)[typed.getLhs()], whole = call("product", {lowBits(lhs, 52), lowBits(y, 52)});
        return binary(x, "+",
                      typed.getHigh() ? call("low", call("shr128", {whole, literal(52)}))
                                      : lowBits(binary(lhs, "*", y), 52));
      })
      .Default([](Operation *) { return std::nullopt; });
}

Result Writer::onWideIntegers(Operation *op) {
  if (auto product = dyn_cast<word::MulWideOp>(op))
    return call(product.getIsSigned() ? "productsigned" : "product", all(op->getOperands()));
  StringRef helper = TypeSwitch<Operation *, StringRef>(op)
                         .Case([](arith::AddIOp) { return "add128"; })
                         .Case([](arith::SubIOp) { return "sub128"; })
                         .Case([](arith::MulIOp) { return "mul128"; })
                         .Case([](arith::AndIOp) { return "and128"; })
                         .Case([](arith::OrIOp) { return "or128"; })
                         .Case([](arith::XOrIOp) { return "xor128"; })
                         .Case([](arith::ShLIOp) { return "shl128"; })
                         .Case([](arith::ShRUIOp) { return "shr128"; })
                         .Case([](arith::ShRSIOp) { return "sar128"; })
                         .Case([](word::SubtractOnceOp) { return "subtractonce128"; })
                         .Default(StringRef());
  if (helper.empty())
    return std::nullopt;
  if (!isa<arith::ShLIOp, arith::ShRUIOp, arith::ShRSIOp>(op))
    return call(helper, all(op->getOperands()));
  std::optional<APInt> amount = constantOf(op->getOperand(1));
  if (!amount || amount->uge(128))
    return std::nullopt;
  Expression input = (*this)[op->getOperand(0)];
  if (*amount == 127 && !isa<arith::ShLIOp>(op)) {
    Expression bit = hide(binary(call("high", input), ">>", literal(63)));
    return isa<arith::ShRSIOp>(op) ? call("widesigned", negation(bit)) : call("wide", {literal(0), bit});
  }
  return amount->isZero() ? input : call(helper, {input, literal(amount->getZExtValue())});
}

bool Writer::writeExtended(Operation *op) {
  if (!isa<arith::AddUIExtendedOp, arith::MulUIExtendedOp, arith::MulSIExtendedOp>(op) ||
      widthOf(op->getOperand(0)) > 64)
    return false;
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  unsigned bits = widthOf(lhs);
  if (isa<arith::AddUIExtendedOp>(op)) {
    Expression sum = lowBits(binary((*this)[lhs], "+", (*this)[rhs]), bits);
    define(op->getResult(0), sum);
    define(op->getResult(1), call("below", {sum, (*this)[lhs]}));
    return true;
  }
  Expression whole = isa<arith::MulSIExtendedOp>(op) ? call("productsigned", {withSign(lhs), withSign(rhs)})
                                                     : call("product", all(op->getOperands()));
  whole = {declare(IntegerType::get(op->getContext(), 128), 'x', whole.text)};
  define(op->getResult(0), lowBits(call("low", whole), bits));
  define(op->getResult(1), lowBits(call("low", call("shr128", {whole, literal(bits)})), bits));
  return true;
}

} // namespace mlir::pmns::c
