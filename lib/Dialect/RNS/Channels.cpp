#include "Channels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using limb::Arrays;
using limb::Multiplier;
using pmns::Channels;

Multiplier Channels::multiplier() const {
  return isSplit() ? Multiplier::Low52 : sumBits() == 64 ? Multiplier::Unsigned32 : Multiplier::Wrap;
}

Value Channels::widen(Value words) {
  return sumBits() == 64 ? words
                         : b.create<arith::ExtUIOp>(Arrays::like(words, b.getIntegerType(128)), words);
}

Value Channels::above(Value words, unsigned bits) {
  return bits ? b.create<arith::ShRUIOp>(words, arrays.splat(words.getType(), bits)) : words;
}

Value Channels::below(Value words, unsigned bits) {
  return b.create<arith::AndIOp>(words, arrays.splat(words.getType(), BigInt::power2(bits) - 1));
}

Value Channels::addTimesOffsets(Value acc, Value words, Multiplier kind) {
  return arrays.multiplyAdd(kind, acc, words, arrays.constant(words.getType(), base.offsets()));
}

/// From [0, 2m) to [0, m). A word is m or more just when adding c carries it past the width.
Value Channels::subtractOnce(Value words) {
  Value carry = above(arrays.add(words, arrays.constant(words.getType(), base.offsets())), base.width);
  Value result = below(addTimesOffsets(words, carry, multiplier()), base.width);
  return sumBits() == 64 ? result : b.create<arith::TruncIOp>(type(), result);
}

Value Channels::add(Value lhs, Value rhs) {
  lhs = widen(lhs);
  return subtractOnce(arrays.add(lhs, widen(rhs)));
}

Value Channels::subtract(Value lhs, Value rhs) {
  lhs = widen(lhs);
  lhs = arrays.add(lhs, arrays.constant(lhs.getType(), base.moduli));
  return subtractOnce(arrays.subtract(lhs, widen(rhs)));
}

Value Channels::multiply(Value lhs, Value rhs) {
  Sum sum = start();
  addProducts(sum, lhs, rhs);
  return reduce(sum);
}

// The limit of a split sum is that of each half.
Channels::Sum Channels::start(Value residues) {
  return {widen(residues), isSplit() ? arrays.splat(type(), 0) : Value(), largest(base.moduli) - 1};
}

void Channels::makeRoom(Sum &sum, const BigInt &amount) {
  if ((sum.limit + amount).length() > (isSplit() ? 62 : sumBits()))
    sum = start(reduce(sum));
  sum.limit += amount;
}

void Channels::addProducts(Sum &sum, Value lhs, Value rhs) {
  BigInt top = largest(base.moduli) - 1;
  makeRoom(sum, isSplit() ? BigInt::power2(52) : top * top);
  lhs = widen(lhs);
  rhs = widen(rhs);
  sum.low = arrays.multiplyAdd(multiplier(), sum.low, lhs, rhs);
  if (isSplit())
    sum.high = arrays.multiplyAdd(Multiplier::High52, sum.high, lhs, rhs);
}

void Channels::addWeighted(Sum &sum, Value words, unsigned bits, const BigVector &weights) {
  BigInt amount = BigInt::power2(isSplit() ? 52 : bits + base.width) * static_cast<int64_t>(weights.size());
  if (amount.length() > sumBits() || (amount + largest(base.moduli)).length() > sumBits()) {
    // So many products would not fit: take the words in halves.
    unsigned half = bits / 2;
    addWeighted(sum, below(words, half), half, weights);
    return addWeighted(sum, above(words, half), bits - half,
                       mlir::multiply({BigInt::power2(half)}, {weights}));
  }
  makeRoom(sum, amount);
  BigMatrix rows;
  for (const BigInt &weight : weights)
    rows.push_back(base.residues(weight));
  words = widen(words);
  sum.low = arrays.matvec(multiplier(), sum.low, words, rows);
  if (isSplit())
    sum.high = arrays.matvec(Multiplier::High52, sum.high, words, rows);
}

