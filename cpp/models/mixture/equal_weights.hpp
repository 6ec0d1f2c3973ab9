#pragma once

#include "models/mixture/weights.hpp"

namespace mixwell {

/// The membership of k-means: every component has the weight 1 / k, and there is no noise.
class EqualWeights final : public MixtureWeights {
 public:
  EqualWeights() : MixtureWeights({}, {}) {}

  [[nodiscard]] int parameterCount(const Candidate& /*candidate*/) const override { return 0; }
  [[nodiscard]] ComponentParameters estimate(const ComponentStatistics& /*statistics*/,
                                             const Candidate& candidate,
                                             const ComponentParameters* /*previous*/,
                                             double /*stepSize*/) const override {
    return equal(candidate.k);
  }
  [[nodiscard]] ComponentParameters startFrom(const Field& /*parameters*/,
                                              const Candidate& candidate) const override {
    return equal(candidate.k);
  }

 private:
  static ComponentParameters equal(int k) { return {.weights = Vector::Constant(k, 1.0 / k)}; }
};

}  // namespace mixwell
