#pragma once

#include "api/components/request.hpp"

// `algorithm: 'kmeans'` is hard EM with equal weights and one spherical variance.

namespace mixwell {

/// Reads the options of such a fit, and refuses those that would make it another model.
ComponentRequest readKMeansRequest(const Field& input, Schema schema);

/// The input of the ordinary mixture that chooses its k, on rows that are transformed already.
Value inputForChoiceOfCount(const Field& input);

}  // namespace mixwell
