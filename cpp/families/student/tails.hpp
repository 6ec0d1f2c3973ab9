#pragma once

#include <tuple>

#include "families/gaussian/moments.hpp"

// Student-t components. Each is a Gaussian whose precision is scaled, for each row, by a hidden
// u ~ Gamma(ν/2, ν/2). At a squared distance δ on p observed cells, E[u] = (ν + p) / (ν + δ).

namespace mixwell {

/// The range in which ν is estimated. At its top, a component is as good as Gaussian.
inline constexpr double minDegrees = 1;
inline constexpr double maxDegrees = 200;

/// The log of the t density's peak in `width` columns, less that of the Gaussian with the same scale matrix.
double logPeakRatio(double degrees, int width);

/// ν brought into its range, or no further out of it than `before` was.
double clampDegrees(double degrees, double before);

/// What a pass finds of Student-t components, beside their moments, in which each row counts r u times.
/// With ℓ = log t(x) − the Gaussian's log peak, a component's column of `sums` holds those that are listed
/// here.
struct Tails {
  enum Sum : int {
    /// Σ r ν.
    degrees,
    /// Σ r ℓ.
    level,
    /// Σ r ∂ℓ/∂log ν.
    slope,
    /// −Σ r ∂²ℓ/∂(log ν)².
    curvature,
    sumCount,
  };

  /// Σ r.
  Vector counts;
  Matrix sums;

  /// Adds the terms that depend on a row only through how many cells it has.
  /// `byMissing` holds Σ r, for each number of missing cells (from 0 to d) and each component.
  void addPeaks(const Matrix& byMissing, const Vector& nu);

  /// ECME's step in log ν (Liu and Rubin 1994): Newton's, on the likelihood with u integrated out.
  [[nodiscard]] double newtonStep(int j) const;
  /// A step no longer than EM's, which cannot overshoot.
  [[nodiscard]] double safeStep(int j) const;

  /// PX-EM (Liu, Rubin and Wu 1998) also fits the mean of u, which the model fixes at 1, and moves it into
  /// the scale matrix. These are the factors of the scatters, given each component's Σ r u.
  [[nodiscard]] Vector expansions(const Vector& weighted, const Vector& nu, bool ownVolumes) const;
  /// Σ r ℓ at another ν, to second order.
  [[nodiscard]] double levelAt(int j, double nu) const;

  /// Σⱼ Σᵢ rᵢⱼ log t(xᵢ | μⱼ, Σⱼ, νⱼ) at the pass's own parameters. At others it is PX-EM's bound on that,
  /// with the change in ν taken to second order.
  [[nodiscard]] double expectedLogDensity(const Moments& moments, const Gaussians& gaussians,
                                          const Vector& nu) const;

  auto fields() { return std::tie(counts, sums); }

 private:
  /// The curvature, or enough more that a step at most doubles or halves ν.
  [[nodiscard]] double stiffness(int j) const;
};

}  // namespace mixwell
