// RNS at the size of a curve, after Langowski, He and Devadas's VROOM.
//
// The element a is an integer X = a M1 modulo p. A channel of modulus m holds any signed word congruent to
// X times the channel's *scale*. A product is the two halves of each channel's 104-bit product, and
// `reduce` takes three steps. Each begins by dividing low + 2^52 high by 2^52 modulo m, in Montgomery's way:
//
//  1. In base 1 that gives the digits of t = -s / p modulo M1, because the scales are the right square roots.
//  2. The digits times a matrix are added to base 2's halves. For the same reason that gives the digits of
//     w = (s + t p) / M1, less a multiple of p that centres it.
//  3. Those digits, and Kawamura's estimate of their overflow, times a second matrix give w in base 1. Beside
//     that, one product by a constant takes the digits to base 2's scales.
#pragma once

#include "System.h"

namespace mlir::rns {

/// An element's bound is how far X may lie above zero and below it, and then how far a word may. A product's
/// has X's two entries, the low words' and the high words'.
class Lazy final : public System {
public:
  static constexpr unsigned kFactorBits = 52;
  /// Null if the type is of another kind of system.
  static const Lazy *of(Type type);

  bool isSingle() const override { return false; }
  bool isLazy() const override { return true; }
  BigVector encode(const BigInt &value) const override;
  BigVector digitWeight(unsigned i) const override {
    return encode((first.product << (i * digitBits())) % p);
  }

  size_t boundSize(Type type) const override;
  Bound constant(const BigInt &value) const override;
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  Bound lift(const Bound &a, int64_t multiple) const;
  llvm::Expected<Bound> trim(const Bound &a) const;
  llvm::Error requireFactor(const Bound &a) const override;
  Bound multiply(const Bound &a, const Bound &b) const override;
  llvm::Expected<Bound> reduce(const Bound &wide) const override;
  llvm::Expected<Bound> tighten(const Bound &a) const override;
  Bound fromInteger() const override;

  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override;
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  Value buildReduction(OpBuilder &builder, Value wide) const override;
  modarith::DelayPrices delayPrices() const override { return {/*reduction=*/24}; }
  BigInt extent(Type type, const Bound &bound) const override;
  std::string describe(const Bound &bound) const override;
  llvm::json::Object parameters() const override;

  const Base &base(unsigned k) const { return k ? second : first; }
  /// The most that a digit of steps 1 and 2 can be, or any other trimmed word.
  BigInt largestDigit() const { return trimmed(BigInt::power2(63) - 1); }
  /// The most that Kawamura's estimate can be.
  BigInt largestOverflow() const;

  /// Of each base.
  std::array<BigVector, 2> scales;
  /// What steps 1 and 2 add to their quotients by 2^52, which keeps those positive. The second also centres
  /// w.
  std::array<BigVector, 2> biases;
  /// From the digits of each base, by row, to the other base's halves.
  std::array<BigMatrix, 2> extensions;
  /// What one unit of overflow adds to base 1's halves.
  BigVector overflow;
  /// Base 2's scales, over the factors that make its residues digits.
  BigVector rescaling;
  /// Whether step 3 ends with a trim. Narrower moduli leave room enough without.
  bool trimsResult = false;

private:
  llvm::Error derive() override;
  llvm::Error deriveScales();
  BigInt trimmed(const BigInt &limit) const;
  /// The least multiple of the moduli that leaves no word negative.
  BigInt liftFor(const Bound &a) const;

  BigInt leastModulus, largestModulus;
  /// How far t p / M1, once centred, may lie above zero and below it.
  BigInt quotientAbove, quotientBelow;
};

} // namespace mlir::rns
