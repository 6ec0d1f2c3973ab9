#pragma once

#include <cmath>

#include "models/regression/regression.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// The limits of one row.
struct Interval {
  double lower = -infinity;
  double upper = infinity;

  [[nodiscard]] bool isReachedBy(double response) const { return response <= lower || response >= upper; }
};

struct Limits {
  double lower = -infinity;
  double upper = infinity;
  /// Rows beyond a limit were never recorded. Otherwise they are censored: recorded as at the limit.
  bool truncated = false;
  /// A limit for each row, in place of the common one. Either may be empty.
  Vector lowers;
  Vector uppers;

  [[nodiscard]] Interval of(Index row) const {
    return {lowers.size() > 0 ? lowers[row] : lower, uppers.size() > 0 ? uppers[row] : upper};
  }
  [[nodiscard]] bool censors(Index row, double response) const {
    return !truncated && of(row).isReachedBy(response);
  }
};

/// The rows of a regression with one response.
struct Observations {
  /// A column for each row: 1, and then its inputs less `centre`.
  Matrix inputs;
  Vector responses;
  /// Σ input inputᵀ.
  Matrix gram;
  Vector centre;

  /// Responses that were stored in 32 bits hold a limit such as 0.1 only as the nearest such number. If all
  /// of them are such numbers, this puts the limit itself back in its place.
  void restoreLimits(const Limits& limits);
  /// Moves the inputs' origin to their mean, and finds `gram`.
  Task<> recentre();
  /// The matrix that turns coefficients of the centred inputs into those of the given ones.
  [[nodiscard]] Matrix uncentring() const;
};

inline double sigmaOf(const Regression& regression) { return std::sqrt(regression.noise.covariances(0, 0)); }

struct CensoredStatistics {
  Residuals residuals;
  double logLikelihood = 0;
  double rounding = 0;
};

/// The E-step: each censored response is replaced by its mean and variance, given the side that it lies on.
Task<CensoredStatistics> fillIn(const Regression& regression, const Observations& rows, const Limits& limits);

/// Each response as the E-step sees it, in one row. A missing one is the line's own value.
Task<Matrix> expectedResponses(const Regression& regression, const Observations& rows, const Limits& limits);

/// The log-likelihood's first two derivatives in natural parameters (η, τ), which tilt the density of each
/// standardised residual z by exp(η · input z − τ z² / 2). So β = β₀ + σ₀ η / (1 + τ), and σ² = σ₀² / (1 +
/// τ).
struct Curvature {
  Regression origin;
  double logLikelihood = 0;
  double rounding = 0;
  Vector gradient;
  /// The negative Hessian.
  Matrix information;
};
Task<Curvature> curvatureAt(const Regression& regression, const Observations& rows, const Limits& limits);

}  // namespace mixwell
