#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "gaussian/prior.hpp"
#include "gaussian/profile.hpp"
#include "gaussian/structure.hpp"
#include "models/mixture/expect.hpp"
#include "models/mixture/variant.hpp"

namespace mixwell {

/// The components whose weight, mean or covariance keeps its starting value.
struct Fixed {
  std::vector<int> weights;
  std::vector<int> means;
  std::vector<int> covariances;

  [[nodiscard]] bool any() const { return !weights.empty() || !means.empty() || !covariances.empty(); }

  auto fields() { return std::tie(weights, means, covariances); }
};

struct MixturePrior {
  GaussianPrior components;
  /// Of the Dirichlet prior on the weights.
  double concentration = 1;
  /// The scale is the whole data's, and is divided by k^(2/d) to be one component's (Fraley and Raftery
  /// 2007).
  bool scaleFollowsCount = false;

  auto fields() { return std::tie(components, concentration, scaleFollowsCount); }
};

/// One model among those that a fit may choose from.
struct Candidate {
  int k = 1;
  Structure structure;
  bool noise = false;

  bool operator==(const Candidate&) const = default;
  auto fields() { return std::tie(k, structure, noise); }
};

int parameterCount(const Candidate& candidate, int width, const Fixed& fixed);

/// What every run of one fit has in common.
struct Settings {
  Profile profile;
  /// Empty for the textbook.
  Vector floor;
  NoiseBox box;
  Precision precision = Precision::automatic;
  Fixed fixed;
  std::optional<MixturePrior> prior;
  Variant variant;

  /// Without a `leastVariance`, the floor follows the data.
  static Settings of(Profile profile, std::optional<double> leastVariance);

  [[nodiscard]] PassRules passRules(const Structure& structure) const {
    return {.frame = profile.frame,
            .precision = precision,
            .crossProducts = !structure.diagonal(),
            .classify = variant.is(Algorithm::hard)};
  }

  auto fields() { return std::tie(profile, floor, box, precision, fixed, prior, variant); }
};

}  // namespace mixwell
