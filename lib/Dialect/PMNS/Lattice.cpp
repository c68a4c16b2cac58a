// The lattice has the rows (p, 0, ..., 0) and X^i - (gamma^i mod p). Only its first column is long, so the
// reduction takes that column in a few bits at a time, from the top, as van Hoeij and Novocin do. Every entry
// then fits two words. Doubles only choose the steps: the rows are exact, so rounding cannot leave the
// lattice.
#include "Lattice.h"

#include "pmns/Dialect/ModArith/Representation.h"

#include <cmath>

using namespace mlir;
using modarith::violation;

namespace {
constexpr size_t kMaxDegree = 128, kMaxPrimeBits = 4096;
/// A round takes in kStepBits more. If a basis fits words, no reduced row comes near kMaxEntryBits.
constexpr unsigned kStepBits = 30, kMaxEntryBits = 80;
/// Lovász's constant in the last round, and in the others.
constexpr double kThorough = 0.999, kQuick = 0.9;
/// Rounding errors could keep a row, or a round, going for ever. Neither limit is near in practice.
constexpr int64_t kMaxPasses = 16, kMaxVisitsOfPair = 4096;

/// In two's complement. A sum may wrap on the way to a result that fits.
using Entry = unsigned __int128;

struct Row {
  /// The first has only its top bits.
  std::vector<Entry> entries;
  /// The whole first entry is this times p, less the sum of entries[i] (gamma^i mod p).
  Entry multiple = 0;
  /// The unit vector along its part that is orthogonal to the earlier rows.
  std::vector<double> direction;
  /// Its coordinates in the directions up to its own.
  std::vector<double> coordinates;
};
} // namespace

static BigInt widened(Entry entry) {
  return BigInt(APInt(128, {static_cast<uint64_t>(entry), static_cast<uint64_t>(entry >> 64)}));
}

static Entry narrowed(const BigInt &value) {
  return Entry{static_cast<uint64_t>((value >> 64).low())} << 64 | static_cast<uint64_t>(value.low());
}

/// Four sums, which the CPU can make side by side. Their order is fixed.
static double dot(const double *a, const double *b, size_t n) {
  double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
  size_t i = 0;
  for (; i + 4 <= n; i += 4) {
    s0 += a[i] * b[i];
    s1 += a[i + 1] * b[i + 1];
    s2 += a[i + 2] * b[i + 2];
    s3 += a[i + 3] * b[i + 3];
  }
  for (; i < n; ++i)
    s0 += a[i] * b[i];
  return (s0 + s1) + (s2 + s3);
}

/// The modified Gram-Schmidt process, for row k. Returns the row's length.
static double orthogonalise(std::vector<Row> &rows, size_t k) {
  size_t n = rows.size();
  double *rest = rows[k].direction.data();
  for (size_t i = 0; i < n; ++i)
    rest[i] = static_cast<double>(static_cast<__int128>(rows[k].entries[i]));
  double length = std::sqrt(dot(rest, rest, n));
  for (size_t j = 0; j < k; ++j) {
    const double *direction = rows[j].direction.data();
    double along = rows[k].coordinates[j] = dot(rest, direction, n);
    for (size_t i = 0; i < n; ++i)
      rest[i] -= along * direction[i];
  }
  double height = rows[k].coordinates[k] = std::sqrt(dot(rest, rest, n));
  for (size_t i = 0; i < n && height > 0; ++i)
    rest[i] /= height;
  return length;
}

/// Takes multiples of the earlier rows off row k. Returns whether there were any.
static bool shorten(std::vector<Row> &rows, size_t k) {
  // Beside a much shorter row, a long row's coordinate is mostly rounding error, and is of no account.
  double noise = 0x1p-40 * orthogonalise(rows, k);
  Row &row = rows[k];
  bool changed = false;
  for (size_t j = k; j-- > 0;) {
    const Row &other = rows[j];
    double times = std::round(row.coordinates[j] / other.coordinates[j]);
    if (std::abs(row.coordinates[j]) <= 0.51 * other.coordinates[j] + noise || !(std::abs(times) < 0x1p126))
      continue;
    for (size_t i = 0; i < j; ++i)
      row.coordinates[i] -= times * other.coordinates[i];
    auto factor = static_cast<Entry>(static_cast<__int128>(times));
    for (size_t i = 0; i < rows.size(); ++i)
      row.entries[i] -= factor * other.entries[i];
    row.multiple -= factor * other.multiple;
    changed = true;
  }
  return changed;
}

static void reduce(std::vector<Row> &rows, double lovasz) {
  int64_t visits = kMaxVisitsOfPair * rows.size() * rows.size();
  for (size_t k = 0; k < rows.size() && visits > 0; --visits) {
    for (int64_t pass = 0; shorten(rows, k) && pass < kMaxPasses;)
      ++pass;
    const std::vector<double> &own = rows[k].coordinates;
    size_t place = k;
    for (double square = own[k] * own[k]; place > 0; --place) {
      double height = rows[place - 1].coordinates[place - 1];
      square += own[place - 1] * own[place - 1];
      if (!(square < lovasz * height * height))
        break;
    }
    if (place < k) {
      std::rotate(rows.begin() + place, rows.begin() + k, rows.begin() + k + 1);
      orthogonalise(rows, place);
    }
    k = place + 1;
  }
}

llvm::Expected<BigMatrix> pmns::reducedBasis(const BigInt &p, const BigInt &gamma, size_t n) {
  if (n > kMaxDegree || p.length() > kMaxPrimeBits)
    return violation("G may be left out up to degree {0} and {1} bits of p, not at degree {2} and {3} bits",
                     kMaxDegree, kMaxPrimeBits, n, p.length());
  BigVector powers{1};
  std::vector<Row> rows(n, {std::vector<Entry>(n), 0, std::vector<double>(n), std::vector<double>(n)});
  rows[0].multiple = 1;
  for (size_t i = 1; i < n; ++i) {
    powers.push_back(powers.back() * gamma % p);
    rows[i].entries[i] = 1;
  }
  auto whole = [&](const Row &row) {
    BigVector entries{widened(row.multiple) * p};
    for (size_t i = 1; i < n; ++i) {
      entries.push_back(widened(row.entries[i]));
      entries[0] = entries[0] - entries[i] * powers[i];
    }
    return entries;
  };
  for (unsigned hidden = p.length(); hidden > 0;) {
    hidden -= std::min(hidden, kStepBits);
    for (Row &row : rows) {
      BigVector entries = whole(row);
      entries[0] = entries[0].shiftNearest(hidden);
      if (largest(absolute(entries)).length() > kMaxEntryBits + kStepBits)
        return violation("no G fits words: the lattice of gamma has no basis with entries below 2^{0}",
                         kMaxEntryBits);
      row.entries[0] = narrowed(entries[0]);
    }
    reduce(rows, hidden ? kQuick : kThorough);
  }
  BigMatrix basis;
  llvm::transform(rows, std::back_inserter(basis), whole);
  return basis;
}
