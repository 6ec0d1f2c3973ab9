#pragma once

#include "api/saved.hpp"

// The services of censored regression.

namespace mixwell {

extern const SavedKind censoredKind;

std::unique_ptr<Service> openCensoredFitting(const Field& input, Channel& channel);
std::unique_ptr<Service> openCensoredQuerying(const Field& input, Channel& channel);

}  // namespace mixwell
