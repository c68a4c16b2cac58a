#include "pmns/Conversion/LimbRules.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using pmns::LimbRules;

// Each 26-bit digit of a word takes a constant below p. With k digits in all, the sum is below
// (k 2^26 + 1) p and a limb below k 2^52 + 2^26. The systems' limits on their sizes keep k below 2^10,
// so nothing overflows, and two rounds of Montgomery's reduction bring the sum below 2p.
Value LimbRules::weightedSum(ArrayRef<Weighted> terms, const BigInt &offset, const BigInt &p, Type secret) {
  constexpr unsigned kRadix = 26, kRounds = 2;
  int64_t size = llvm::divideCeil(p.length() + 1, kRadix) + kRounds;
  auto limbsOf = [&](const BigInt &value, unsigned shift) {
    return limb::toBig(((value << (shift + kRadix * kRounds)) % p).digits(kRadix, size));
  };
  Value sum = arrays.constant(arrays.integers(size), limbsOf(offset, 0));
  for (const Weighted &term : terms) {
    Value words = arrays.resize(term.words, limb::sizeOf(term.words));
    for (unsigned shift = 0; shift < term.bits; shift += kRadix) {
      BigMatrix rows;
      for (const BigInt &weight : term.weights)
        rows.push_back(limbsOf(weight, shift));
      Value shifted = b.create<arith::ShRUIOp>(words, arrays.splat(words.getType(), shift));
      Value digits =
          b.create<arith::AndIOp>(shifted, arrays.splat(words.getType(), BigInt::power2(kRadix) - 1));
      sum = arrays.matvec(limb::Multiplier::Unsigned32, sum, digits, rows);
    }
  }
  return lowering.canonicalInteger(sum, kRadix, kRounds, p, secret);
}
