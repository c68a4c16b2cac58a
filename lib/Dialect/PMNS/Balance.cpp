// LLL shortens rows, but the bounds depend on column sums. This is a local search for a basis with small
// ones.
#include "Lattice.h"

#include <cmath>
#include <random>

using namespace mlir;

namespace {
/// The search leaves a local minimum by kKickSteps random steps. It does so kMaxKicks times, or as often as
/// kEffort allows, where one kick costs n^3.
constexpr size_t kKickSteps = 4, kMaxKicks = 512, kEffort = size_t{1} << 23;
/// A step at most doubles an entry, and only kicks go uphill, so such entries stay far within two words.
constexpr unsigned kMaxEntryBits = 64;

class Basis {
public:
  explicit Basis(const BigMatrix &matrix) : n(matrix.size()) {
    for (const BigVector &row : matrix)
      for (const BigInt &entry : row) {
        exact.push_back((entry >> 32).low() * (__int128{1} << 32) + static_cast<uint32_t>(entry.low()));
        rough.push_back(static_cast<double>(exact.back()));
      }
    measure();
  }

  BigMatrix matrix() const {
    BigMatrix rows(n);
    for (auto [i, entry] : llvm::enumerate(exact))
      rows[i / n].push_back((BigInt(static_cast<int64_t>(entry >> 32)) << 32) + static_cast<uint32_t>(entry));
    return rows;
  }

  /// Adds row j to row i, or subtracts it.
  void step(size_t i, size_t j, int sign) {
    for (size_t k = 0; k < n; ++k)
      rough[i * n + k] = static_cast<double>(exact[i * n + k] += sign * exact[j * n + k]);
    measure();
  }

  /// Takes steps while one helps.
  void descend() {
    for (bool improved = true; std::exchange(improved, false);)
      for (size_t i = 0; i < n; ++i)
        for (size_t j = 0; j < n; ++j)
          for (int sign : {1, -1})
            if (i != j && isBetter(scoreAfter(i, j, sign), score)) {
              step(i, j, sign);
              improved = true;
            }
  }

  /// By more than rounding could explain, so that no step is ever taken back.
  static bool isBetter(double one, double other) { return one < other * (1 - 0x1p-20); }

  /// The sum of the column sums' 8th powers. The largest alone would stall on ties.
  double score = 0;

private:
  static double weight(double sum) {
    double square = sum * sum, fourth = square * square;
    return fourth * fourth;
  }

  void measure() {
    sums.assign(n, 0);
    for (size_t i = 0; i < n; ++i)
      for (size_t k = 0; k < n; ++k)
        sums[k] += std::abs(rough[i * n + k]);
    score = 0;
    for (double sum : sums)
      score += weight(sum);
  }

  double scoreAfter(size_t i, size_t j, int sign) const {
    double total = 0;
    for (size_t k = 0; k < n; ++k)
      total +=
          weight(sums[k] - std::abs(rough[i * n + k]) + std::abs(rough[i * n + k] + sign * rough[j * n + k]));
    return total;
  }

  size_t n;
  std::vector<__int128> exact;
  std::vector<double> rough, sums;
};
} // namespace

std::vector<BigMatrix> pmns::balancedBases(const BigMatrix &basis, size_t count) {
  if (llvm::any_of(basis,
                   [](const BigVector &row) { return largest(absolute(row)).length() > kMaxEntryBits; }))
    return {basis};
  size_t n = basis.size();
  Basis nearest(basis);
  nearest.descend();
  std::vector<Basis> best{nearest};
  std::minstd_rand random; // The standard fixes its numbers.
  for (size_t kicks = std::min(kMaxKicks, kEffort / (n * n * n)); kicks > 0; --kicks) {
    Basis trial = best[random() % best.size()];
    for (size_t steps = 0; steps < kKickSteps; ++steps) {
      size_t i = random() % n, j = (i + 1 + random() % (n - 1)) % n;
      trial.step(i, j, random() % 2 ? 1 : -1);
    }
    trial.descend();
    // One that ties has the same rows, in another order or with other signs.
    auto place =
        llvm::find_if(best, [&](const Basis &kept) { return !Basis::isBetter(kept.score, trial.score); });
    if (place == best.end() || Basis::isBetter(trial.score, place->score))
      best.insert(place, std::move(trial));
    if (best.size() > count)
      best.pop_back();
  }
  if (Basis::isBetter(best.back().score, nearest.score))
    best.push_back(nearest); // The score only stands in for the budget, where this one may yet win.
  std::vector<BigMatrix> found;
  llvm::transform(best, std::back_inserter(found), std::mem_fn(&Basis::matrix));
  return found;
}
