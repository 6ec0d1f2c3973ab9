#pragma once

#include "api/mixture/request.hpp"

namespace mixwell {

/// Reads `algorithm`, `family` and their own options into the request, whose start has been read.
/// The run's defaults give way to them.
void readVariant(const Field& options, MixtureRequest& request);

/// Fits the rest of the request to its variant, and refuses the pairs that have no method.
void reconcileVariant(const Field& options, MixtureRequest& request);

/// The member `degreesOfFreedom` of given parameters. It is empty if there is none.
Vector readDegrees(const Field& parameters, int count);

}  // namespace mixwell
