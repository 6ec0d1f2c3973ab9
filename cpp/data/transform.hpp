#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string_view>

#include "numeric/linalg.hpp"

namespace mixwell {

/// A change of a column's scale that makes skewed values more like a Gaussian's.
enum class Transform : std::uint8_t { none, log, log1p, asinh, sqrt };

inline constexpr std::array<std::string_view, 5> transformNames = {"none", "log", "log1p", "asinh", "sqrt"};

inline double applyTransform(Transform transform, double x) {
  switch (transform) {
    case Transform::log:
      return std::log(x);
    case Transform::log1p:
      return std::log1p(x);
    case Transform::asinh:
      return std::asinh(x);
    case Transform::sqrt:
      return std::sqrt(x);
    default:
      return x;
  }
}

inline double undoTransform(Transform transform, double y) {
  switch (transform) {
    case Transform::log:
      return std::exp(y);
    case Transform::log1p:
      return std::expm1(y);
    case Transform::asinh:
      return std::sinh(y);
    case Transform::sqrt:
      // Whatever a component puts below 0 is a value of 0.
      return y < 0 ? 0 : y * y;
    default:
      return y;
  }
}

/// log dy/dx at the transformed value y, which turns a density of y into one of x. It is 0 for a missing
/// cell. A square root's slope at 0 is infinite, so there it counts as 1, and 0 has the density of y itself.
inline double logJacobian(Transform transform, double y) {
  if (transform == Transform::none || std::isnan(y)) return 0;
  if (transform == Transform::sqrt) return y > 0 ? -std::log(2 * y) : 0;
  // −log cosh y, in a form that cannot overflow.
  return transform == Transform::asinh ? std::numbers::ln2 - logSum(y, -y) : -y;
}

/// Values must lie above this.
inline double lowerLimit(Transform transform) {
  if (transform == Transform::log) return 0;
  if (transform == Transform::sqrt) return -std::numeric_limits<double>::denorm_min();
  return transform == Transform::log1p ? -1 : -HUGE_VAL;
}

/// The same in words, for a transform that has a limit.
inline const char* domainOf(Transform transform) {
  if (transform == Transform::sqrt) return "of 0 or more";
  return transform == Transform::log ? "above 0" : "above -1";
}

}  // namespace mixwell
