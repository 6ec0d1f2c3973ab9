#pragma once

#include "families/univariate/family.hpp"

namespace mixwell {

/// Angles, hours and other values that wrap around. Each component has a von Mises distribution.
extern const UnivariateFamily circularFamily;

}  // namespace mixwell
