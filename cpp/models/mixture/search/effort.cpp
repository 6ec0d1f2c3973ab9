#include "models/mixture/search/effort.hpp"

#include <algorithm>
#include <array>

namespace mixwell {

Effort Effort::of(const Evidence& evidence, Arena& arena, const Plan& plan) {
  const Entry& leader = arena.board().leader();
  const bool overlaps = leader.scores.ambiguity > tuning::crisp * leader.scores.rowCount;

  // Separate clusters are worth their cost however many they are. Overlapping components may be tiling a
  // shape that is no mixture, so the budget does not grow with them.
  const int k = overlaps ? plan.counts.back() : std::max(plan.counts.back(), leader.candidate.k);
  double pass = 0;
  for (const Structure& structure : plan.structures) pass = std::max(pass, arena.workOfPass({k, structure}));
  const double budget =
      std::max(tuning::leastWork, tuning::budgetPasses * pass * evidence.firstRows / arena.rows());
  if (arena.onShards() || arena.workDone() > budget)
    return {.spent = arena.workDone() > std::max(budget, tuning::leastPasses * pass)};

  const std::list<Entry>& others = arena.board().runnersUp();
  const bool rivalled =
      !others.empty() && !leader.standing.beats(others.front().standing, tuning::closeMaximum);
  const bool first = arena.rows() == evidence.firstRows;
  // Overlap is a reason to look once, and on later subsamples only if looking has paid.
  const std::array signs{first && overlaps, evidence.rugged && (first || overlaps), rivalled,
                         leader.standing.flaws > 0};
  return {.rounds =
              static_cast<int>(tuning::roundsPerSign * static_cast<double>(std::ranges::count(signs, true)))};
}

}  // namespace mixwell
