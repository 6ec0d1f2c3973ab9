#pragma once

#include "gaussian/frame.hpp"
#include "models/hmm/parameters.hpp"
#include "numeric/random.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// The E-step: forward-backward. `posteriors`, if given, gets a column of the states' chances for each row,
/// in place of the emissions' statistics.
Task<HmmStatistics> forwardBackward(const HmmParameters& parameters, const Frame& frame,
                                    const Sequences& sequences, bool crossProducts,
                                    Matrix* posteriors = nullptr);

/// The likeliest path of states (Viterbi 1967), as one row.
Task<Matrix> likeliestPath(const HmmParameters& parameters, const Frame& frame, const Sequences& sequences);

/// One sequence, with a column for each step: its values, and then its state.
Task<Matrix> sampleSequence(const HmmParameters& parameters, int length, Seed seed);

}  // namespace mixwell
