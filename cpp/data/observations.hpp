#pragma once

#include "data/survey.hpp"

namespace mixwell {

/// The weight that counts as one independent observation in the choice of a model.
///
/// Equal rows on a grid, such as a histogram's, are separate observations. A row with no neighbour on the
/// grid cannot have recurred by chance, so whatever weight it has beyond 1 comes from copying or from a
/// survey's design. That multiplies the log-likelihood's chance variation by Σ w² / Σ w (Kish 1965), which is
/// the result.
///
/// `distinct` are the survey's distinct rows, and `steps` the units to which the numeric columns are
/// rounded. All the values of any other column count as neighbours.
double weightOfObservation(const Survey& survey, const Records& distinct, const Vector& steps);

}  // namespace mixwell
