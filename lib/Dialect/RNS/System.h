// RNS parameter sets and the bounds of their ops.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

#include "mlir/IR/BuiltinAttributes.h"

#include "pmns/Dialect/RNS/RNS-enum.h.inc"

namespace mlir::rns {

using modarith::Bound;

/// Pairwise coprime moduli 2^width - c. The last of a second base may instead be an extra one, 2^extraBits.
struct Base {
  Base() = default;
  Base(unsigned width, BigVector moduli);

  int64_t size() const { return static_cast<int64_t>(moduli.size()); }
  Base slice(int64_t start, int64_t count) const;
  BigVector residues(const BigInt &value) const;
  /// Of the inverse of `value`.
  BigVector inverses(const BigInt &value) const;
  BigVector offsets() const;

  /// Kawamura's estimate drops this many low bits of each term, so that their sum fits a word.
  unsigned droppedBits() const { return std::max(width, 32U) - 32; }
  /// The largest absolute value that Kawamura's extension can return.
  BigInt centredLimit() const { return (product >> 1) + estimateError(); }
  /// Fails unless that extension is exact for values in [-below, above].
  llvm::Error requireCentred(const BigInt &above, const BigInt &below) const;

  unsigned width = 0;
  BigVector moduli;
  BigInt product;

private:
  /// How far below the truth the estimate may fall, times the product.
  BigInt estimateError() const;
};

struct Parameters {
  BigInt p, width;
  BigVector first, second;
  /// None for SBMM, or a lazy system.
  std::optional<std::pair<Extension, Extension>> extensions;
  bool lazy = false;
  /// For SBMM: the second base has one more modulus, which is 2 to this power.
  std::optional<BigInt> extraBits;
};

/// As "2.50 p".
std::string multipleOf(const BigInt &value, const BigInt &unit, StringRef name);

class System : public modarith::Representation {
public:
  static llvm::Expected<std::shared_ptr<const System>> create(const Parameters &parameters);

  virtual bool isSingle() const = 0;
  virtual bool isLazy() const { return false; }
  /// The integers that stand for an element: one, or K and R.
  virtual BigVector encode(const BigInt &value) const = 0;
  /// Those that digit i of an integer is multiplied by.
  virtual BigVector digitWeight(unsigned i) const = 0;
  unsigned digitBits() const { return first.width > 32 ? 32 : 16; }
  unsigned digitCount() const { return llvm::divideCeil(p.length(), digitBits()); }

  virtual llvm::Error requireFactor(const Bound & /*a*/) const { return llvm::Error::success(); }
  virtual Bound multiply(const Bound &a, const Bound &b) const = 0;
  /// `reduce` or `split`.
  virtual llvm::Expected<Bound> reduce(const Bound &wide) const = 0;
  /// `refresh` or `compress`.
  virtual llvm::Expected<Bound> tighten(const Bound &a) const = 0;
  virtual Bound fromInteger() const = 0;

  bool isRecoverable(Type type, const Bound &bound) const override;
  double need(const Bound &bound) const override { return largest(bound).log2(); }
  llvm::json::Object parameters() const override;

  /// The c of each modulus of the second base but the extra one.
  BigVector secondOffsets() const { return second.slice(0, second.size() - (extraBits != 0)).offsets(); }

  Base first, second;
  /// 0 if there is no extra modulus.
  unsigned extraBits = 0;

protected:
  /// Sets the reduced bound, or says what the bases cannot do.
  virtual llvm::Error derive() = 0;
};

/// A bound is how far the integer may lie above zero and below it, then 1 if it came from an
/// extension that may have changed it.
class Montgomery final : public System {
public:
  explicit Montgomery(std::pair<Extension, Extension> extensions) : extensions(extensions) {}

  bool isSingle() const override { return false; }
  BigVector encode(const BigInt &value) const override { return {value * first.product % p}; }
  BigVector digitWeight(unsigned i) const override { return encode(first.product << (i * digitBits())); }

  Bound quotient() const { return {first.product - 1, 0, 0}; }
  llvm::Expected<Bound> extend(Extension method, const Base &from, const Bound &input) const;
  Bound divide(const Bound &wide, const Bound &quotient) const;
  llvm::Expected<Bound> join(const Bound &extended, const Bound &source) const;

  Bound multiply(const Bound &a, const Bound &b) const override;
  llvm::Expected<Bound> reduce(const Bound &wide) const override;
  llvm::Expected<Bound> tighten(const Bound &a) const override { return reduce(multiply(a, constant(1))); }
  Bound fromInteger() const override { return {(p << digitBits()) * digitCount(), 0, 0}; }
  Bound constant(const BigInt &value) const override { return {encode(value).front(), 0, 0}; }
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  Value buildReduction(OpBuilder &builder, Value wide) const override;
  std::string describe(const Bound &bound) const override;

  std::pair<Extension, Extension> extensions;

private:
  llvm::Error derive() override;
};

/// A bound limits |K| and |R|, or for a product |V| and |U|.
class SingleBase final : public System {
public:
  bool isSingle() const override { return true; }
  BigVector encode(const BigInt &value) const override;
  BigVector digitWeight(unsigned i) const override { return encode(BigInt::power2(i * digitBits()) % p); }
  /// Compress's quotients must lie within this of zero.
  BigInt maxQuotient() const {
    return extraBits ? BigInt::power2(extraBits - 1) - 1 : BigInt::power2(first.width - 2);
  }

  Bound multiply(const Bound &a, const Bound &b) const override;
  llvm::Expected<Bound> reduce(const Bound &wide) const override;
  llvm::Expected<Bound> tighten(const Bound &a) const override;
  Bound fromInteger() const override { return Bound(2, (first.product << digitBits()) * digitCount()); }
  Bound constant(const BigInt &value) const override { return absolute(encode(value)); }
  llvm::Expected<Bound> linear(Type type, ArrayRef<modarith::Term> terms) const override;
  Value shrink(OpBuilder &builder, Value value, const Bound &bound) const override;
  Value buildReduction(OpBuilder &builder, Value wide) const override;
  std::string describe(const Bound &bound) const override;

private:
  llvm::Error derive() override;
  BigInt quotientLimit(const BigInt &limit) const { return (limit + first.centredLimit()) / first.product; }
};

} // namespace mlir::rns
