#pragma once

#include "api/saved.hpp"

// The services of the hidden Markov model.

namespace mixwell {

extern const SavedKind hmmKind;

std::unique_ptr<Service> openHmmFitting(const Field& input, Channel& channel);
std::unique_ptr<Service> openHmmQuerying(const Field& input, Channel& channel);

}  // namespace mixwell
