#pragma once

#include "search/runner.hpp"

// Further runs from which a search's winner may gain. Each function replaces the winner if it finds a better
// maximum of the same candidate.

namespace mixwell {

struct FreshStarts {
  int count = 0;
  int reachedBest = 0;
};

/// Runs `count` fresh starts, or as many as end before the deadline.
Task<FreshStarts> tryFreshStarts(Entry& winner, int count, Runner& runner, Runner::Listener listener);

/// Runs splits of `smaller`, which is a fit with fewer components, scored on all the rows.
Task<> trySplits(Entry& winner, const Entry& smaller, Runner& runner);

/// If the winner is less likely than `smaller`, it becomes that fit with its heaviest component repeated.
Task<> keepUpWith(Entry& winner, const Entry& smaller, Runner& runner);

/// For k-means, whose many maxima lie too close together for a race to rank them. Fresh starts are run to
/// their ends, and then rearrangements of the best, for as long as they pay.
Task<> improvePartition(Entry& winner, Runner& runner, Runner::Listener listener);

}  // namespace mixwell
