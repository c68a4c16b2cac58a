// The inverse, from Bernstein and Yang, "Fast constant-time gcd computation and modular inversion".
//
// A divstep takes (delta, f, g), with f odd, to (1 - delta, g, (g - f)/2) if delta > 0 and g is odd, and
// otherwise to (1 + delta, f, (g + (g mod 2) f)/2). Neither |f| nor |g| ever exceeds the larger of the two
// at the start. From (1/2, p, x) with 0 <= x <= p <= 2^b, any n steps with 4096 n >= 9437 b + 1 leave g = 0
// and f = gcd or -gcd. That is IDIVSTEP_ENDTOEND_BITS_SIMPLE, proved in HOL Light's library Divstep.
//
// The low k bits of f and g decide k steps. A *run* of steps works on two words. A *batch* of runs gives one
// matrix, which is applied to the whole integers and takes a limb off them.
#include "Lowerings.h"
#include "pmns/Support/BigInt.h"

namespace mlir::pmns::to_word {
namespace {

/// After k steps, 2^k f = u f0 + v g0 for the row (u, v) of f, and so for g. |u| + |v| <= 2^k.
struct Row {
  Value u, v;
};
struct Term {
  Value factor;
  ValueRange limbs;
};

class Divsteps {
public:
  /// Scalar words have a product of 128 bits, and vectors one of 64.
  Divsteps(Context &c, Type word, BigInt modulus)
      : b(c.b), w(c.w), word(word), scalar(!isa<VectorType>(word)), radix(scalar ? 60 : 30),
        steps(scalar ? 20 : 15), p(std::move(modulus)),
        batches(llvm::divideCeilSigned(9437 * int64_t{p.length()} + 1, int64_t{4096} * radix)),
        // A batch adds at most p/2 to the larger of |d| and |e|. With room for that no limb exceeds 2^radix.
        n(llvm::divideCeil((p * (batches + 1)).length(), radix)), modulus(limbsOf(p)) {}

  Values invert(ValueRange digits) {
    Values x = join(digits);
    for (auto [limb, part] : llvm::zip(x, modulus))
      limb = w.subtract(limb, part);
    // The counter is -(delta + 1/2). Throughout, d x = 2^radix f and e x = 2^radix g modulo p.
    Values start{constant(-1)};
    for (const Values &part :
         {modulus, addIfNegative(carry(x)), limbsOf(0), limbsOf(BigInt::power2(radix) % p)})
      start.append(part);
    auto part = [&](ValueRange state, size_t k) { return state.slice(1 + k * n, n); };
    Values end = w.loop(w.index(batches), start, [&](Value, ValueRange state) {
      Values next{state[0]};
      std::array<Row, 2> matrix = batch(next[0], part(state, 0)[0], part(state, 1)[0]);
      for (Row row : matrix)
        next.append(dropLimb({{row.u, part(state, 0)}, {row.v, part(state, 1)}}));
      for (Row row : matrix)
        next.append(dropLimbModulo({{row.u, part(state, 2)}, {row.v, part(state, 3)}}));
      return next;
    });
    // This is at most |d| / 2^radix + p/2 in size, and so below p.
    Value sign = w.bitOr(signOf(part(end, 0).back()), constant(1));
    return split(addIfNegative(dropLimbModulo({{sign, part(end, 2)}})), digits.size());
  }

private:
  Value constant(int64_t value) { return w.constant(word, value); }
  Values limbsOf(const BigInt &value) {
    return llvm::map_to_vector(value.digits(radix, n), [&](int64_t digit) { return constant(digit); });
  }
  Value signOf(Value value) { return w.opaque(w.shiftSigned(value, 63)); }
  /// `count` bits from `position`, with their sign.
  Value field(Value value, int64_t position, int64_t count) {
    return w.shiftSigned(w.shift(value, 64 - position - count), 64 - count);
  }
  /// Right in its low `radix` bits, and exact for entries of matrices.
  Value times(Value x, Value y) {
    return scalar ? w.multiply(x, y) : b.create<word::MulWideOp>(word, x, y, /*isSigned=*/true);
  }
  Value apply(Row row, Value x, Value y) { return w.add(times(row.u, x), times(row.v, y)); }

