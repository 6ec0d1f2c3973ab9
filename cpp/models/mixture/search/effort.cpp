#include "models/mixture/search/effort.hpp"

#include <algorithm>

namespace mixwell {
namespace {

/// Ambiguities for each row. Other maxima are rare below the first, and common above the second.
constexpr double crisp = 0.01;
constexpr double blurred = 0.06;
/// In floating-point operations: a pass of some tens of microseconds.
constexpr double cheapPass = 5e5;

/// Whether next to no row is in doubt.
bool isCrisp(const Entry& entry) {
  return entry.scores.ambiguity < crisp * entry.scores.rowCount && entry.standing.flaws == 0;
}

/// With many columns, a spare component fits whichever few rows it is given, and may even look crisp. It
/// gives itself away on more rows, where true clusters soon settle.
bool isFrail(const Entry& entry) {
  return entry.parameters().width() >= manyColumns && entry.state.iterations > (isCrisp(entry) ? 15 : 30);
}

}  // namespace

bool isBeyondDoubt(const Entry& entry) {
  return isCrisp(entry) && entry.evidence.rowCount > 10 * entry.scores.parameterCount;
}

bool leadsByFar(const Board& board) {
  const Entry& leader = board.leader();
  // By chance alone, a component gains about as much as it has parameters.
  const double margin = 100 + 2.0 * leader.scores.parameterCount / leader.candidate.k;
  return leader.standing.flaws == 0 && std::isfinite(board.nearestRival()) &&
         board.nearestRival() > leader.standing.score + margin;
}

Effort Effort::of(const Entry& leader, const Evidence& evidence, const Arena& arena, const Plan& plan) {
  const double pass = arena.workOfPass(leader.candidate);
  Effort effort{.budget = (plan.chooses() ? 4 : 1) * std::max(4e8, pass * (arena.onShards() ? 100 : 1500))};
  if (arena.onShards()) return effort;
  const bool frail = !evidence.firstLevel && isFrail(leader);
  // On the way to a large table, each larger subsample is worth only so many passes over the whole.
  // A spare component would cost many more there.
  if (!evidence.firstLevel && arena.shareOfRows() < 0.2)
    effort.budget = std::min(effort.budget, (plan.chooses() || frail ? 64 : 8) * pass / arena.shareOfRows());
  if (evidence.decided && !frail && leader.standing.flaws == 0) return effort;
  const bool cheap = pass < cheapPass;
  if (cheap && !isCrisp(leader)) effort.merges = 3;
  // The second round crosses k with structure, of which one column has too few to need it.
  if (plan.structures.size() > 2) effort.rounds = 2;

  const bool doubtful = frail || evidence.rugged || evidence.agreement < 0.5 || leader.standing.flaws > 0;
  const bool overlapping = leader.scores.ambiguity > blurred * leader.scores.rowCount;
  if ((isCrisp(leader) && !frail) || !(doubtful || overlapping || evidence.firstLevel)) {
    effort.moves = evidence.firstLevel && doubtful ? 3 : 0;
  } else if (!doubtful && !overlapping) {
    effort.moves = cheap ? 9 : 3;
    effort.patience = 20;
  } else {
    effort.moves = cheap ? 12 : 8;
    effort.patience = 40;
    effort.slack = plan.chooses() ? 0 : 8;
    if (!plan.chooses()) effort.rounds = cheap ? (doubtful && overlapping ? 5 : 4) : (doubtful ? 3 : 1);
  }
  // Which of several close maxima is the best on a small part of the rows says little.
  if (arena.shareOfRows() < 0.05) effort.rounds = std::min(effort.rounds, 2);
  return effort;
}

}  // namespace mixwell
