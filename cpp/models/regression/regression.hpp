#pragma once

#include <optional>
#include <vector>

#include "families/gaussian/estimate.hpp"

namespace mixwell {

/// A Gaussian whose mean is linear in an input: output = B input + N(0, Σ).
struct Regression {
  Matrix coefficients;
  /// One Gaussian, about 0. An output that has no noise is given a variance of 1 here, to keep it invertible.
  Gaussians noise;
  /// For each output, 1 if it has noise, and 0 if it is exact.
  Vector noisy;

  /// Nothing unless `covariance` is positive definite, apart from the outputs whose variance is 0.
  static std::optional<Regression> from(Matrix coefficients, const Matrix& covariance);
  [[nodiscard]] Matrix covariance() const;
};

/// `matrix`, with zeros in the rows and columns where `kept` is 0, and `diagonal` where those cross.
Matrix masked(const Matrix& matrix, const Vector& kept, double diagonal = 0);

/// A regression's sufficient statistics. They are sums over the residuals e = output − `origin` × input,
/// which are small, so that nothing cancels however closely the input explains the output.
struct Residuals {
  Matrix origin;
  double count = 0;
  /// Σ E[e eᵀ], Σ E[e inputᵀ] and Σ E[input inputᵀ].
  Matrix squares;
  Matrix cross;
  Matrix inputs;
  /// Σ E[e] E[e]ᵀ: the part of `squares` that the data shows. Only `revive` needs it.
  Matrix shown;

  static Residuals zero(const Matrix& origin);
  /// The moments of the residuals from that regression.
  [[nodiscard]] Moments from(const Regression& regression) const;
  [[nodiscard]] double expectedLogDensity(const Regression& regression) const {
    return from(regression).expectedLogDensity(regression.noise);
  }
};

/// What is learnt of a regression: its M-step, and its coordinates for acceleration.
struct RegressionRules {
  bool learnsCoefficients = true;
  bool learnsNoise = true;
  bool diagonal = false;
  /// The typical size of each input, and of each output's noise.
  Vector inputScale;
  Vector outputScale;
  /// The least variance, as a share of the typical one.
  double floorShare = 0;

  [[nodiscard]] Regression estimate(const Residuals& residuals, const Regression& previous) const;
  [[nodiscard]] int parameterCount(const Regression& regression) const;
  /// Lifts any variance that is too small to show in the data, and yet is growing. Returns whether there was
  /// one.
  bool revive(const Residuals& residuals, Regression& regression) const;

  /// These three append to `flat`, or read on from `next`: the coefficients, and then the whitener by
  /// columns, each as the logarithm of its diagonal entry and the ratios of the others to that. EM crawls as
  /// a variance nears 0, but does so evenly in its logarithm.
  void flatten(const Regression& regression, std::vector<double>& flat) const;
  void gradient(const Residuals& residuals, const Regression& regression, std::vector<double>& flat) const;
  std::optional<Regression> restore(const double*& next, const Regression& nearby) const;

 private:
  [[nodiscard]] Constraints constraints(const Regression& regression) const;
  void forEachCoordinate(const auto& coefficient, const auto& logDiagonal, const auto& ratio) const;
};

inline Vector toVector(const std::vector<double>& values) {
  return Eigen::Map<const Vector>(values.data(), std::ssize(values));
}

}  // namespace mixwell
