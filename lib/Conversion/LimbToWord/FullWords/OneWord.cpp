// Arithmetic modulo one full word of 32 or 64 bits. It needs no carry flag, and so works in any number of
// lanes.
#include "Chains.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::pmns::to_word {

static unsigned bitsOf(Value value) { return getElementTypeOrSelf(value).getIntOrFloatBitWidth(); }

static Value like(Context &c, Value other, uint64_t value) {
  return c.w.constant(other.getType(), llvm::SignExtend64(value, bitsOf(other)));
}

static Value regroup(Context &c, Value vector, unsigned bits) {
  int64_t lanes = word::lanesOf(vector.getType()) * bitsOf(vector) / bits;
  return c.b.create<word::RegroupOp>(VectorType::get({lanes}, c.b.getIntegerType(bits)), vector);
}

/// -1 in the lanes where lhs < rhs, and otherwise 0.
static Value borrow(Context &c, Value lhs, Value rhs) {
  if (c.lanes == 1) {
    Value mask = subtractWords(c, c.w.resize(lhs, 64), c.w.resize(rhs, 64), 2).back();
    return c.w.resize(c.w.opaque(mask), bitsOf(lhs));
  }
  Value less = c.b.create<arith::CmpIOp>(arith::CmpIPredicate::ult, lhs, rhs);
  return c.w.opaque(c.b.create<arith::ExtSIOp>(lhs.getType(), less));
}

namespace {
/// Sums and differences modulo m, in lanes that m fits.
class Residues {
public:
  Residues(Context &c, uint64_t m) : c(c), m(m) {}

  /// The sum is below 2m, and `rhs` is at most m.
  Value add(Value lhs, Value rhs) {
    if (!hasSpareBit(lhs))
      return subtractFromAny(lhs, c.w.subtract(like(c, rhs, m), rhs));
    return subtractOnce(c.w.add(lhs, rhs));
  }

  /// `lhs` is below m, and `rhs` at most m.
  Value subtract(Value lhs, Value rhs) {
    if (!hasSpareBit(lhs))
      return subtractFromAny(lhs, rhs);
    Value difference = c.w.subtract(lhs, rhs);
    return unlessNegative(difference, c.w.add(difference, like(c, lhs, m)));
  }

  Value subtractFromAny(Value lhs, Value rhs) {
    return c.w.add(c.w.subtract(lhs, rhs), c.w.bitAnd(borrow(c, lhs, rhs), like(c, lhs, m)));
  }

  /// From below 2m, which must fit a lane.
  Value subtractOnce(Value value) { return unlessNegative(c.w.subtract(value, like(c, value, m)), value); }

  bool hasSpareBit(Value value) const { return !(m >> (bitsOf(value) - 1)); }

private:
  /// `value` is in [-m, m), and `raised` is m more. As unsigned integers, the one in [0, m) is the smaller.
  Value unlessNegative(Value value, Value raised) {
    auto smaller = [&](Value x, Value y) -> Value { return c.b.create<arith::MinUIOp>(x, y); };
    unsigned bits = bitsOf(value);
    if (c.lanes > 1 && c.target.has(bits == 32 ? Capabilities::Minimum32 : Capabilities::Multiplier64))
      return smaller(value, raised);
    if (c.lanes > 1 && c.target.has(Capabilities::Minimum32) && llvm::countr_zero(m) >= 32)
      return regroup(c, smaller(regroup(c, value, 32), regroup(c, raised, 32)), 64);
    Value sign = c.w.shiftSigned(value, bits - 1);
    return c.w.add(value, c.w.bitAnd(c.lanes == 1 ? c.w.opaque(sign) : sign, like(c, value, m)));
  }

  Context &c;
  uint64_t m;
};

/// Words of 32 bits. An integer of two is *joined* in 64-bit lanes: in one vector for the even inputs and one
/// for the odd, if that suits the multiplier, and otherwise all in one.
class Halves {
public:
  Halves(Context &c, uint64_t p) : c(c), p(p), apart(c.lanes >= 4 && c.target.has(Capabilities::EvenLanes)) {}

