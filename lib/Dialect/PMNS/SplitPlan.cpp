#include "SplitPlan.h"

using namespace mlir;
using pmns::SplitPlan;

BigMatrix pmns::identity(int64_t size) {
  BigMatrix matrix(size, BigVector(size));
  for (int64_t i = 0; i < size; ++i)
    matrix[i][i] = 1;
  return matrix;
}

/// The column of `matrix` that is `form`, which is added if it is new. -1 for a zero.
static int64_t place(BigMatrix &matrix, const BigVector &form) {
  if (llvm::all_of(form, [](const BigInt &each) { return each == 0; }))
    return -1;
  auto count = static_cast<int64_t>(matrix.front().size());
  for (int64_t f = 0; f < count; ++f)
    if (llvm::all_of(llvm::seq(form.size()), [&](size_t k) { return matrix[k][f] == form[k]; }))
      return f;
  for (auto [row, coefficient] : llvm::zip(matrix, form))
    row.push_back(coefficient);
  return count;
}

/// Coefficient j of X^i B, reduced, as a form in B.
static BigVector entryOf(const BigMatrix &powers, int64_t i, int64_t j) {
  BigVector form;
  for (size_t k = 0; k < (powers.size() + 1) / 2; ++k)
    form.push_back(powers[i + k][j]);
  return form;
}

/// Its forms are the coefficients themselves, and it has no stage yet.
static SplitPlan blank(const BigMatrix &powers) {
  BigMatrix same = pmns::identity(static_cast<int64_t>(powers.size() + 1) / 2);
  return {same, same, {}, pmns::identity(static_cast<int64_t>(powers.front().size()))};
}

/// `factor` gives an empty form, or a zero one, where there is no term.
static void addStage(SplitPlan &plan, int64_t width, function_ref<BigVector(int64_t i, int64_t j)> factor) {
  SplitPlan::Stage stage{BigMatrix(plan.entries.front().size()), {}, width};
  SmallVector<int64_t> terms(width);
  for (size_t i = 0; i < plan.left.front().size(); ++i) {
    SmallVector<int64_t> &row = stage.pattern.emplace_back();
    for (int64_t j = 0; j < width; ++j) {
      row.push_back(place(stage.forms, factor(static_cast<int64_t>(i), j)));
      terms[j] += row.back() >= 0;
    }
  }
  plan.depth += *llvm::max_element(terms);
  plan.stages.push_back(std::move(stage));
}

SplitPlan SplitPlan::product(const BigMatrix &powers) {
  SplitPlan plan = blank(powers);
  addStage(plan, static_cast<int64_t>(plan.outputs.size()),
           [&](int64_t i, int64_t j) { return entryOf(powers, i, j); });
  return plan;
}

// With A = (A0, A1), both halves of the result start from (A0 + A1) S, and the rest is A times the matrix
// less S in each of its four blocks. That holds for any S. In a Toeplitz matrix a diagonal block cancels two.
//
// With a `sign`, the first column goes last, times that sign. It makes the matrix of X^n +- X +- 1 Toeplitz.
// With `shares`, the matrix's distinct entries are made first, and each form is one of them or a difference.
static SplitPlan halved(const BigMatrix &powers, int64_t sign, bool shares) {
  SplitPlan plan = blank(powers);
  auto n = static_cast<int64_t>(plan.left.size());
  int64_t half = (n + 1) / 2;
  for (int64_t i = 0; i < n; ++i) {
    plan.left[i].resize(n + half);
    plan.left[i][n + i % half] = 1;
  }
  if (sign) {
    std::rotate(plan.outputs.begin(), plan.outputs.begin() + 1, plan.outputs.end());
    plan.outputs.back().front() = sign;
  }
  BigMatrix matrix;
  for (int64_t i = 0; i < n; ++i)
    for (int64_t j = 0; j < n; ++j)
      matrix.push_back(
          multiply({sign && j == n - 1 ? sign : 1}, {entryOf(powers, i, sign ? (j + 1) % n : j)}));
  if (shares) {
    auto places =
        llvm::map_to_vector(matrix, [&](const BigVector &form) { return place(plan.entries, form); });
    for (auto [form, index] : llvm::zip(matrix, places)) {
      form = BigVector(plan.entries.front().size());
      if (index >= 0)
        form[index] = 1;
    }
  }
  auto shared = [&](int64_t i, int64_t j) {
    return matrix[std::max(i, j) + half < n ? (i + half) * n + j + half : i * n + j];
  };
  addStage(plan, half, [&](int64_t i, int64_t j) { return i < n ? BigVector() : shared(i - n, j); });
  addStage(plan, n, [&](int64_t i, int64_t j) {
    return i < n ? multiply({1, -1}, {matrix[i * n + j], shared(i % half, j % half)}) : BigVector();
  });
  return plan;
}

SplitPlan SplitPlan::karatsuba(const BigMatrix &powers) {
  const BigInt &wrapped = powers[powers.front().size()][0];
  SplitPlan best = halved(powers, 0, /*shares=*/false);
  // If E has no constant term, nothing wraps to the first column, and moving it could leave a stage empty.
  for (int64_t sign : {0, (wrapped > 0) - (wrapped < 0)})
    if (SplitPlan other = halved(powers, sign, /*shares=*/true); other.cost() < best.cost())
      best = std::move(other);
  return best;
}

SplitPlan SplitPlan::square(const BigMatrix &powers) {
  SplitPlan plan = blank(powers);
  auto n = static_cast<int64_t>(plan.left.size());
  addStage(plan, static_cast<int64_t>(plan.outputs.size()), [&](int64_t i, int64_t j) {
    BigVector form = entryOf(powers, i, j);
    for (int64_t k = 0; k < n; ++k)
      form[k] = form[k] * (k > i ? 2 : k == i);
    return form;
  });
  return plan;
}

int64_t SplitPlan::cost() const {
  constexpr int64_t kTerm = 5, kStep = 2;
  auto steps = [](const BigMatrix &forms) {
    int64_t count = 0;
    for (size_t f = 0; f < forms.front().size(); ++f)
      count += llvm::count_if(forms, [&](const BigVector &row) { return row[f] != 0; }) -
               llvm::any_of(forms, [&](const BigVector &row) { return row[f] == 1; });
    return count;
  };
  int64_t total = kStep * (steps(left) + steps(entries));
  for (const Stage &stage : stages) {
    total += kStep * steps(stage.forms);
    for (const auto &row : stage.pattern)
      total += kTerm * (stage.width - llvm::count(row, -1));
  }
  return total;
}
