#pragma once

#include "api/saved.hpp"
#include "models/mixture/queries.hpp"

// The saved form of a mixture. See docs/format.md.

namespace mixwell {

/// From a saved model, a snapshot or bare parameters.
Density readDensity(const Field& model, Schema schema);

/// Adds the weights, the components and the noise to a record.
void describeMixture(const ComponentParameters& parameters, const Schema& schema, Value& record);

/// With no candidates, and no warnings yet.
Value saveMixture(const Density& density, const Factor& factor, Form form, const History& history);
/// A model that was not fitted.
Value saveMixture(const Density& density);

/// Gives a saved model the scores of other rows, to which its trace does not lead, and on which no candidate
/// was scored.
void rescore(Value& saved, const Scores& scores);

extern const SavedKind mixtureKind;

}  // namespace mixwell
