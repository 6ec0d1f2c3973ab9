#pragma once

#include "models/mixture/search/arena.hpp"

namespace mixwell {

/// What the search has seen of the likelihood's surface.
struct Evidence {
  /// The share of the first starts that reached the best maximum among them.
  double agreement = 0;
  /// Whether a move has found a better maximum than the starts did.
  bool rugged = false;
  /// Whether every other maximum trailed so far on fewer rows that more rows could only widen the gap.
  bool decided = false;
  bool firstLevel = true;
};

/// How hard to look for a better maximum than the leader's.
struct Effort {
  /// Rearrangements in a round, and the rounds that may fail in a row.
  int moves = 0;
  int rounds = 1;
  /// The pairs that are merged on the way to another k and structure.
  int merges = 1;
  double patience = 10;
  double slack = 0;
  /// No round begins after this much work on one level.
  double budget = 0;

  /// Effort follows the evidence that there are other maxima, and what a look costs.
  static Effort of(const Entry& leader, const Evidence& evidence, const Arena& arena, const Plan& plan);
};

/// Whether its clusters lie so far apart, on so many rows, that a larger subsample has nothing to add.
bool isBeyondDoubt(const Entry& entry);

/// Whether every other maximum trails the leader by more than chance could account for.
bool leadsByFar(const Board& board);

}  // namespace mixwell
