#pragma once

#include "api/mixture/request.hpp"

namespace mixwell {

/// What the user should know about the data and the fit, as a list of `{ code, message }`.
Value warningsFor(const Entry& fit, const MixtureRequest& request, const Settings& settings,
                  const RunOptions& run);

}  // namespace mixwell