  Values multiply(Value lhs, Value rhs) {
    if (!apart)
      return {c.w.multiply(c.w.resize(lhs, 64), c.w.resize(rhs, 64))};
    auto odd = [&](Value value) { return pick(value, value, 1); };
    return {times(regroup(c, lhs, 64), regroup(c, rhs, 64)),
            times(regroup(c, odd(lhs), 64), regroup(c, odd(rhs), 64))};
  }

  Value reduce(const Values &joined, bool lazy) {
    Residues residues(c, p);
    // Without a spare bit, t + q p could overflow. So the opposite q is taken, and its multiple subtracted.
    bool adds = lazy || !(p >> 31);
    APInt inverse = APInt(32, p).multiplicativeInverse();
    Values sums;
    for (Value t : joined) {
      Value multiple = multipleOfP(t, (adds ? -inverse : inverse).getZExtValue());
      sums.push_back(adds ? c.w.add(t, multiple) : multiple);
    }
    if (!adds)
      return residues.subtract(half(joined, 1), half(sums, 1));
    return lazy ? half(sums, 1) : residues.subtractOnce(half(sums, 1));
  }

  Values split(const Values &joined) {
    Values words{half(joined, 0), half(joined, 1)};
    c.joined[{words[0], words[1]}] = joined;
    return words;
  }

  Values join(const Values &words) {
    if (auto known = c.joined.find({words[0], words[1]}); known != c.joined.end())
      return known->second;
    if (!apart)
      return {c.w.bitOr(c.w.resize(words[0], 64), c.w.shift(c.w.resize(words[1], 64), 32))};
    return {regroup(c, pick(words[0], words[1], 0), 64), regroup(c, pick(words[0], words[1], 1), 64)};
  }

  Values each(const Values &lhs, const Values &rhs, function_ref<Value(Value, Value)> apply) {
    Values left = join(lhs), right = join(rhs);
    for (auto [x, y] : llvm::zip(left, right))
      x = apply(x, y);
    return split(left);
  }

private:
  Value times(Value lhs, Value rhs) { return c.multiplyAdd(limb::Multiplier::Unsigned32, {}, lhs, rhs); }

  /// p times the low half of t `factor`.
  Value multipleOfP(Value t, uint64_t factor) {
    if (apart) // Seeing that only its low half is used, LLVM would make the first product in 64 bits.
      return times(c.w.opaque(times(t, like(c, t, factor))), like(c, t, p));
    Value low = c.w.resize(t, 32);
    return c.w.multiply(c.w.resize(c.w.multiply(low, like(c, low, factor)), 64), like(c, t, p));
  }

  /// Lane `which` of each pair, from the two in turn.
  Value pick(Value first, Value second, int32_t which) {
    auto lanes = static_cast<int32_t>(c.lanes);
    SmallVector<int32_t> indices;
    for (int32_t pair = 0; pair < lanes; pair += 2)
      indices.append({pair + which, lanes + pair + which});
    return c.w.shuffle(first, second, indices);
  }

  Value half(const Values &joined, int32_t which) {
    if (!apart)
      return c.w.resize(c.w.shift(joined[0], int64_t{-32} * which), 32);
    return pick(regroup(c, joined[0], 32), regroup(c, joined[1], 32), which);
  }

  Context &c;
  uint64_t p;
  bool apart;
};

/// Words of 64 bits. An integer of two is its low word and its high word.
class Wholes {
public:
  Wholes(Context &c, uint64_t p) : c(c), p(p) {}

