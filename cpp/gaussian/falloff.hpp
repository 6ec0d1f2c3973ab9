#pragma once

#include "numeric/linalg.hpp"

namespace mixwell {

/// How the density of a Gaussian or a Student-t falls with the squared Mahalanobis distance from its centre.
struct Falloff {
  int width = 1;
  /// Infinite for a Gaussian.
  double degreesOfFreedom = infinity;

  /// The log density at that distance, less the peak of the Gaussian that has the same scale matrix.
  [[nodiscard]] double at(double distance) const;
  /// The inverse of `at`. It is negative for a level above the peak.
  [[nodiscard]] double distanceAt(double level) const;
  /// The probability of a draw that lies further out.
  [[nodiscard]] double shareBeyond(double distance) const;
};

}  // namespace mixwell