  Values join(ValueRange digits) {
    Values limbs(n);
    for (auto [k, digit] : llvm::enumerate(digits)) {
      size_t position = k * limb::InverseOp::kRadix;
      if (position / radix < n) // Any later digit is zero.
        limbs[position / radix] =
            w.add(limbs[position / radix], w.shift(digit, static_cast<int64_t>(position % radix)));
    }
    return llvm::map_to_vector(limbs, [&](Value limb) { return w.orZero(limb, word); });
  }

  Values split(ValueRange limbs, size_t count) {
    return llvm::map_to_vector(llvm::seq(count), [&](size_t k) {
      size_t position = k * limb::InverseOp::kRadix;
      if (position / radix >= n)
        return constant(0);
      return w.lowBits(w.shift(limbs[position / radix], -static_cast<int64_t>(position % radix)),
                       limb::InverseOp::kRadix);
    });
  }

  Values carry(Values limbs) {
    for (size_t i = 0; i + 1 < n; ++i) {
      limbs[i + 1] = w.add(limbs[i + 1], w.shiftSigned(limbs[i], radix));
      limbs[i] = w.lowBits(limbs[i], radix);
    }
    return limbs;
  }

  Values addIfNegative(Values limbs) {
    Value negative = signOf(limbs.back());
    for (auto [limb, part] : llvm::zip(limbs, modulus))
      limb = w.add(limb, w.bitAnd(part, negative));
    return carry(limbs);
  }

  /// The sum of the terms, whose lowest limb must be zero, over 2^radix. The factors' sizes sum to less than
  /// 2^(radix + 1), so a column stays below 2^(2 radix + 2).
  Values dropLimb(ArrayRef<Term> terms) {
    Type wide = scalar ? b.getIntegerType(128) : word;
    Values result;
    Value carried;
    for (size_t j = 0; j < n; ++j) {
      Value sum;
      for (const Term &term : terms)
        sum = w.add(sum, b.create<word::MulWideOp>(wide, term.factor, term.limbs[j], /*isSigned=*/true));
      // Two words are split first, so that only one waits for the carry. A double shift would be slower.
      Value high;
      if (scalar) {
        Value low = w.resize(sum, 64), top = w.resize(w.shift(sum, -64), 64);
        high = w.add(w.opaque(w.shift(top, 64 - radix)), w.shift(low, -int64_t{radix}));
        sum = j > 0 ? w.lowBits(low, radix) : constant(0);
      }
      sum = w.add(sum, carried);
      if (j > 0)
        result.push_back(w.lowBits(sum, radix));
      carried = w.add(high, w.shiftSigned(sum, radix));
    }
    result.push_back(carried);
    return result;
  }

  /// The same for any terms, with the multiple m p, |m| <= 2^(radix - 1), that clears their lowest limb.
  Values dropLimbModulo(SmallVector<Term> terms) {
    Value lowest;
    for (const Term &term : terms)
      lowest = w.add(lowest, times(term.factor, term.limbs[0]));
    APInt inverse = -p.truncated(radix).multiplicativeInverse();
    terms.push_back({field(times(lowest, constant(inverse.getSExtValue())), 0, radix), modulus});
    return dropLimb(terms);
  }

  /// A run's words have 3 steps + 4 bits. Where as many more as the steps are spare, zeros may come in at the
  /// top, which is quicker in vectors.
  Value halve(Value value) { return 4 * steps + 4 <= 64 ? w.shift(value, -1) : w.shiftSigned(value, 1); }

