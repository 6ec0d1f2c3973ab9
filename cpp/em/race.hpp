#pragma once

#include <functional>
#include <tuple>
#include <vector>

#include "numeric/linalg.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// Where a run stands in a race.
struct Standing {
  /// Fewer flaws beat any score.
  int flaws = std::numeric_limits<int>::max();
  /// Lower is better, on the scale of −2 × the log-likelihood.
  double score = infinity;
  /// How much the score has lately been falling with each pass.
  double pace = 0;
  bool finished = false;

  [[nodiscard]] bool beats(const Standing& other, double margin = 0) const {
    return flaws != other.flaws ? flaws < other.flaws : score < other.score - margin;
  }

  auto fields() { return std::tie(flaws, score, pace, finished); }
};

struct RaceRules {
  /// The passes that each run gets in the first round. Each later round is longer by as many.
  int firstPasses = 6;
  /// A run is dropped once it could not catch the leader in this many passes at its present pace.
  double patience = 30;
  /// A run that will end this close to the leader is on its way to the same maximum, and is dropped too.
  double tie = 0.05;
  /// The result to beat, if there is one already.
  Standing incumbent;
};

/// Gives the listed runs that many more passes, and returns their standings.
using Round = std::function<Task<std::vector<Standing>>(const std::vector<int>& runs, int passes)>;

/// Races `count` runs in rounds, dropping about half after each, until the best has finished.
/// Nothing depends on the clock, or on where the runs are carried out. Returns every run's last standing.
Task<std::vector<Standing>> race(int count, RaceRules rules, Round round);

/// The index of the best standing.
int leaderOf(const std::vector<Standing>& standings);

/// How fast −2 × the objective fell over the last steps of a trace.
double paceOf(const std::vector<double>& trace);

}  // namespace mixwell
