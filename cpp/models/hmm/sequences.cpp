#include <cmath>

#include "models/hmm/passes.hpp"

namespace mixwell {

void Clock::stamp(Records& rows) {
  rows.times.resize(rows.size());
  for (int& time : rows.times) {
    if (left_ == 0) {
      left_ = lengths_.at(sequence_++);
      ++time_;
    }
    --left_;
    time = time_++;
  }
}

/// Σ Aᵗ × initial over t < length, with one squaring of A for each binary digit of the length.
Task<Vector> expectedShares(const Matrix& transitions, int length) {
  const Index k = transitions.rows();
  Matrix leap = transitions.leftCols(k);
  // The expected visits in as many steps as `leap` takes.
  Vector stretch = transitions.col(k);
  Vector visits = Vector::Zero(k);
  for (; length > 0; length /= 2) {
    if (length % 2 == 1) visits = stretch + product(leap, visits);
    stretch += product(leap, stretch);
    leap = product(leap, leap);
    co_await Checkpoint(2 * std::pow(k, 3));
  }
  co_return visits / visits.sum();
}

Task<Matrix> sampleSequence(const ComponentParameters& parameters, int length, Seed seed) {
  const Distributions& emissions = *parameters.components;
  const int d = emissions.columns().width;
  Random random(seed);
  Matrix steps(d + 1, length);
  Vector probabilities;
  for (int t = 0, state = parameters.count(); t < length; ++t) {
    state = random.choose(probabilities = parameters.transitions.col(state));
    if (parameters.noise > 0 && random.uniform() < parameters.noise) {
      emissions.drawNoise(parameters.box, random, steps.col(t).data());
    } else {
      emissions.draw(state, random, steps.col(t).data());
    }
    steps(d, t) = state;
    co_await Checkpoint(500.0 + parameters.count() + d * (100.0 + d));
  }
  co_return steps;
}

}  // namespace mixwell
