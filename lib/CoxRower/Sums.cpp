#include "Sums.h"

using namespace mlir;
using namespace mlir::cox_rower;

bool Residues::feedsCox() const {
  return llvm::any_of(terms, [](const Term &term) { return term.source == Source::Channel; });
}

static std::optional<BigInt> constantOf(const Residues &x) {
  if (x.terms.empty())
    return BigInt(0);
  if (x.terms.size() == 1 && x.terms[0].source == Source::One)
    return x.terms[0].factor;
  return std::nullopt;
}

void SumBuilder::assign(Row row, const Residues &x, bool carries) {
  Sum sum{x.base, x.terms, row, carries};
  if (sum.terms.empty())
    sum.terms.push_back({Source::One, 0, 0, std::nullopt, 0});
  program.stretches.back().sums.push_back(std::move(sum));
}

Row SumBuilder::settle(Residues &x) {
  if (x.terms.size() != 1 || x.terms[0].source != Source::Own || x.terms[0].right || x.terms[0].factor != 1) {
    Row row = fresh();
    assign(row, x);
    x = Residues::of(x.base, row);
  }
  return x.terms[0].left;
}

void SumBuilder::accumulate(Residues &x, Term term, const BigInt &factor) const {
  term.factor = term.factor * factor;
  auto *like = llvm::find_if(x.terms, [&](const Term &other) {
    return !other.right && other.source == term.source && other.left == term.left &&
           other.index == term.index;
  });
  if (like != x.terms.end()) {
    term.factor += like->factor;
    x.terms.erase(like);
  }
  // Centred, a small factor stays itself, and so is right in idle channels too.
  const BigInt &product = program.base(x.base).product;
  term.factor = (term.factor + (product >> 1)) % product - (product >> 1);
  if (term.factor != 0)
    x.terms.push_back(std::move(term));
}

Residues SumBuilder::constant(unsigned base, const BigInt &value) const {
  Residues x{base};
  accumulate(x, {Source::One}, value);
  return x;
}

Residues SumBuilder::add(Residues x, const Residues &y) const {
  for (const Term &term : y.terms) {
    if (term.right)
      x.terms.push_back(term);
    else
      accumulate(x, term, 1);
  }
  return x;
}

Residues SumBuilder::scale(Residues &x, const BigInt &factor) {
  if (factor == 1)
    return x;
  if (llvm::any_of(x.terms, [](const Term &term) { return term.right.has_value(); }))
    settle(x);
  Residues scaled{x.base};
  for (const Term &term : x.terms)
    accumulate(scaled, term, factor);
  return scaled;
}

Residues SumBuilder::multiply(Residues &x, Residues &y) {
  if (std::optional<BigInt> factor = constantOf(x))
    return scale(y, *factor);
  if (std::optional<BigInt> factor = constantOf(y))
    return scale(x, *factor);
  Row left = settle(x);
  return {x.base, {{Source::Own, left, 0, settle(y)}}};
}

// With digit_i = x / (M / m_i) modulo m_i, x is the sum of digit_i M / m_i, less a multiple of M.
Residues SumBuilder::extend(Residues &x, bool centred) {
  const rns::Base &from = program.base(x.base);
  BigInt cofactors; // Congruent to M / m_i modulo each m_i.
  for (const BigInt &modulus : from.moduli)
    cofactors += from.product / modulus;
  Residues digits = scale(x, *invertModulo(cofactors, from.product)), extended{1 - x.base};
  Row row = settle(digits);
  if (x.terms.size() > 1) // One product gives it back from its digits.
    x = scale(digits, cofactors);
  for (auto [i, modulus] : llvm::enumerate(from.moduli))
    accumulate(extended, {Source::Channel, row, program.channelOf(x.base, i)}, from.product / modulus);
  if (centred)
    accumulate(extended, {Source::Count}, -from.product);
  return extended;
}
