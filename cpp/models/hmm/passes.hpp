#pragma once

#include <vector>

#include "components/parameters.hpp"

// The passes of a hidden Markov model. Their rows have times, and every block but the last is full.

namespace mixwell {

/// No transition's probability is estimated lower than this. So a move that was never seen stays possible,
/// and no weight that matters can underflow.
inline constexpr double minTransition = 1e-100;

/// Numbers the rows of sequences that are laid end to end, with a gap before each sequence.
class Clock {
 public:
  explicit Clock(std::vector<int> lengths) : lengths_(std::move(lengths)) {}

  /// Gives the next rows their times.
  void stamp(Records& rows);

 private:
  std::vector<int> lengths_;
  std::size_t sequence_ = 0;
  int left_ = 0;
  int time_ = 0;
};

/// The E-step: forward-backward.
Task<ComponentStatistics> forwardBackward(const ComponentParameters& parameters, const KernelRules& rules,
                                          const Rows& rows);

/// Writes a column of the states' probabilities for each row, and returns the log-likelihood. It throws if
/// the rows are impossible.
Task<double> findPosteriors(const ComponentParameters& parameters, const Rows& rows, Matrix& posteriors);

/// The same, given no later row.
Task<double> findFiltered(const ComponentParameters& parameters, const Rows& rows, Matrix& filtered);

/// The likeliest path of states (Viterbi 1967), as one row. It throws if the rows are impossible.
Task<Matrix> likeliestPath(const ComponentParameters& parameters, const Rows& rows);

/// The share of a sequence of that length that each state is expected to have.
Task<Vector> expectedShares(const Matrix& transitions, int length);

/// One sequence, with a column for each step: its values, and then its state.
Task<Matrix> sampleSequence(const ComponentParameters& parameters, int length, Seed seed);

}  // namespace mixwell
