#pragma once

#include <cmath>
#include <tuple>

#include "gaussian/falloff.hpp"
#include "gaussian/moments.hpp"
#include "gaussian/tails.hpp"
#include "models/mixture/noise_box.hpp"

namespace mixwell {

/// An empty component keeps this weight, so that its logarithm stays a number.
inline constexpr double leastWeight = 1e-300;

/// Where a variant stands, and how its next E-step differs from a plain one.
struct Stage {
  /// Of a schedule or a cycle.
  int stepsLeft = 0;
  /// Each weighted density is raised to the power 1 / `temperature`.
  double temperature = 1;
  /// The rows are dealt into this many batches, and the pass reads one.
  int batches = 1;
  /// Added to the log weights, the noise's last. It may be empty.
  Vector doubts;
  /// The pass works in 64 bits, whatever its rules say.
  bool exact = false;

  /// Whether a pass finds the log-likelihood of all the rows.
  [[nodiscard]] bool isPlain() const { return temperature == 1 && batches == 1 && doubts.size() == 0; }

  auto fields() { return std::tie(stepsLeft, temperature, batches, doubts, exact); }
};

struct MixtureParameters {
  Vector weights;
  Gaussians gaussians;
  /// The weight of the uniform component, if `box` exists.
  double noise = 0;
  NoiseBox box;
  /// Empty for Gaussians. Otherwise the components are Student-t, and `gaussians` holds their scale matrices.
  Vector degreesOfFreedom;
  Stage stage;

  [[nodiscard]] bool hasTails() const { return degreesOfFreedom.size() > 0; }
  [[nodiscard]] Falloff falloff(int j) const {
    return {width(), hasTails() ? degreesOfFreedom[j] : infinity};
  }
  /// With its doubt, if it has one. Term k is the noise.
  [[nodiscard]] double logWeight(int j) const {
    return std::log(j < count() ? weights[j] : noise) + (stage.doubts.size() > 0 ? stage.doubts[j] : 0);
  }
  [[nodiscard]] int count() const { return gaussians.count(); }
  [[nodiscard]] int width() const { return gaussians.width(); }
  /// The listed components, in that order.
  [[nodiscard]] MixtureParameters select(const std::vector<int>& which) const {
    return {weights(which), gaussians.select(which), noise, box,
            hasTails() ? degreesOfFreedom(which) : Vector()};
  }

  auto fields() { return std::tie(weights, gaussians, noise, box, degreesOfFreedom, stage); }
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
  Tails tails;

  /// Σ r of component `j`.
  [[nodiscard]] double count(int j) const {
    return tails.exist() ? tails.sums(Tails::count, j) : moments.counts[j];
  }
  [[nodiscard]] double rowCount() const {
    double total = noiseCount;
    for (int j = 0; j < moments.count(); ++j) total += count(j);
    return total;
  }

  MixtureStatistics& operator+=(const MixtureStatistics& other) {
    moments += other.moments;
    tails.sums += other.tails.sums;
    noiseCount += other.noiseCount;
    noiseSquares += other.noiseSquares;
    logLikelihood += other.logLikelihood;
    ambiguity += other.ambiguity;
    rounding += other.rounding;
    return *this;
  }

  MixtureStatistics& operator*=(double factor) {
    moments *= factor;
    tails.sums *= factor;
    for (double* sum : {&noiseCount, &noiseSquares, &logLikelihood, &ambiguity, &rounding}) *sum *= factor;
    return *this;
  }

  auto fields() {
    return std::tie(moments, noiseCount, noiseSquares, logLikelihood, ambiguity, rounding, tails);
  }
};

}  // namespace mixwell
