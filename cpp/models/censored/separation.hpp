#pragma once

#include <vector>

#include "models/censored/passes.hpp"

namespace mixwell {

/// The columns whose coefficients have no finite estimate, counted from 0 without the intercept.
///
/// The likelihood rises for ever along a change of the coefficients that leaves the line as it is at every
/// row within the limits, and moves it only outwards at the rows that are at a limit. The rows that such a
/// change can move are said to be separated, and the others then leave some coefficients undetermined.
Task<std::vector<int>> separatingColumns(const Observations& rows, const Limits& limits);

}  // namespace mixwell
