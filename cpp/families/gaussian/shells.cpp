#include "families/gaussian/shells.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/linalg.hpp"
#include "numeric/special.hpp"

namespace mixwell {

void Shell::place(const double* normals, int turn, int width, double* point) const {
  Eigen::Map<Vector> z(point, width);
  std::copy_n(normals, width, point);
  if (width == 1) z[0] = 1 - 2 * (turn % 2);
  z *= radius / z.norm();
}

/// The shells are thinnest where the mass is.
std::vector<Shell> gaussianShells(int width, int count) {
  const double middle = std::sqrt(width - 0.5);
  const double inner = std::asinh(-std::min(middle, 5.0));
  const auto radiusAt = [&](double shell) {
    return middle + std::sinh(std::lerp(inner, std::asinh(8.8), shell / count));
  };
  std::vector<Shell> all(count);
  double outside = 1;
  for (int s = 0; s < count; ++s) {
    const double beyond = chiSquaredTail(radiusAt(s + 1) * radiusAt(s + 1), width);
    all[s] = {radiusAt(s + 0.5), std::max(0.0, std::exchange(outside, beyond) - beyond)};
  }
  return all;
}

}  // namespace mixwell
