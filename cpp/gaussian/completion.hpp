#pragma once

#include <vector>

#include "gaussian/moments.hpp"
#include "numeric/rows.hpp"

namespace mixwell {

/// What each Gaussian expects of a block's missing cells.
///
/// With precision P, the missing cells m given the observed o have covariance C = (Pₘₘ)⁻¹ and mean
/// μₘ − C Pₘₒ (xₒ − μₒ). The density of the observed cells is the full density at that mean, divided by
/// the conditional's peak. So the kernels for complete rows serve incomplete ones too, exactly.
class Completion {
 public:
  explicit Completion(const Gaussians& gaussians) : gaussians_(gaussians) {}

  /// Works out the conditionals of a block's gaps. Those of the last block are kept where they recur.
  void prepare(const Block& block);

  /// Under Gaussian `j`, the conditional means of gap `g`: `blockRows` numbers for each missing column.
  const double* expectedCells(const Block& block, std::size_t g, int j);
  /// C, for gap `g` under Gaussian `j`.
  [[nodiscard]] ConstSquare covariance(std::size_t g, int j) const {
    return square(conditionals_[g].covariances, j, std::ssize(conditionals_[g].columns));
  }
  /// What turns the full log density at the conditional mean into that of the observed cells.
  [[nodiscard]] double logCorrection(std::size_t g, int j) const {
    return conditionals_[g].logCorrections[j];
  }

 private:
  struct Conditional {
    std::vector<int> columns;
    Matrix covariances;
    Vector logCorrections;
  };

  void condition(Conditional& conditional);

  const Gaussians& gaussians_;
  std::vector<Conditional> conditionals_;
  std::vector<double> scratch_;
  std::vector<double> pulls_;
  std::vector<double> expected_;
};

}  // namespace mixwell
