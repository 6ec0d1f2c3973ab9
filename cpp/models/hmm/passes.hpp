#pragma once

#include "gaussian/frame.hpp"
#include "models/hmm/parameters.hpp"
#include "numeric/random.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// The E-step: forward-backward.
Task<HmmStatistics> forwardBackward(const HmmParameters& parameters, const Frame& frame,
                                    const Sequences& sequences, bool crossProducts);

/// Writes a column of the states' chances for each row, and returns the log-likelihood. It throws if the
/// sequences are impossible.
Task<double> findPosteriors(const HmmParameters& parameters, const Frame& frame, const Sequences& sequences,
                            Matrix& posteriors);

/// The likeliest path of states (Viterbi 1967), as one row. It throws if the sequences are impossible.
Task<Matrix> likeliestPath(const HmmParameters& parameters, const Frame& frame, const Sequences& sequences);

/// The share of a sequence of that length that each state is expected to have.
Task<Vector> expectedShares(const Matrix& chain, int length);

/// One sequence, with a column for each step: its values, and then its state.
Task<Matrix> sampleSequence(const HmmParameters& parameters, int length, Seed seed);

}  // namespace mixwell
