#include <algorithm>

#include "families/gaussian/completion.hpp"

namespace mixwell {
namespace {

using Lanes = Batch<double>;

/// Rows that are worked on together, where a gap is that long.
constexpr int rowsAtOnce = 4;

/// The entries in the lower half of an m × m matrix.
constexpr int halfSize(int m) { return m * (m + 1) / 2; }

/// Where that half, row by row, holds a symmetric matrix's entry.
constexpr int placeInHalf(int a, int b) { return halfSize(std::max(a, b)) + std::min(a, b); }

}  // namespace

Completion::Completion(const Gaussians& gaussians)
    : gaussians_(gaussians),
      width_(gaussians.width()),
      stride_((gaussians.count() + lanes<double> - 1) / lanes<double> * lanes<double>) {}

/// A spare lane repeats the last Gaussian.
void Completion::spread() {
  means_.resize(stride_, width_);
  precisions_.resize(stride_, gaussians_.precisions.rows());
  logPeaks_.resize(stride_, width_);
  for (int lane = 0; lane < stride_; ++lane) {
    const int j = std::min(lane, gaussians_.count() - 1);
    for (Index i = 0; i < precisions_.cols(); ++i) precisions_(lane, i) = gaussians_.precisions(i, j);
    for (int c = 0; c < width_; ++c) {
      means_(lane, c) = gaussians_.means(c, j);
      logPeaks_(lane, c) = 0.5 * (logTwoPi - std::log(gaussians_.precision(j)(c, c)));
    }
  }
  scratch_.resize(static_cast<std::size_t>(2 * rowsAtOnce) * width_);
  expected_.resize(static_cast<std::size_t>(width_) * blockRows * stride_);
  zeros_.resize(stride_);
}

void Completion::prepare(const Block& block) {
  if (expected_.empty()) spread();
  if (conditionals_.size() < block.gaps.size()) conditionals_.resize(block.gaps.size());
  for (std::size_t g = 0; g < block.gaps.size(); ++g) {
    const Gap& gap = block.gaps[g];
    Conditional& conditional = conditionals_[g];
    const bool known = conditional.columns == gap.columns;
    if (!known) {
      const int m = static_cast<int>(gap.columns.size());
      conditional.columns = gap.columns;
      conditional.covariances.resize(static_cast<std::size_t>(gaussians_.diagonal ? m : halfSize(m)) *
                                     stride_);
      conditional.logCorrections.resize(stride_);
    }
    for (int first = 0; first < stride_; first += lanes<double>) {
      if (!known) condition(conditional, first);
      int r = gap.first;
      for (; r + rowsAtOnce <= gap.last; r += rowsAtOnce) regress<rowsAtOnce>(block, conditional, r, first);
      for (; r < gap.last; ++r) regress<1>(block, conditional, r, first);
    }
  }
}

const double* Completion::covariance(std::size_t g, int a, int b) const {
  if (gaussians_.diagonal && a != b) return zeros_.data();
  const int entry = gaussians_.diagonal ? a : placeInHalf(a, b);
  return &conditionals_[g].covariances[entry * stride_];
}

/// For the batch of Gaussians from `first`.
void Completion::condition(Conditional& conditional, int first) {
  const std::vector<int>& columns = conditional.columns;
  const int m = static_cast<int>(columns.size());
  const bool independent = gaussians_.diagonal || m == 1;
  double* entry = &conditional.covariances[first];
  Lanes logCorrection(0);
  for (int a = 0; a < m; ++a) {
    logCorrection += load(&logPeaks_(first, columns[a]));
    for (int b = independent ? a : 0; b <= a; ++b, entry += stride_) {
      const Lanes precision = load(&precisions_(first, columns[a] * width_ + columns[b]));
      store(entry, independent ? Lanes(1) / precision : precision);
    }
  }
  store(&conditional.logCorrections[first], logCorrection);
  if (!independent) sweep(conditional, first);
}

/// Inverts Pₘₘ in place by the sweep operator (Goodnight 1979). Its determinant is the product of the pivots.
void Completion::sweep(Conditional& conditional, int first) {
  const int m = static_cast<int>(conditional.columns.size());
  const int stride = stride_;
  double* const matrix = &conditional.covariances[first];
  Lanes* const column = scratch_.data();
  Lanes inflation(1);
  Lanes logInflation(0);
  for (int p = 0; p < m; ++p) {
    const auto across = [&](int a) { return matrix + placeInHalf(a, p) * stride; };
    for (int a = 0; a < m; ++a) column[a] = load(across(a));
    const Lanes own = load(&precisions_(first, conditional.columns[p] * (width_ + 1)));
    // A part of a precision matrix is positive definite, but rounding can hide that at the very limit.
    const Lanes inverse = Lanes(1) / xsimd::max(column[p], own * Lanes(1e-14));
    double* entry = matrix;
    for (int a = 0; a < m; ++a) {
      const Lanes factor = column[a] * inverse;
      for (int b = 0; b <= a; ++b, entry += stride)
        store(entry, multiplySubtract(factor, column[b], load(entry)));
    }
    for (int a = 0; a < m; ++a) store(across(a), column[a] * inverse);
    store(across(p), -inverse);
    // A double has room for the product of 16 such ratios.
    inflation *= xsimd::max(own * inverse, Lanes(1));
    if (p % 16 == 15 || p == m - 1) logInflation += logarithm(std::exchange(inflation, Lanes(1)));
  }
  for (int i = 0; i < halfSize(m); ++i) store(matrix + i * stride, -load(matrix + i * stride));
  double* const logCorrection = &conditional.logCorrections[first];
  store(logCorrection, multiplyAdd(Lanes(0.5), logInflation, load(logCorrection)));
}

/// The conditional means of `Size` rows from `row`, under the batch of Gaussians from `first`.
template <int Size>
void Completion::regress(const Block& block, const Conditional& conditional, int row, int first) {
  const int* const columns = conditional.columns.data();
  const int m = gaussians_.diagonal ? 0 : static_cast<int>(conditional.columns.size());
  const int d = width_;
  const int stride = stride_;
  const double* const means = &means_(first, 0);
  Lanes* const offsets = scratch_.data();
  Lanes* const pulls = offsets + Size * d;
  for (int c = 0; c < d && m > 0; ++c) {
    const Lanes mean = load(means + c * stride);
    unrolled<Size>([&](int r) { offsets[c * Size + r] = Lanes(block.column(c)[row + r]) - mean; });
  }
  for (int a = 0; a < m; ++a) unrolled<Size>([&](int r) { offsets[columns[a] * Size + r] = Lanes(0); });

  std::array<Lanes, Size> sum;
  for (int a = 0; a < m; ++a) {
    sum.fill(Lanes(0));
    const double* precision = &precisions_(first, columns[a] * d);
    for (const Lanes* offset = offsets; offset != pulls; offset += Size, precision += stride)
      unrolled<Size>([&](int r) { sum[r] = multiplyAdd(load(precision), offset[r], sum[r]); });
    unrolled<Size>([&](int r) { pulls[a * Size + r] = sum[r]; });
  }
  for (int a = 0; a < std::ssize(conditional.columns); ++a) {
    sum.fill(load(means + columns[a] * stride));
    for (int b = 0; b < m; ++b) {
      const Lanes factor = load(&conditional.covariances[placeInHalf(a, b) * stride + first]);
      unrolled<Size>([&](int r) { sum[r] = multiplySubtract(factor, pulls[b * Size + r], sum[r]); });
    }
    unrolled<Size>(
        [&](int r) { store(&expected_[(columns[a] * blockRows + row + r) * stride + first], sum[r]); });
  }
}

void Completion::addCovariances(std::size_t g, const double* counts, Matrix& sums) const {
  const std::vector<int>& columns = conditionals_[g].columns;
  const int m = static_cast<int>(columns.size());
  const double* entry = conditionals_[g].covariances.data();
  for (int a = 0; a < m; ++a) {
    for (int b = gaussians_.diagonal ? a : 0; b <= a; ++b, entry += stride_) {
      double* const sum = &sums(0, columns[b] * width_ + columns[a]);
      for (int j = 0, stride = stride_; j < stride; j += lanes<double>)
        store(sum + j, multiplyAdd(load(counts + j), load(entry + j), load(sum + j)));
    }
  }
}

}  // namespace mixwell
