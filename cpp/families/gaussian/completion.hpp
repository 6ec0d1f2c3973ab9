#pragma once

#include <vector>

#include "data/rows.hpp"
#include "families/gaussian/gaussians.hpp"
#include "numeric/simd.hpp"

namespace mixwell {

/// What each Gaussian expects of a block's missing cells.
///
/// With precision P, the missing cells m given the observed o have covariance C = (Pₘₘ)⁻¹ and mean
/// μₘ − C Pₘₒ (xₒ − μₒ). The density of the observed cells is the full density at that mean, divided by
/// the conditional's peak. So the kernels for complete rows serve incomplete ones too, exactly.
///
/// With many columns each row has a pattern of its own. So here it is a Gaussian that takes a lane, and
/// every number is held k times in a row.
class Completion {
 public:
  explicit Completion(const Gaussians& gaussians);

  /// Works out the conditionals of a block's gaps. Those of the last block are kept where they recur.
  void prepare(const Block& block);

  /// Under each Gaussian, the conditional mean of the missing cell in row `r` and column `c`.
  [[nodiscard]] const double* expected(int r, int c) const {
    return &expected_[(c * blockRows + r) * stride_];
  }
  /// Under each Gaussian, the entry of C for gap `g`'s missing columns number `a` and `b`.
  [[nodiscard]] const double* covariance(std::size_t g, int a, int b) const;
  /// For each Gaussian, what turns the full log density at the conditional mean into that of the observed
  /// cells.
  [[nodiscard]] const double* logCorrections(std::size_t g) const {
    return conditionals_[g].logCorrections.data();
  }

  /// Adds gap `g`'s C, times each Gaussian's count, to `sums`: a column for each entry in the lower half of
  /// a scatter, and a row for each Gaussian.
  void addCovariances(std::size_t g, const double* counts, Matrix& sums) const;
  /// The count of Gaussians, rounded up to whole batches.
  [[nodiscard]] int stride() const { return stride_; }

 private:
  struct Conditional {
    std::vector<int> columns;
    /// The lower half of C, row by row; or its diagonal, if the Gaussians are diagonal.
    std::vector<double> covariances;
    std::vector<double> logCorrections;
  };

  void spread();
  void condition(Conditional& conditional, int first);
  void sweep(Conditional& conditional, int first);
  template <int Size>
  void regress(const Block& block, const Conditional& conditional, int row, int first);

  const Gaussians& gaussians_;
  int width_;
  int stride_;
  Matrix means_;
  Matrix precisions_;
  /// For each column, its conditional's ½ log (2π / P).
  Matrix logPeaks_;
  std::vector<Conditional> conditionals_;
  std::vector<Batch<double>> scratch_;
  std::vector<double> expected_;
  std::vector<double> zeros_;
};

}  // namespace mixwell
