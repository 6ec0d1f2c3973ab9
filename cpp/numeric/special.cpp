#include "numeric/special.hpp"

#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

namespace mixwell {

double chiSquaredTail(double value, double degrees) {
  return std::isinf(value) ? 0 : Eigen::numext::igammac(degrees / 2, std::max(value, 0.0) / 2);
}

double incompleteBeta(double a, double b, double x) { return Eigen::numext::betainc(a, b, x); }

double logGamma(double x) { return std::lgamma(x); }

/// Inlined after the test, Eigen's function sheds its branch for negative numbers, and with it `tan`.
[[gnu::flatten]] double digamma(double x) { return x > 0 ? Eigen::numext::digamma(x) : NAN; }

double trigamma(double x) { return Eigen::numext::zeta(2.0, x); }

}  // namespace mixwell
