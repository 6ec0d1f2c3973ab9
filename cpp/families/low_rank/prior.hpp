#pragma once

#include "families/gaussian/prior.hpp"
#include "families/low_rank/moments.hpp"

namespace mixwell {

/// The normal-inverse-Wishart density, restricted to covariances of the form W Wᵀ + Ψ. It acts as further
/// rows would, whose factors are hidden as the others' are.
struct LowRankPrior {
  Vector mean;
  double shrinkage = 0;
  /// The power of det Σ^−½, which is ν + d + 2.
  double count = 0;
  /// The diagonal of the scale matrix Λ, and the whole of it unless it is diagonal.
  Vector variances;
  const Matrix* scale = nullptr;

  /// Those rows' moments, with their factors as `component` expects them.
  [[nodiscard]] LatentMoments momentsAt(const LowRank& component) const;
  /// The same without factors.
  [[nodiscard]] LatentMoments moments() const {
    return {count, shrinkage, mean, variances, Matrix(mean.size(), 0)};
  }
  /// Up to a constant.
  [[nodiscard]] double logDensity(const LowRank& component) const;

 private:
  /// Λ A.
  [[nodiscard]] Matrix scaled(const Matrix& a) const;
};

}  // namespace mixwell
