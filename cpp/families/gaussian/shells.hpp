#pragma once

#include <vector>

namespace mixwell {

/// A thin shell about the mean of a spherical distribution, and its probability.
struct Shell {
  double radius = 0;
  double mass = 0;

  /// Writes a point on the shell, in the direction of `normals`. In one column the two sides take `turn`s.
  void place(const double* normals, int turn, int width, double* point) const;
};

/// `count` shells of a standard Gaussian, from the centre outwards.
std::vector<Shell> gaussianShells(int width, int count);

}  // namespace mixwell
