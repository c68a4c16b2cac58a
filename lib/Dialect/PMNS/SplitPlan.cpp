#include "SplitPlan.h"

using namespace mlir;
using pmns::SplitPlan;

namespace {
class PlanBuilder {
public:
  /// The forms of A are its coefficients, and then `sums` sums of two that lie `sums` apart.
  PlanBuilder(const BigMatrix &powers, int64_t sums)
      : n(static_cast<int64_t>(powers.front().size())), powers(powers) {
    plan.left.assign(n, BigVector(n + sums));
    for (int64_t i = 0; i < n; ++i) {
      plan.left[i][i] = 1;
      if (sums)
        plan.left[i][n + i % sums] = 1;
    }
  }

  /// Coefficient j of X^i B, reduced, as a form in B.
  BigVector entry(int64_t i, int64_t j) const {
    BigVector form;
    for (int64_t k = 0; k < n; ++k)
      form.push_back(powers[i + k][j]);
    return form;
  }

  /// `factor` gives an empty form, or a zero one, where there is no term.
  void addStage(int64_t width, function_ref<BigVector(int64_t i, int64_t j)> factor) {
    SplitPlan::Stage &stage = plan.stages.emplace_back();
    stage.width = width;
    stage.forms.resize(n);
    seen.clear();
    SmallVector<int64_t> terms(width);
    for (size_t i = 0; i < plan.left.front().size(); ++i) {
      SmallVector<int64_t> &row = stage.pattern.emplace_back();
      for (int64_t j = 0; j < width; ++j) {
        row.push_back(place(factor(static_cast<int64_t>(i), j)));
        terms[j] += row.back() >= 0;
      }
    }
    plan.depth += *llvm::max_element(terms);
  }

  const int64_t n;
  SplitPlan plan;

private:
  int64_t place(const BigVector &form) {
    if (llvm::all_of(form, [](const BigInt &each) { return each == 0; }))
      return -1;
    int64_t index = llvm::find(seen, form) - seen.begin();
    if (index == static_cast<int64_t>(seen.size())) {
      seen.push_back(form);
      for (auto [row, coefficient] : llvm::zip(plan.stages.back().forms, form))
        row.push_back(coefficient);
    }
    return index;
  }

  const BigMatrix &powers;
  BigMatrix seen;
};
} // namespace

SplitPlan SplitPlan::product(const BigMatrix &powers) {
  PlanBuilder b(powers, 0);
  b.addStage(b.n, [&](int64_t i, int64_t j) { return b.entry(i, j); });
  return b.plan;
}

// With A = (A0, A1), both halves of the result start from (A0 + A1) S, and the rest is A times the matrix
// less S in each of its four blocks. That holds for any S. A diagonal block cancels two of them.
SplitPlan SplitPlan::karatsuba(const BigMatrix &powers) {
  int64_t half = llvm::divideCeilSigned(static_cast<int64_t>(powers.front().size()), 2);
  PlanBuilder b(powers, half);
  auto shared = [&](int64_t i, int64_t j) {
    return std::max(i, j) + half < b.n ? b.entry(i + half, j + half) : b.entry(i, j);
  };
  b.addStage(half, [&](int64_t i, int64_t j) { return i < b.n ? BigVector() : shared(i - b.n, j); });
  b.addStage(b.n, [&](int64_t i, int64_t j) {
    return i < b.n ? multiply({1, -1}, {b.entry(i, j), shared(i % half, j % half)}) : BigVector();
  });
  return b.plan;
}

SplitPlan SplitPlan::square(const BigMatrix &powers) {
  PlanBuilder b(powers, 0);
  b.addStage(b.n, [&](int64_t i, int64_t j) {
    BigVector form = b.entry(i, j);
    for (int64_t k = 0; k < b.n; ++k)
      form[k] = form[k] * (k > i ? 2 : k == i);
    return form;
  });
  return b.plan;
}
