#pragma once

#include <tuple>

#include "families/gaussian/moments.hpp"

namespace mixwell {

/// The normal-inverse-Wishart prior of each Gaussian: Σ ~ IW(ν, Λ) and μ | Σ ~ N(m, Σ / κ).
/// Under a structure, it is that density restricted to the covariances which the structure allows.
struct GaussianPrior {
  static constexpr double usualShrinkage = 0.01;

  Vector mean;
  double shrinkage = 0;
  double degreesOfFreedom = 0;
  Matrix scale;

  /// The moments with the prior added as κ further rows at m, whose scatter is Λ.
  [[nodiscard]] Moments addedTo(Moments moments) const;
  /// The mode divides the scatter by n + ν + d + 2, which is this much more than n + κ.
  [[nodiscard]] double extraCount() const {
    return degreesOfFreedom + static_cast<double>(mean.size()) + 2 - shrinkage;
  }
  /// Up to a constant.
  [[nodiscard]] double logDensity(const Gaussians& gaussians) const;

  auto fields() { return std::tie(mean, shrinkage, degreesOfFreedom, scale); }
};

}  // namespace mixwell
