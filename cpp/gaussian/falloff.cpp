#include "gaussian/falloff.hpp"

#include <algorithm>
#include <cmath>

#include "gaussian/tails.hpp"
#include "numeric/special.hpp"

namespace mixwell {

double Falloff::at(double distance) const {
  const double nu = degreesOfFreedom;
  if (std::isinf(nu)) return -distance / 2;
  return logPeakRatio(nu, width) - (nu + width) / 2 * std::log1p(distance / nu);
}

double Falloff::distanceAt(double level) const {
  const double nu = degreesOfFreedom;
  if (std::isinf(nu)) return -2 * level;
  return nu * std::expm1(2 * (logPeakRatio(nu, width) - level) / (nu + width));
}

double Falloff::shareBeyond(double distance) const {
  const double nu = degreesOfFreedom;
  if (std::isinf(nu)) return chiSquaredTail(distance, width);
  // A Student-t's distance, over its width, has the F distribution.
  return incompleteBeta(nu / 2, 0.5 * width, nu / (nu + std::max(distance, 0.0)));
}

}  // namespace mixwell
