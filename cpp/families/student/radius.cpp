#include "families/student/radius.hpp"

#include <algorithm>
#include <cmath>

#include "families/student/tails.hpp"
#include "numeric/special.hpp"

namespace mixwell {

double StudentRadius::falloff(double distance) const {
  return logPeakRatio(nu, width) - (nu + width) / 2 * std::log1p(distance / nu);
}

double StudentRadius::distanceAt(double level) const {
  return nu * std::expm1(2 * (logPeakRatio(nu, width) - level) / (nu + width));
}

/// The squared distance, over the number of columns, has the F distribution.
double StudentRadius::probabilityBeyond(double distance) const {
  return incompleteBeta(nu / 2, 0.5 * width, nu / (nu + std::max(distance, 0.0)));
}

double StudentRadius::drawStretch(Random& random) const {
  return std::sqrt(nu / 2 / std::max(random.gamma(nu / 2), 1e-200));
}

/// The tail falls as a power, so the shells are even in the logarithm of the radius.
std::vector<Shell> studentShells(const Vector& degrees, int width, int count) {
  std::vector<Shell> all(count);
  for (int s = 0; s < count; ++s) {
    const double nu = degrees[s % degrees.size()];
    const double inner = 1 + 10.0 / width + 2 / std::sqrt(nu);
    const double span = inner + 2 + 20 / std::max(nu, 0.2);
    const double radius = std::sqrt(width) * std::exp((s + 0.5) / count * span - inner);
    const double logDensity = StudentRadius{nu, width}.falloff(radius * radius) +
                              0.5 * width * std::log(radius * radius / 2) - logGamma(0.5 * width);
    all[s] = {radius, 2 * span / count * std::exp(logDensity)};
  }
  return all;
}

}  // namespace mixwell
