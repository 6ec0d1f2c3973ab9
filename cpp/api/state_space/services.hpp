#pragma once

#include "api/saved.hpp"

// The services of the state-space model.

namespace mixwell {

extern const SavedKind stateSpaceKind;

std::unique_ptr<Service> openStateSpaceFitting(const Field& input, Channel& channel);
std::unique_ptr<Service> openStateSpaceQuerying(const Field& input, Channel& channel);

}  // namespace mixwell
