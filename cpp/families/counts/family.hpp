#pragma once

#include "families/univariate/family.hpp"

namespace mixwell {

/// Counts with a rate in each component, and a variance equal to it.
extern const UnivariateFamily poissonFamily;
/// Counts with a rate m and a size s in each component, and the greater variance m + m² / s.
extern const UnivariateFamily negativeBinomialFamily;
/// Successes in a given number of trials.
extern const UnivariateFamily binomialFamily;

}  // namespace mixwell
