#pragma once

#include "form/field.hpp"
#include "models/state_space/starts.hpp"

// A state-space model as the caller writes it, in the options and in the saved form.

namespace mixwell {

/// With `whole`, the covariances and the offset may not be left out.
Blueprint readMatrices(const Field& field, int width, bool whole);
/// The option `model`.
Blueprint readBlueprint(const Field& model, int width);
/// The options `learn` and `covariance`.
void readWhatIsLearnt(const Field& options, Blueprint& blueprint);

void describeStateSpace(const StateSpaceParameters& parameters, Value& record);
void copyStateSpace(const Field& saved, Value& copy);

}  // namespace mixwell
