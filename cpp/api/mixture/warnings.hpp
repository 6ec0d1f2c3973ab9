#pragma once

#include "api/mixture/prepare.hpp"
#include "api/mixture/request.hpp"
#include "models/mixture/search/search.hpp"

namespace mixwell {

/// What the user should know about the data and the fit, as a list of warnings.
Value warningsFor(const Outcome& outcome, const MixtureRequest& request, const Settings& settings,
                  const Prepared& prepared);

}  // namespace mixwell