  // No sum of a product of halves and two halves overflows.
  Values multiply(Value lhs, Value rhs) {
    if (c.lanes == 1) {
      Value whole = c.b.create<word::MulWideOp>(c.b.getIntegerType(128), lhs, rhs, /*isSigned=*/false);
      return {c.w.resize(whole, 64), c.w.resize(c.w.shift(whole, -64), 64)};
    }
    auto top = [&](Value value) { return c.w.shift(value, -32); };
    auto add = [&](Value acc, Value x, Value y) {
      return c.multiplyAdd(limb::Multiplier::Unsigned32, acc, x, y);
    };
    Value lowest = add({}, lhs, rhs), first = add(top(lowest), top(lhs), rhs);
    Value second = add(c.w.lowBits(first, 32), lhs, top(rhs));
    return {c.w.bitOr(c.w.lowBits(lowest, 32), c.w.shift(second, 32)),
            add(c.w.add(top(first), top(second)), top(lhs), top(rhs))};
  }

  Value reduce(const Values &t, bool lazy) {
    APInt inverse = APInt(64, p).multiplicativeInverse();
    Value q = c.w.multiply(t[0], like(c, t[0], (lazy ? -inverse : inverse).getZExtValue()));
    Value high = multiply(q, like(c, q, p))[1];
    if (!lazy)
      return Residues(c, p).subtract(t[1], high);
    // The low words add up to 2^64, unless both are zero.
    return c.w.subtract(c.w.add(t[1], high), borrow(c, c.w.zero(q.getType()), t[0]));
  }

  /// `onHigh` gets the high words, of which the second has taken the carry or the borrow.
  Values each(const Values &lhs, const Values &rhs, bool subtracts,
              function_ref<Value(Value, Value)> onHigh) {
    Value low = subtracts ? c.w.subtract(lhs[0], rhs[0]) : c.w.add(lhs[0], rhs[0]);
    return {low, onHigh(lhs[1], c.w.subtract(rhs[1], borrow(c, subtracts ? lhs[0] : low, rhs[0])))};
  }

private:
  Context &c;
  uint64_t p;
};
} // namespace

static Values lowerSum(Context &c, Operation *op, uint64_t p) {
  Values lhs = c.all(op->getOperand(0)), rhs = c.all(op->getOperand(1));
  bool halves = bitsOf(lhs[0]) == 32, subtracts = isa<limb::SubModOp, limb::SubWordsOp>(op);
  auto apply = [&](Value x, Value y) {
    if (!p)
      return subtracts ? c.w.subtract(x, y) : c.w.add(x, y);
    Residues residues(c, halves && lhs.size() == 2 ? p << 32 : p);
    if (!subtracts)
      return residues.add(x, y);
    return halves ? residues.subtract(x, y) : residues.subtractFromAny(x, y);
  };
  if (lhs.size() == 1)
    return {apply(lhs[0], rhs[0])};
  return halves ? Halves(c, p).each(lhs, rhs, apply) : Wholes(c, p).each(lhs, rhs, subtracts, apply);
}

std::optional<Values> lowerOnOneWord(Context &c, Operation *op) {
  if (!limb::isOnOneWord(op))
    return std::nullopt;
  auto modulus = op->getAttrOfType<DenseI64ArrayAttr>("modulus");
  uint64_t p = modulus ? modulus[0] : 0;
  Values first = c.all(op->getOperand(0)), last = c.all(op->getOperands().back());
  bool isHalf = bitsOf(first[0]) == 32;
  Halves halves(c, p);
  Wholes wholes(c, p);
  return TypeSwitch<Operation *, std::optional<Values>>(op)
      .Case([&](limb::MulWordsOp) {
        return isHalf ? halves.split(halves.multiply(first[0], last[0])) : wholes.multiply(first[0], last[0]);
      })
      .Case([&](limb::MontReduceOp) {
        return Values{isHalf ? halves.reduce(halves.join(first), /*lazy=*/false)
                             : wholes.reduce(first, /*lazy=*/false)};
      })
      .Case([&](limb::MontMulOp product) {
        return Values{isHalf ? halves.reduce(halves.multiply(first[0], last[0]), product.getLazy())
                             : wholes.reduce(wholes.multiply(first[0], last[0]), product.getLazy())};
      })
      .Default([&](Operation *) {
        return isHalf || c.lanes > 1 ? std::optional(lowerSum(c, op, p)) : std::nullopt;
      });
}

} // namespace mlir::pmns::to_word
