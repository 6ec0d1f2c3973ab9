#pragma once

#include <tuple>

#include "gaussian/gaussians.hpp"

namespace mixwell {

/// An origin and units in which the data is of order 1. Kernels work in them, and so does acceleration.
/// Parameters and statistics are always in the data's own units.
struct Frame {
  Vector centre;
  Vector scale;

  /// A frame for rows near these Gaussians.
  static Frame around(const Gaussians& gaussians, const Vector& weights);

  /// How far the centre is from the farthest mean, in that Gaussian's standard deviations.
  [[nodiscard]] double remoteness(const Gaussians& gaussians) const;
  /// Whether a pass in 32 bits leaves each row's log density, and the next covariances, accurate enough.
  [[nodiscard]] bool suitsSinglePrecision(const Gaussians& gaussians) const;

  auto fields() { return std::tie(centre, scale); }
};

}  // namespace mixwell
