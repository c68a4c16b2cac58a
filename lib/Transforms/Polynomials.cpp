// Products are only added and subtracted afterwards, so `delay-reductions` can leave one reduction for each
// coefficient of a result.
#include "Polynomials.h"

using namespace mlir;
using namespace mlir::modarith;
using pmns::Polynomials;
using pmns::Values;

/// Whether a product by this is only a multiple.
static bool isSmallConstant(Value value) {
  constexpr unsigned kBits = 16;
  auto known = value.getDefiningOp<ConstantOp>();
  if (!known)
    return false;
  BigInt residue = known.getValue().getValue();
  return std::min(residue, modulusOf(value.getType()) - residue).length() <= kBits;
}

Value Polynomials::constant(const BigInt &value) {
  return b.create<ConstantOp>(base, IntAttr::get(b.getContext(), value % base.getModulus()));
}

Value Polynomials::times(Value x, Value y) { return b.createOrFold<MulOp>(x, y); }

Values Polynomials::add(const Values &x, const Values &y) {
  return llvm::map_to_vector(llvm::seq(x.size()),
                             [&](size_t i) { return b.createOrFold<AddOp>(x[i], y[i]); });
}

Values Polynomials::subtract(const Values &x, const Values &y) {
  return llvm::map_to_vector(llvm::seq(x.size()),
                             [&](size_t i) { return b.createOrFold<SubOp>(x[i], y[i]); });
}

Values Polynomials::timesBase(const Values &x, Value factor) {
  return llvm::map_to_vector(x, [&](Value each) { return times(each, factor); });
}

Values Polynomials::timesX(const Values &x) {
  Values moved{times(x.back(), constant(nonresidue))};
  moved.append(x.begin(), x.end() - 1);
  return moved;
}

// The terms that wrap take b on a factor, so each coefficient is a plain sum of products.
Values Polynomials::schoolbook(const Values &x, const Values &y) {
  size_t m = x.size();
  bool square = x == y;
  Values wrapped = timesBase(y, constant(nonresidue)), twice = square ? timesBase(x, constant(2)) : x, result;
  for (size_t k = 0; k < m; ++k) {
    Value sum = constant(0);
    for (size_t i = 0; i < m; ++i)
      if (size_t j = (k + m - i) % m; !square || i <= j)
        sum = b.createOrFold<AddOp>(sum, times(i == j ? x[i] : twice[i], i <= k ? y[j] : wrapped[j]));
    result.push_back(sum);
  }
  return result;
}

// With d parts it takes d (d + 1) / 2 products: x_i y_j + x_j y_i = (x_i + x_j)(y_i + y_j) - x_i y_i - x_j
// y_j.
SmallVector<Values> Polynomials::byKaratsuba(ArrayRef<Values> x, ArrayRef<Values> y) {
  size_t d = x.size();
  SmallVector<Values> diagonal, columns(2 * d - 1);
  for (size_t i = 0; i < d; ++i)
    columns[2 * i] = diagonal.emplace_back(multiply(x[i], y[i]));
  for (size_t i = 0; i < d; ++i)
    for (size_t j = i + 1; j < d; ++j) {
      Values left = add(x[i], x[j]), right = x == y ? left : add(y[i], y[j]);
      Values cross = subtract(multiply(left, right), diagonal[i]);
      cross = subtract(cross, diagonal[j]);
      columns[i + j] = columns[i + j].empty() ? cross : add(columns[i + j], cross);
    }
  for (size_t k = d; k < columns.size(); ++k)
    columns[k - d] = add(columns[k - d], timesX(columns[k]));
  columns.truncate(d);
  return columns;
}

// Two products: low^2 + Y high^2 = (low + high)(low + Y high) - (1 + Y) low high.
SmallVector<Values> Polynomials::squareOfPair(const Values &low, const Values &high) {
  Values sum = add(low, high);
  Values whole = multiply(sum, add(low, timesX(high)));
  if (low.size() == 1 && nonresidue + 1 == base.getModulus())
    return {whole, multiply(add(low, low), high)};
  Values cross = multiply(low, high);
  Values excess = low.size() == 1 ? timesBase(cross, constant(nonresidue + 1)) : add(cross, timesX(cross));
  Values first = subtract(whole, excess);
  return {first, add(cross, cross)};
}

// For a prime d that divides m, an element is d parts in the subfield that Y = X^d generates.
Values Polynomials::multiply(const Values &x, const Values &y) {
  size_t m = x.size();
  // A square in GF(p)[i] saves a product for one sum, which always pays.
  bool gaussian = m == 2 && x == y && nonresidue + 1 == base.getModulus();
  if (m == 1 || llvm::any_of(x, isSmallConstant) || llvm::any_of(y, isSmallConstant) ||
      (!gaussian && (!karatsuba || m < karatsuba)))
    return llvm::all_of(x, isSmallConstant) ? schoolbook(y, x) : schoolbook(x, y);
  size_t d = 2;
  while (m % d)
    ++d;
  SmallVector<Values> xs(d), ys(d);
  for (size_t i = 0; i < m; ++i) {
    xs[i % d].push_back(x[i]);
    ys[i % d].push_back(y[i]);
  }
  SmallVector<Values> parts = d == 2 && x == y ? squareOfPair(xs[0], xs[1]) : byKaratsuba(xs, ys);
  return llvm::map_to_vector(llvm::seq(m), [&](size_t i) { return parts[i % d][i / d]; });
}

// X^e = b^floor(e / m) X^(e mod m), and the order of X divides m (p - 1).
Values Polynomials::frobenius(const Values &x, unsigned power) {
  auto m = static_cast<int64_t>(x.size());
  BigInt p = base.getModulus(), exponent = powerModulo(p, power, (p - 1) * m);
  BigInt step = powerModulo(nonresidue, exponent / m, p), factor = 1;
  int64_t shift = (exponent % m).low(), place = 0;
  Values image(m);
  for (Value coefficient : x) {
    image[place] = times(coefficient, constant(factor));
    factor = factor * step * (place + shift >= m ? nonresidue : 1) % p;
    place = (place + shift) % m;
  }
  return image;
}
