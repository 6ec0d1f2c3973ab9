#include "numeric/special.hpp"

#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

namespace mixwell {

double chiSquaredTail(double value, double degrees) {
  return std::isinf(value) ? 0 : Eigen::numext::igammac(degrees / 2, std::max(value, 0.0) / 2);
}

double incompleteBeta(double a, double b, double x) { return Eigen::numext::betainc(a, b, x); }

// For x > 0, by the recurrence up to 12 and then the asymptotic series (Abramowitz and
// Stegun 6.3.18, 6.4.12). Eigen's own take any x, for which they bring tables of `tan` and `pow` that
// embed.js has no room for.

double digamma(double x) {
  double total = 0;
  while (x < 12) total -= 1 / x++;
  const double y = 1 / (x * x);
  return total + std::log(x) - 0.5 / x -
         y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y * (1.0 / 240 - y / 132))));
}

double trigamma(double x) {
  double total = 0;
  while (x < 12) {
    total += 1 / (x * x);
    ++x;
  }
  const double y = 1 / (x * x);
  return total + y / 2 +
         (1 + y * (1.0 / 6 - y * (1.0 / 30 - y * (1.0 / 42 - y * (1.0 / 30 - y * 5 / 66))))) / x;
}

}  // namespace mixwell
