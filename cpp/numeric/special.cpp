#include "numeric/special.hpp"

#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

namespace mixwell {

double chiSquaredTail(double value, double degrees) {
  return std::isinf(value) ? 0 : Eigen::numext::igammac(degrees / 2, std::max(value, 0.0) / 2);
}

double digamma(double x) { return Eigen::numext::digamma(x); }

double trigamma(double x) { return Eigen::numext::zeta(2.0, x); }

}  // namespace mixwell
