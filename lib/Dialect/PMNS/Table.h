// Split doubles for any prime, with a power of two as gamma. The coefficients are then signed digits.
//
// The upper words of a full product, as Wrapping.h defines them, are multiplied by a table of X^k mod p. One
// multiple of p then clears the top of the sum, and carries do the rest. This takes more terms than a reduced
// basis does, but its words hold more bits, and an exact reduction is linear in n.
#pragma once

#include "pmns/Dialect/ModArith/Representation.h"

namespace mlir::pmns {

/// Its rules take and give bounds as System's do. They are the conditions under which SplitTable.cpp is
/// exact.
struct Table {
  using Bound = modarith::Bound;

  Table(const BigInt &p, unsigned radix, unsigned n, unsigned splitBits);

  /// Of the residue that is nearest to zero.
  BigVector digits(const BigInt &value) const;
  /// What an exact reduction gives at most.
  BigVector leastBound() const;
  /// `totals` limits the terms of each sum of a full product, added up.
  llvm::Expected<Bound> multiplyOut(BigVector totals) const;
  /// The same product, as 2n digits.
  llvm::Expected<BigVector> productDigits(const BigVector &totals) const;
  /// What `multiplyOut` gives, from such digits.
  llvm::Expected<Bound> wrapDigits(const BigVector &digits) const;
  llvm::Expected<Bound> reduceWide(const Bound &wide) const;
  llvm::Expected<Bound> reduce(const BigVector &a) const;

  BigInt p;
  unsigned radix, n, splitBits;
  /// The digits of -p.
  BigVector negated;
  /// Row i stands for X^(n + i).
  BigMatrix rows;
  /// Whether the upper words are too large to multiply until they have been carried.
  bool carriesWords;
  /// Whether the digits of a product are too large to add until they have been carried.
  bool carriesProducts;
  /// gamma^(n - 1) / p, to the nearest 53 bits, is `reciprocal` / 2^`scale`.
  BigInt reciprocal;
  int scale;

private:
  llvm::Expected<BigVector> words(const BigVector &totals) const;
  llvm::Expected<Bound> addRows(BigVector totals, BigVector units, const BigVector &upper) const;
  llvm::Expected<BigVector> carry(const BigVector &words) const;
  BigInt quotient(const BigInt &estimate) const;
  llvm::Expected<Bound> settle(const BigVector &words, const BigInt &estimate, const BigInt &ignored) const;
};

} // namespace mlir::pmns
