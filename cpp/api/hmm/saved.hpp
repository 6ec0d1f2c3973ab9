#pragma once

#include <vector>

#include "api/saved.hpp"
#include "components/parameters.hpp"
#include "models/hmm/missing_codes.hpp"

// A hidden Markov model as the caller writes it, in its options and in the saved form.

namespace mixwell {

/// The option `lengths`, for a series of that many rows.
std::vector<int> readLengths(const Field& field, int rows);

ComponentParameters readHmm(const Field& model, const Schema& schema);
void describeHmm(const ComponentParameters& parameters, const Schema& schema, Value& record);

/// The member `missingCodes`, which a model has only if there are some.
std::vector<MissingCode> readCodes(const Field& model, const Schema& schema);
void describeCodes(const std::vector<MissingCode>& codes, const Schema& schema, Value& record);

/// Whether the methods of a fit with these `options` begin from the states' shares. One sequence has one
/// first row, so its `initial` is all on one state, and says nothing of how another sequence would begin.
bool beginsFromShares(const Field& options);

/// A saved model's `transitions`, as its methods use them.
Task<Matrix> transitionsForMethods(const Field& saved, Matrix transitions);

}  // namespace mixwell
