#include "pmns/Support/BigInt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace mlir {

static unsigned commonWidth(const APInt &a, const APInt &b) {
  return std::max(a.getBitWidth(), b.getBitWidth());
}

/// The fewest whole words that hold the value.
static APInt trimmed(APInt value) {
  unsigned width = llvm::alignTo(value.getSignificantBits(), 64);
  return width == value.getBitWidth() ? std::move(value) : value.sextOrTrunc(width);
}

/// Applies `change` to a copy of `a`, and to `b`, in words that hold `bits`. Planning spends most of its
/// time here, so nothing is copied that need not be.
template <typename Change>
static APInt combined(const APInt &a, const APInt &b, unsigned bits, Change change) {
  unsigned width = std::max<unsigned>(llvm::alignTo(bits, 64), commonWidth(a, b));
  APInt result = a.sext(width);
  b.getBitWidth() == width ? change(result, b) : change(result, b.sext(width));
  return trimmed(std::move(result));
}

static unsigned bitsOfSum(const APInt &a, const APInt &b) {
  return std::max(a.getSignificantBits(), b.getSignificantBits()) + 1;
}

BigInt::BigInt(const APInt &value) : bits(trimmed(value)) {}

BigInt BigInt::operator<<(unsigned shift) const {
  return BigInt(bits.sext(bits.getBitWidth() + shift) << shift);
}

BigInt BigInt::operator>>(unsigned shift) const {
  return BigInt(bits.ashr(std::min(shift, bits.getBitWidth() - 1)));
}

BigInt operator+(const BigInt &a, const BigInt &b) {
  BigInt sum;
  sum.bits = combined(a.bits, b.bits, bitsOfSum(a.bits, b.bits), [](APInt &x, const APInt &y) { x += y; });
  return sum;
}

BigInt operator-(const BigInt &a, const BigInt &b) {
  BigInt difference;
  difference.bits =
      combined(a.bits, b.bits, bitsOfSum(a.bits, b.bits), [](APInt &x, const APInt &y) { x -= y; });
  return difference;
}

BigInt operator*(const BigInt &a, const BigInt &b) {
  BigInt product;
  if (!a.bits.isZero() && !b.bits.isZero())
    product.bits = combined(a.bits, b.bits, a.bits.getSignificantBits() + b.bits.getSignificantBits(),
                            [](APInt &x, const APInt &y) { x *= y; });
  return product;
}

BigInt operator/(const BigInt &a, const BigInt &b) {
  unsigned width = commonWidth(a.bits, b.bits);
  return BigInt(llvm::APIntOps::RoundingSDiv(a.bits.sext(width), b.bits.sext(width), APInt::Rounding::DOWN));
}

// Of two that differ in length, the longer is further from zero.
bool operator<(const BigInt &a, const BigInt &b) {
  if (a.bits.getBitWidth() == b.bits.getBitWidth())
    return a.bits.slt(b.bits);
  return a.bits.getBitWidth() > b.bits.getBitWidth() ? a.bits.isNegative() : !b.bits.isNegative();
}

SmallVector<int64_t> BigInt::digits(unsigned radix, unsigned count) const {
  APInt padded = bits.zextOrTrunc(radix * count);
  SmallVector<int64_t> result;
  for (unsigned i = 0; i < count; ++i)
    result.push_back(static_cast<int64_t>(padded.extractBitsAsZExtValue(radix, radix * i)));
  return result;
}

double BigInt::log2() const {
  unsigned dropped = std::max(length(), 53U) - 53;
  return std::log2(static_cast<double>((abs() >> dropped).low())) + dropped;
}

std::string BigInt::str() const { return llvm::toString(bits, 10, /*Signed=*/true); }

std::string BigInt::approximate() const {
  return length() <= 16 ? str() : llvm::formatv("{0}2^{1:f2}", *this < 0 ? "-" : "", log2()).str();
}

BigVector absolute(const BigVector &vector) {
  BigVector result;
  for (const BigInt &entry : vector)
    result.push_back(entry.abs());
  return result;
}

BigMatrix absolute(const BigMatrix &matrix) {
  BigMatrix result;
  for (const BigVector &row : matrix)
    result.push_back(absolute(row));
  return result;
}

BigInt largest(const BigVector &vector) { return *std::max_element(vector.begin(), vector.end()); }

BigVector multiply(const BigVector &vector, const BigMatrix &matrix) {
  BigVector result(matrix.front().size());
  for (auto [factor, row] : llvm::zip(vector, matrix))
    for (auto [sum, entry] : llvm::zip(result, row))
      if (entry != 0)
        sum += factor * entry;
  return result;
}

BigVector convolve(const BigVector &a, const BigVector &b) {
  BigVector result(a.size() + b.size() - 1);
  for (size_t i = 0; i < a.size(); ++i)
    for (size_t j = 0; j < b.size(); ++j)
      result[i + j] += a[i] * b[j];
  return result;
}

std::optional<BigInt> invertModulo(const BigInt &value, const BigInt &modulus) {
  BigInt remainder = modulus, next = value % modulus, factor = 0, nextFactor = 1;
  while (next != 0) {
    BigInt quotient = remainder / next;
    remainder = std::exchange(next, remainder - quotient * next);
    factor = std::exchange(nextFactor, factor - quotient * nextFactor);
  }
  return remainder == 1 ? std::optional(factor % modulus) : std::nullopt;
}

raw_ostream &operator<<(raw_ostream &os, const BigInt &value) { return os << value.str(); }

template <typename T>
static raw_ostream &printList(raw_ostream &os, const std::vector<T> &list) {
  llvm::ListSeparator comma;
  os << '[';
  for (const T &entry : list)
    os << StringRef(comma) << entry;
  return os << ']';
}

raw_ostream &operator<<(raw_ostream &os, const BigVector &vector) { return printList(os, vector); }
raw_ostream &operator<<(raw_ostream &os, const BigMatrix &matrix) { return printList(os, matrix); }

ParseResult parseBig(AsmParser &parser, BigInt &value) {
  APInt parsed;
  if (parser.parseInteger(parsed))
    return failure();
  value = BigInt(parsed);
  return success();
}

} // namespace mlir
