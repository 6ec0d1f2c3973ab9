#pragma once

#include <vector>

#include "models/hmm/parameters.hpp"
#include "numeric/task.hpp"

// Changes to a chain's statistics, from which an M-step makes a new start.

namespace mixwell {

struct Merger {
  int into = 0;
  int from = 0;
  /// What Q would lose. The likelihood loses about as much, and more if the two states are hard to tell
  /// apart.
  double cost = 0;
};

/// Every pair of states, the cheapest first.
Task<std::vector<Merger>> cheapestMergers(const HmmStatistics& statistics, const Gaussians& gaussians);

/// With one state fewer.
HmmStatistics withStatesMerged(HmmStatistics statistics, const Merger& merger);

/// How the two halves of a state differ.
struct Parting {
  /// In their means, along its length. At 1 they are those of a Gaussian cut in two.
  double shift = 0;
  /// In their covariances, as a share.
  double swell = 0;
  /// Whether each half lasts about as long as the state did, or they take turns at random.
  bool lasts = true;
};

/// With one state more.
HmmStatistics withStateSplit(const HmmStatistics& statistics, int state, const Parting& parting);

}  // namespace mixwell
