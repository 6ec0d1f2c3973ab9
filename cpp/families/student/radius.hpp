#pragma once

#include <vector>

#include "families/gaussian/shells.hpp"
#include "numeric/random.hpp"

namespace mixwell {

/// How a Student-t in `width` columns depends on the squared Mahalanobis distance from its centre.
struct StudentRadius {
  /// Heavy tails spread the shells thinly, so a component needs this many.
  static constexpr int minShells = 128;

  double nu = 0;
  int width = 0;

  /// The log density at that distance, less the peak of the Gaussian with the same scale matrix.
  [[nodiscard]] double falloff(double distance) const;
  /// The inverse of `falloff`. It is negative for a level above the peak.
  [[nodiscard]] double distanceAt(double level) const;
  [[nodiscard]] double probabilityBeyond(double distance) const;
  /// A column's variance, over its entry in the scale matrix.
  [[nodiscard]] double varianceRatio() const { return nu > 2 ? nu / (nu - 2) : infinity; }
  /// The factor by which a draw is further from the centre than a Gaussian's would be.
  [[nodiscard]] double drawStretch(Random& random) const;
};

/// `count` shells from the centre outwards, of which components with those `degrees` take one each in turn.
std::vector<Shell> studentShells(const Vector& degrees, int width, int count);

}  // namespace mixwell
