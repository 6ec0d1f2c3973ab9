#pragma once

#include <tuple>

#include "gaussian/moments.hpp"

namespace mixwell {

/// An empty component keeps this weight, so that its logarithm stays a number.
inline constexpr double leastWeight = 1e-300;

/// Where the uniform component lies. Its density goes on at the same level outside, so that a row
/// further out than any yet seen is still noise.
struct NoiseBox {
  Vector lowest;
  Vector highest;
  /// The density is 1 / Π widths over the observed columns. A width is highest − lowest, except in a
  /// column that has no freedom of its own.
  Vector logWidths;

  [[nodiscard]] bool exists() const { return logWidths.size() > 0; }

  auto fields() { return std::tie(lowest, highest, logWidths); }
};

struct MixtureParameters {
  Vector weights;
  Gaussians gaussians;
  /// The weight of the uniform component, if `box` exists.
  double noise = 0;
  NoiseBox box;

  [[nodiscard]] int count() const { return gaussians.count(); }
  [[nodiscard]] int width() const { return gaussians.width(); }
  /// The listed components, in that order.
  [[nodiscard]] MixtureParameters select(const std::vector<int>& which) const {
    return {weights(which), gaussians.select(which), noise, box};
  }

  auto fields() { return std::tie(weights, gaussians, noise, box); }
};

/// All that the M-step, and the choice of a model, need from the rows.
struct MixtureStatistics {
  Moments moments;
  /// Σ r and Σ r² of the noise component.
  double noiseCount = 0;
  double noiseSquares = 0;
  double logLikelihood = 0;
  /// −Σ log r of each row's likeliest component: 0 when every row is sure of its own.
  double ambiguity = 0;
  /// About the most that 32-bit arithmetic has moved the log-likelihood.
  double rounding = 0;

  [[nodiscard]] double rowCount() const { return moments.counts.sum() + noiseCount; }

  MixtureStatistics& operator+=(const MixtureStatistics& other) {
    moments += other.moments;
    noiseCount += other.noiseCount;
    noiseSquares += other.noiseSquares;
    logLikelihood += other.logLikelihood;
    ambiguity += other.ambiguity;
    rounding += other.rounding;
    return *this;
  }

  MixtureStatistics& operator*=(double factor) {
    moments *= factor;
    for (double* sum : {&noiseCount, &noiseSquares, &logLikelihood, &ambiguity, &rounding}) *sum *= factor;
    return *this;
  }

  auto fields() { return std::tie(moments, noiseCount, noiseSquares, logLikelihood, ambiguity, rounding); }
};

}  // namespace mixwell
