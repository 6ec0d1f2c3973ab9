#pragma once

#include <vector>

#include "gaussian/survey.hpp"
#include "gaussian/transform.hpp"
#include "numeric/random.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// A transform for each column that is heavily skewed, and whose own best mixture has a lower BIC with it.
/// `survey` is of all the rows, so that the transform is sure to take every value.
Task<std::vector<Transform>> chooseTransforms(Records sample, const Survey& survey, Seed seed);

}  // namespace mixwell
