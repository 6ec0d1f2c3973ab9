#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace mixwell {

/// A change of a column's scale that makes skewed values more like a Gaussian's.
enum class Transform : std::uint8_t { none, log, log1p, asinh };

inline constexpr std::array<std::string_view, 4> transformNames = {"none", "log", "log1p", "asinh"};

inline double applyTransform(Transform transform, double x) {
  switch (transform) {
    case Transform::log:
      return std::log(x);
    case Transform::log1p:
      return std::log1p(x);
    case Transform::asinh:
      return std::asinh(x);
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
    default:
      return y;
  }
}

/// log dy/dx at the transformed value y, which turns a density of y into one of x. It is 0 for a missing
/// cell.
inline double logJacobian(Transform transform, double y) {
  if (transform == Transform::none || std::isnan(y)) return 0;
  return transform == Transform::asinh ? -std::log(std::cosh(y)) : -y;
}

/// Values must lie above this.
inline double lowerLimit(Transform transform) {
  if (transform == Transform::log) return 0;
  return transform == Transform::log1p ? -1 : -HUGE_VAL;
}

}  // namespace mixwell
