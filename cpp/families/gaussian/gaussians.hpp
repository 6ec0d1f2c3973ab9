#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "numeric/linalg.hpp"

namespace mixwell {

/// k Gaussians in d columns, with the factors of their covariances. Squares are stacked d² × k.
struct Gaussians {
  Matrix means;
  Matrix covariances;
  /// Upper triangular U with Σ⁻¹ = U Uᵀ.
  Matrix whiteners;
  Matrix precisions;
  Vector logDeterminants;
  /// For each, 1 if its covariance rests on the floor.
  std::vector<int> floored;
  bool diagonal = false;

  /// Nothing unless every covariance is positive definite.
  static std::optional<Gaussians> from(Matrix means, Matrix covariances);

  /// Gaussians at `means`, all with one positive definite covariance.
  static Gaussians alike(const Matrix& means, const Matrix& covariance);

  [[nodiscard]] int count() const { return static_cast<int>(means.cols()); }
  [[nodiscard]] int width() const { return static_cast<int>(means.rows()); }
  [[nodiscard]] ConstSquare covariance(int j) const { return square(covariances, j, width()); }
  [[nodiscard]] ConstSquare whitener(int j) const { return square(whiteners, j, width()); }
  [[nodiscard]] ConstSquare precision(int j) const { return square(precisions, j, width()); }
  /// Whether there are several, and all have one covariance.
  [[nodiscard]] bool areTied() const;
  /// The log density at the mean.
  [[nodiscard]] double logPeak(int j) const { return -0.5 * (width() * logTwoPi + logDeterminants[j]); }
  /// The squared Mahalanobis distance of `x`.
  [[nodiscard]] double distance(int j, const Vector& x) const {
    return quadraticForm(precision(j), x - means.col(j));
  }
  /// About the most that rounding in 64 bits can move a typical row's log density.
  [[nodiscard]] double logDensityError() const;
  /// The Kullback-Leibler divergence of Gaussian `i` from `other`'s Gaussian `j`.
  [[nodiscard]] double divergence(int i, const Gaussians& other, int j) const;
  /// Turns a standard normal vector into a draw from Gaussian `j`, in place.
  void colour(int j, double* z) const;
  /// Σⱼ wⱼ Σⱼ / Σⱼ wⱼ.
  [[nodiscard]] Matrix pooledCovariance(const Vector& weights) const;
  /// The listed Gaussians, in that order.
  [[nodiscard]] Gaussians select(const std::vector<int>& which) const;

  auto fields() {
    return std::tie(means, covariances, whiteners, precisions, logDeterminants, floored, diagonal);
  }
};

}  // namespace mixwell
