#pragma once

#include "api/components/request.hpp"

namespace mixwell {

/// The options of `fit`, `start` and `fitStream`.
ComponentRequest readMixtureRequest(const Field& input);
/// The same without the columns' kinds and transforms, which a figure has no use for.
ComponentRequest readBasicMixtureRequest(const Field& input, Schema schema);

}  // namespace mixwell
