#pragma once

#include <vector>

#include "api/chunks.hpp"
#include "models/hmm/missing_codes.hpp"

// A hidden Markov model's parameters as the caller writes them, in `init` and in the saved form.

namespace mixwell {

/// What is not given is even, or is `covariance`. Without that, nothing may be left out.
HmmParameters readHmm(const Field& field, int width, const Matrix& covariance = {});

/// The states in that order.
void describeHmm(const HmmParameters& parameters, const std::vector<int>& order, Value& record);
/// The order that changes nothing.
std::vector<int> asTheyAre(int count);

/// The member `missingCodes`, which a model has only if there are some.
std::vector<MissingCode> readCodes(const Field& model, const Names& columns);
void describeCodes(const std::vector<MissingCode>& codes, const Names& columns, Value& record);

/// Whether the methods of a fit with these `options` begin from the states' shares. One sequence has one
/// first row, so its `initial` is all on one state, and says nothing of how another sequence would begin.
bool beginsFromShares(const Field& options);

/// A saved model's `chain`, as its methods use it.
Task<Matrix> chainForMethods(const Field& saved, Matrix chain);

void copyHmm(const Field& saved, int width, Value& copy);

}  // namespace mixwell
