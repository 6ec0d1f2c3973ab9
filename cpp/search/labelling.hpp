#pragma once

#include "search/choice.hpp"

namespace mixwell {

/// Puts the winner's components in the order that known labels give them, and finishes it again if that
/// helps. A search can miss that order, since a few labelled rows may all be absent from its subsamples.
Task<Outcome> obeyLabels(Outcome outcome, Workspace& workspace, const Plan& plan);

}  // namespace mixwell
