#pragma once

#include "api/mixture/request.hpp"
#include "models/mixture/search/crew.hpp"

// Where a single run begins, when there is no search.

namespace mixwell {

/// The request's `init` made whole for a candidate; or if it has none, a seeded start, another for each
/// `attempt`.
Task<MixtureParameters> firstStart(const MixtureRequest& request, Candidate candidate, Crew& crew,
                                   int attempt = 0);

/// Given parameters, with what they leave out taken from the data.
Task<MixtureParameters> completeStart(GivenStart given, Candidate candidate, Store& store);

}  // namespace mixwell
