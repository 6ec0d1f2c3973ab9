#include "numeric/special.hpp"

#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>

namespace mixwell {

double chiSquaredTail(double value, double degrees) {
  return std::isinf(value) ? 0 : Eigen::numext::igammac(degrees / 2, std::max(value, 0.0) / 2);
}

}  // namespace mixwell
