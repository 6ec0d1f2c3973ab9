#pragma once

#include <cmath>
#include <tuple>

#include "families/factor.hpp"

// A model with components: each row comes from one of k distributions, or from uniform noise. In a mixture
// the component is drawn afresh for each row. In a hidden Markov model it depends on that of the row before.

namespace mixwell {

/// An empty component keeps this weight, so that its logarithm stays a number.
inline constexpr double minWeight = 1e-300;

/// One model among those that a fit may choose from.
struct Candidate {
  int k = 1;
  Form form;
  bool noise = false;

  bool operator==(const Candidate&) const = default;
  auto fields() { return std::tie(k, form, noise); }
};

/// Where a variant's schedule stands, and how its next E-step differs from a plain one.
struct PassMode {
  int stepsLeft = 0;
  /// Each weighted density is raised to the power 1 / `temperature`.
  double temperature = 1;
  /// The rows are dealt into this many batches, and the pass reads one.
  int batches = 1;
  /// Added to the log weights, the noise's last. It may be empty.
  Vector logWeightOffsets;
  /// The statistics give each row wholly to the first of its likeliest components.
  bool classify = false;
  /// The pass works in 64 bits, whatever its rules say.
  bool exact = false;

  /// Whether a pass finds the log-likelihood of all the rows.
  [[nodiscard]] bool isPlain() const {
    return temperature == 1 && batches == 1 && logWeightOffsets.size() == 0;
  }

  auto fields() { return std::tie(stepsLeft, temperature, batches, logWeightOffsets, classify, exact); }
};

struct ComponentParameters {
  /// Each component's share of the rows. With `noise`, they sum to 1.
  Vector weights;
  SharedDistributions components;
  /// The share of the noise, if `box` exists.
  double noise = 0;
  NoiseBox box;
  /// Empty where the rows are independent. In a series it is k × (k + 1): column i has the probabilities of
  /// the state that follows state i, and the last has those of a sequence's first state.
  Matrix transitions;
  PassMode mode;

  [[nodiscard]] int count() const { return static_cast<int>(weights.size()); }
  /// With its offset, if it has one. Term k is the noise.
  [[nodiscard]] double logWeight(int j) const {
    const bool isCommon = components != nullptr && components->setsWeights;
    return std::log(j == count() ? noise : (isCommon ? weights.sum() : weights[j])) +
           (mode.logWeightOffsets.size() > 0 ? mode.logWeightOffsets[j] : 0);
  }
  /// About how many floating-point operations Bayes' rule and the components spend on a block.
  [[nodiscard]] double workPerBlock() const { return blockRows * count() * (30 + components->workPerRow()); }
  /// The listed components, in that order.
  [[nodiscard]] ComponentParameters select(const std::vector<int>& which) const;

  auto fields() { return std::tie(weights, components, noise, box, transitions, mode); }
};

/// All that the M-step, and the choice of a model, need from the rows.
struct ComponentStatistics {
  SharedStatistics components;
  /// Σ r and Σ r² of the noise.
  double noiseCount = 0;
  double noiseSquares = 0;
  /// In a series, how often each transition is expected to have been made.
  Matrix transitions;
  double logLikelihood = 0;
  /// −Σ log r of each row's likeliest component: 0 when every row is sure of its own.
  double ambiguity = 0;
  /// About the most that rounding has moved the log-likelihood, if that is more than usual in 64 bits.
  double rounding = 0;

  [[nodiscard]] const Vector& counts() const { return components->counts(); }
  [[nodiscard]] int count() const { return components->count(); }
  [[nodiscard]] double rowCount() const { return counts().sum() + noiseCount; }
  /// The listed components, in that order.
  [[nodiscard]] ComponentStatistics select(const std::vector<int>& which) const;

  ComponentStatistics& operator+=(const ComponentStatistics& other);
  ComponentStatistics& operator*=(double factor);

  auto fields() {
    return std::tie(components, noiseCount, noiseSquares, transitions, logLikelihood, ambiguity, rounding);
  }
};

inline FitView viewOf(const ComponentParameters& parameters, const ComponentStatistics& statistics,
                      Form form) {
  return {*parameters.components, *statistics.components, form,
          parameters.weights,     parameters.noise,       statistics.noiseCount};
}

}  // namespace mixwell