  /// One divstep on the counter, (f - 1)/2 and g. For an odd g, the next one is (g + 1)/2 plus (f - 1)/2, or
  /// plus its complement, which is (-f - 1)/2.
  Values step(ValueRange state) {
    Value counter = state[0], f = state[1], g = state[2];
    Value positive = signOf(counter), half = halve(g);
    Value odd = w.opaque(w.subtract(constant(0), w.lowBits(g, 1))), swap = w.bitAnd(positive, odd);
    return {w.add(w.bitXor(counter, swap), constant(-1)),
            b.create<word::SelectOp>(TypeRange(word), swap, half, f).getResult(0),
            w.add(w.opaque(w.subtract(half, odd)), w.bitAnd(w.opaque(w.bitXor(f, positive)), odd))};
  }

  /// Runs k = `steps` divsteps. After i of them, each word is x + 2^k (2^(k - i) u) + 2^(2k + 2) (2^(k - i)
  /// v). x starts as the low k bits of f or g, with their sign, and stays in [-2^(k - 1), 2^(k - 1)). The
  /// other two parts are even until the end, and at most 2^k in size, so a step halves each of the three
  /// exactly.
  std::array<Row, 2> run(Value &counter, Value f, Value g) {
    constexpr int64_t kUnrolled = 5;
    int64_t k = steps;
    auto power = [&](int64_t exponent) { return constant(int64_t{1} << exponent); };
    Values start{counter, w.add(field(f, 1, k - 1), power(2 * k - 1)),
                 w.add(field(g, 0, k), power(3 * k + 2))};
    Values end = w.loop(w.index(k / kUnrolled), start, [&](Value, ValueRange carried) {
      Values state(carried);
      for (int64_t i = 0; i < kUnrolled; ++i)
        state = step(state);
      return state;
    });
    counter = end[0];
    // The offsets make the lower parts non-negative, so that they borrow nothing. f's lowest bit does not
    // count.
    auto rowOf = [&](Value packed) -> Row {
      int64_t first = int64_t{1} << (k - 1), second = int64_t{1} << (2 * k + 1);
      return {field(w.add(packed, constant(first)), k, k + 2),
              field(w.add(packed, constant(first + second)), 2 * k + 2, k + 2)};
    };
    return {rowOf(w.shift(end[1], 1)), rowOf(end[2])};
  }

  /// Runs `radix` divsteps, from the lowest limbs.
  std::array<Row, 2> batch(Value &counter, Value f, Value g) {
    Values start{counter, f, g, constant(1), constant(0), constant(0), constant(1)};
    Values end = w.loop(w.index(radix / steps), start, [&](Value, ValueRange state) {
      Values next{state[0]};
      std::array<Row, 2> matrix = run(next[0], state[1], state[2]);
      for (Row row : matrix)
        next.push_back(w.shift(apply(row, state[1], state[2]), -steps));
      for (Row row : matrix)
        next.append({apply(row, state[3], state[5]), apply(row, state[4], state[6])});
      return next;
    });
    counter = end[0];
    return {Row{end[3], end[4]}, Row{end[5], end[6]}};
  }

  ImplicitLocOpBuilder &b;
  Words &w;
  Type word;
  bool scalar;
  unsigned radix;
  int64_t steps;
  BigInt p;
  int64_t batches;
  size_t n;
  Values modulus;
};
} // namespace

Values lower(Context &c, limb::InverseOp op) {
  BigInt p;
  for (int64_t digit : llvm::reverse(op.getModulus()))
    p = (p << limb::InverseOp::kRadix) + digit;
  Values digits = c.all(op.getInput());
  Type type = digits.front().getType();
  if (c.lanes > 1 && op.getUniform())
    for (Value &digit : digits)
      digit = c.w.extract(digit, 0);
  return llvm::map_to_vector(Divsteps(c, digits.front().getType(), p).invert(digits),
                             [&](Value digit) { return c.w.broadcast(type, digit); });
}

} // namespace mlir::pmns::to_word
