#pragma once

#include "data/schema.hpp"
#include "data/survey.hpp"
#include "numeric/random.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// `transform: 'auto'`. A skewed numeric column is transformed if a mixture then describes it clearly better.
/// Skew alone would not do, since clusters of unequal size are skewed too.
Task<> chooseTransforms(Records sample, const Survey& survey, Seed seed, Schema& schema);

}  // namespace mixwell
