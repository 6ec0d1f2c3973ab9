#pragma once

#include <vector>

#include "models/mixture/search/arena.hpp"

namespace mixwell {

struct Outcome {
  /// Finished, and scored on all the rows.
  Entry winner;
  /// Empty unless there was a choice.
  std::vector<Trial> trials;
  /// Whether the moves were still lowering the criterion when their budget ran out.
  bool cutShort = false;
};

/// Finds the best proper maximum of the best candidate. Varied starts race on a subsample, moves improve
/// on the leaders, and those still in contention go on to more rows. It is a planner: all its work is done
/// in rounds of entries, each with its own seed and a budget in passes.
/// The crew's store must hold a sample as large as the plan's last level.
Task<Outcome> search(Crew& crew, const Plan& plan, Observer observer);

/// Runs each of `starts` on all the rows, and gives the best.
Task<Outcome> finishFrom(std::vector<Entry> starts, Crew& crew, const Plan& plan, Observer observer);

}  // namespace mixwell
