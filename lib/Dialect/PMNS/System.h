// A PMNS parameter set, what follows from it, and the bounds of its ops.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

namespace mlir::pmns {

using modarith::Bound;

/// The machine arithmetic, which phi = 2^phi_bits selects.
enum class Arithmetic : uint8_t {
  /// Signed integer words, and products of twice their width.
  Int64 = 64,
  Int32 = 32,
  /// Coefficients in doubles. A product is kept twice: modulo 2^52, which gives Q exactly, and
  /// roughly in doubles, which gives (V + Q G) / phi to within less than 1/2.
  Ifma = 52,
  /// Products are exact in doubles, and are reduced by rounding against the basis.
  Double = 0,
};

struct Parameters {
  BigInt p, gamma;
  BigVector e;
  BigMatrix g;
  BigInt phiBits;
  std::optional<BigInt> delta;
  BigInt randomBits;
};

/// Q = round((A >> inputShift) * inverse / 2^outputShift) estimates A / G.
struct Rounding {
  BigMatrix inverse;
  unsigned inputShift = 0, outputShift = 0;
  /// |2^(inputShift + outputShift) I - inverse * G|. The bounds account for it exactly, so
  /// nothing rests on how well the inverse was computed.
  BigMatrix residual;
};

/// A bound limits the absolute value of each coefficient. One more entry, at the end, counts the
/// roundings that any one term of a wide Ifma value has been through.
class System final : public modarith::Representation {
public:
  /// Checks the parameters and derives the rest.
  static llvm::Expected<std::shared_ptr<const System>> create(const Parameters &parameters);

  /// The representation of the field element `value`.
  BigVector encode(const BigInt &value) const;
  bool isBinomial() const { return llvm::count(powers[n], 0) == n - 1 && powers[n][0] != 0; }
  unsigned phiBits() const { return static_cast<unsigned>(arithmetic); }
  bool usesDoubles() const { return arithmetic == Arithmetic::Ifma || arithmetic == Arithmetic::Double; }
  /// `from_integer` cuts its input into this many digits of this many bits.
  unsigned digitBits() const { return phiBits() > 32 ? 32 : 16; }
  unsigned digitCount() const { return llvm::divideCeil(p.length(), digitBits()); }

  llvm::Expected<Bound> polyMul(const Bound &a, const Bound &b) const;
  llvm::Expected<Bound> polySquare(const Bound &a) const;
  llvm::Expected<Bound> externalReduce(const Bound &product) const;
  llvm::Expected<Bound> toeplitzMul(const Bound &a, const Bound &b, unsigned splits = 0) const;
  llvm::Expected<Bound> randomize(const Bound &a) const;
  llvm::Expected<Bound> internalReduce(const Bound &wide) const;
  llvm::Expected<Bound> exactReduce(const Bound &a) const;
  llvm::Expected<Bound> fromInteger() const;

  Bound constant(const BigInt &value) const override;
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  bool hasLongProducts() const override;
  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override;
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  size_t boundSize(Type type) const override;
  Value buildReduction(OpBuilder &builder, Value wide) const override;
  std::string describe(const Bound &bound) const override;
  llvm::json::Object parameters() const override;

  unsigned n = 0, randomBits = 0;
  Arithmetic arithmetic = Arithmetic::Int64;
  BigInt gamma;
  BigMatrix g;
  /// G' = -1/G modulo phi, centred.
  BigMatrix gPrime;
  /// Row k is X^k mod E, for k < 2n - 1.
  BigMatrix powers;
  Rounding rounding;
  /// Row i is the polynomial that digit i of an integer is multiplied by.
  BigMatrix digitPolynomials;

private:
  /// Takes lattice vectors off a polynomial until it is small.
  BigVector shorten(BigVector polynomial) const;
  llvm::Error deriveBudget(const std::optional<BigInt> &pinned);
  llvm::Expected<Bound> fixedPoint(int64_t delta) const;
  llvm::Expected<Bound> product(const Bound &operand) const;
  llvm::Expected<Bound> roundAgainstBasis(const BigVector &a) const;
  llvm::Expected<Bound> narrow(BigVector magnitudes) const;
  llvm::Expected<Bound> wide(BigVector magnitudes, const BigInt &roundings) const;
  unsigned narrowBits() const { return usesDoubles() ? 53 : phiBits() - 1; }

  int64_t delta = 0;
  BigMatrix absG, absPowers, absInverse;
  BigVector columnSums;
  /// Row i is a small polynomial for 2^(32 i).
  BigMatrix wordPolynomials;
};

} // namespace mlir::pmns
