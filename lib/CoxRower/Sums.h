// Integers as sums that have not been computed yet. Constant factors gather in their terms, so a chain of
// linear steps costs one pass through the pipeline.
#pragma once

#include "Program.h"

namespace mlir::cox_rower {

/// An integer in one base. With no term, it is zero.
struct Residues {
  unsigned base = 0;
  SmallVector<Term, 2> terms = {};

  static Residues of(unsigned base, Row row) { return {base, {{Source::Own, row}}}; }
  /// Whether a term is a channel's word, which would spoil the Cox's count in any other sum.
  bool feedsCox() const;
};

/// Adds sums to the last stretch of a program. An operand that it has to compute then stands for that row.
class SumBuilder {
public:
  explicit SumBuilder(Program &program) : program(program) {}

  Row fresh() { return program.rowCount++; }
  void assign(Row row, const Residues &x, bool carries = false);
  Row settle(Residues &x);

  Residues constant(unsigned base, const BigInt &value) const;
  Residues add(Residues x, const Residues &y) const;
  Residues scale(Residues &x, const BigInt &factor);
  Residues scale(Residues &&x, const BigInt &factor) { return scale(x, factor); }
  Residues multiply(Residues &x, Residues &y);
  /// To the other base: Kawamura's if `centred`, or else Bajard and Imbert's.
  Residues extend(Residues &x, bool centred);

private:
  /// Merges `factor` times a term that has no right row.
  void accumulate(Residues &x, Term term, const BigInt &factor) const;

  Program &program;
};

} // namespace mlir::cox_rower
