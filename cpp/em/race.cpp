#include "em/race.hpp"

#include <algorithm>
#include <numeric>

namespace mixwell {
namespace {

/// The standing that a run would reach in `passes` at its present pace.
Standing projected(Standing standing, double passes) {
  standing.score -= passes * standing.pace;
  return standing;
}

std::vector<int> survivors(const std::vector<int>& runs, const std::vector<Standing>& standings,
                           const RaceRules& rules, int passes) {
  const int leader = leaderOf(standings);
  const Standing& bar = standings[leader].beats(rules.incumbent) ? standings[leader] : rules.incumbent;
  std::vector<int> hopeful;
  std::vector<double> outlooks;
  for (const int run : runs) {
    const Standing& standing = standings[run];
    if (standing.finished || !projected(standing, rules.patience).beats(bar, rules.tie)) continue;
    hopeful.push_back(run);
    outlooks.push_back(projected(standing, passes).score);
  }
  std::vector<int> kept;
  for (const int place : ascendingOrder(outlooks)) {
    if (kept.size() < (runs.size() + 1) / 2) kept.push_back(hopeful[place]);
  }
  // The leader always goes on. It may be a run that was dropped for others that have since collapsed.
  const bool leads = &bar != &rules.incumbent && !bar.finished;
  if (leads && std::ranges::find(kept, leader) == kept.end()) kept.push_back(leader);
  return kept;
}

}  // namespace

Task<std::vector<Standing>> race(int count, RaceRules rules, Round round) {
  std::vector<Standing> standings(count);
  std::vector<int> runs(count);
  std::iota(runs.begin(), runs.end(), 0);
  for (int passes = rules.firstPasses; !runs.empty(); passes += rules.firstPasses) {
    const std::vector<Standing> latest = co_await round(runs, passes);
    for (std::size_t i = 0; i < runs.size(); ++i) standings[runs[i]] = latest[i];
    runs = survivors(runs, standings, rules, passes);
  }
  co_return standings;
}

int leaderOf(const std::vector<Standing>& standings) {
  const auto best =
      std::ranges::min_element(standings, [](const auto& a, const auto& b) { return a.beats(b); });
  return static_cast<int>(best - standings.begin());
}

double paceOf(const std::vector<double>& trace) {
  const int steps = std::min(2, static_cast<int>(trace.size()) - 1);
  return steps < 1 ? 0 : std::max(0.0, 2 * (trace.back() - trace[trace.size() - 1 - steps]) / steps);
}

}  // namespace mixwell