// 2^width is c in each channel, so the bits above the width fold down, times c.
Value Channels::reduce(const Sum &sum) {
  unsigned width = base.width;
  if (isSplit()) {
    // With both halves below 2^62 and c < 2^16, `top` stays below 2^28 and the last sum below 2m.
    Value high = arrays.add(sum.high, above(sum.low, width));
    Value low = addTimesOffsets(below(sum.low, width), high, Multiplier::Low52);
    Value top = addTimesOffsets(arrays.splat(type(), 0), above(high, width), Multiplier::Low52);
    top = arrays.add(addTimesOffsets(top, high, Multiplier::High52), above(low, width));
    return subtractOnce(addTimesOffsets(below(low, width), top, Multiplier::Low52));
  }
  BigInt offset = largest(base.offsets()), limit = sum.limit;
  Value words = sum.low;
  while (limit >= (BigInt::power2(width) - offset) * 2) {
    Multiplier kind = (limit >> width).length() > 32 ? Multiplier::Wrap : multiplier();
    Value low = below(words, width);
    words = addTimesOffsets(low, above(words, width), kind);
    limit = BigInt::power2(width) - 1 + (limit >> width) * offset;
  }
  return subtractOnce(words);
}

Value Channels::slice(Value residues, int64_t start, int64_t count) {
  return arrays.gather(Arrays::like(residues, count), residues, [&](int64_t j) { return start + j; });
}

Channels::Expansion Channels::expand(Value residues) {
  BigVector weights, inverses;
  for (const BigInt &modulus : base.moduli) {
    weights.push_back(base.product / modulus);
    inverses.push_back(*invertModulo(weights.back(), modulus));
  }
  return {multiply(residues, constant(inverses)), weights};
}

Value Channels::estimateMultiple(Value digits) {
  Value terms = above(digits, base.droppedBits());
  while (limb::sizeOf(terms) > 1) {
    int64_t half = static_cast<int64_t>(llvm::PowerOf2Ceil(limb::sizeOf(terms))) / 2;
    Value lower = slice(terms, 0, half);
    terms = arrays.add(lower, slice(terms, half, half));
  }
  unsigned point = base.width - base.droppedBits();
  return above(arrays.add(terms, arrays.splat(terms.getType(), BigInt::power2(point - 1))), point);
}

/// Takes the digits of v + floor(M/2) one by one: subtract one, divide by its modulus, read the next.
Value Channels::extendMixedRadix(Value residues, Channels &target) {
  BigInt half = base.product >> 1, weight = 1;
  Sum result = target.start(-half);
  Value rest = add(residues, constant(base.residues(half)));
  for (int64_t i = 0;; ++i) {
    Value digit = slice(rest, 0, 1);
    target.addWeighted(result, digit, base.width, {weight});
    if (i + 1 == base.size())
      return target.reduce(result);
    Channels later(b, base.slice(i + 1, base.size() - i - 1), packed);
    BigInt inverse = *invertModulo(base.moduli[i], later.base.product);
    Sum sum = later.start();
    Value tail = slice(rest, 1, later.base.size());
    later.addProducts(sum, tail, later.constant(later.base.residues(inverse)));
    later.addWeighted(sum, digit, base.width, {-inverse});
    rest = later.reduce(sum);
    weight = weight * base.moduli[i];
  }
}

Value Channels::extend(rns::Extension method, Value residues, const rns::Base &to) {
  Channels target(b, to, packed);
  if (method == rns::Extension::MixedRadix)
    return extendMixedRadix(residues, target);
  bool redundant = method == rns::Extension::ShenoyKumaresan;
  int64_t count = base.size() - redundant;
  Channels source(b, base.slice(0, count), packed);
  auto [digits, weights] = source.expand(redundant ? slice(residues, 0, count) : residues);
  const BigInt &product = source.base.product;

  Value multiple;
  if (method == rns::Extension::Kawamura)
    multiple = estimateMultiple(digits);
  if (redundant) {
    // In the extra channel, the multiple is (the sum - v) / M.
    Channels extra(b, base.slice(count, 1), packed);
    BigInt inverse = extra.base.inverses(product).front();
    Sum sum = extra.start();
    extra.addWeighted(sum, digits, base.width, mlir::multiply({inverse}, {weights}));
    extra.addWeighted(sum, slice(residues, count, 1), base.width, {-inverse});
    multiple = extra.reduce(sum);
  }
  Sum sum = target.start();
  target.addWeighted(sum, digits, base.width, weights);
  if (multiple)
    target.addWeighted(sum, multiple, kMultipleBits, {-product});
  return target.reduce(sum);
}
