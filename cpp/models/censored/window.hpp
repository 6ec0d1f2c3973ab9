#pragma once

#include <array>

namespace mixwell {

/// A standard normal z, given that it lies between two limits. It is accurate however far out they are.
class Window {
 public:
  /// Either limit may be infinite.
  static Window between(double low, double high);

  /// The log of the probability that z lies there.
  [[nodiscard]] double logMass() const { return logMass_; }
  [[nodiscard]] double mean() const { return origin_ + moments_[1]; }
  [[nodiscard]] double meanBeyond(double limit) const { return (origin_ - limit) + moments_[1]; }
  [[nodiscard]] double variance() const { return moments_[2] - moments_[1] * moments_[1]; }
  [[nodiscard]] double meanSquare() const { return variance() + mean() * mean(); }
  /// Cov(z, z²) and Var(z²).
  [[nodiscard]] double covarianceWithSquare() const;
  [[nodiscard]] double varianceOfSquare() const;

 private:
  static Window above(double low);
  void reflect();
  void moveOrigin(double origin);

  double logMass_ = 0;
  /// E[(z − origin)ᵏ]. Far out, the origin is the nearer limit, so that the variance is no small difference.
  double origin_ = 0;
  std::array<double, 5> moments_{1, 0, 1, 0, 3};
};

}  // namespace mixwell
