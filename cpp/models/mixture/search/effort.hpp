#pragma once

#include "models/mixture/search/arena.hpp"

namespace mixwell {

/// What the search has seen of the likelihood's surface.
struct Evidence {
  /// Whether most of the starts missed the best maximum among them, or a move has since found a better one.
  bool rugged = false;
  /// The size of the first subsample.
  int firstRows = 0;
};

/// How hard to look for a better fit than the leader, on the arena's present rows.
struct Effort {
  /// The rounds of rearrangements that may fail in a row. They grow with the signs that there are other
  /// maxima.
  int rounds = 0;
  /// Whether the budget for these rows is spent.
  bool spent = false;

  static Effort of(const Evidence& evidence, Arena& arena, const Plan& plan);
};

}  // namespace mixwell
