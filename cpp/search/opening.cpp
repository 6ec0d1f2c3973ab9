// How a choice of model begins.

#include <algorithm>

#include "search/full_search.hpp"

namespace mixwell {

/// A tied form and a free one scout each k, and the other forms start from the better partition.
Task<bool> FullSearch::open() {
  if (!plan_.chooses()) co_return co_await Search::open();
  std::vector<Entry> scouts;
  for (const int k : plan_.counts) {
    const int each = k == 1 ? 1 : std::max(1, (plan_.restarts + 1) / 2);
    addStarts(k, scoutForm(k, true), 0, each, k % 2, scouts);
    addStarts(k, scoutForm(k, false), 1, each, 1 - k % 2, scouts);
  }
  co_await racer_.race(std::move(scouts));
  if (plan_.maxCount > plan_.counts.back() && !isOutOfTime()) co_await probeFurther();
  if (!isOutOfTime()) co_await tryOtherForms();
  co_return false;
}

Form FullSearch::scoutForm(int k, bool tied) const {
  const Factor& factor = *settings().factor;
  return *std::ranges::min_element(plan_.forms, {}, [&](Form form) {
    const bool usable = factor.formForSearch(form, k, racer_.rows()) == form && supports(k, form);
    return std::pair(!usable, factor.distanceFrom(form, tied));
  });
}

/// Clusters on a lattice look like one blur until k is near their number. So the most components that the
/// rows could show are tried too, then half as many, and so on down to the listed counts.
Task<> FullSearch::probeFurther() {
  const Entry& leader = leaderboard().leader();
  const int most = std::min(plan_.maxCount, racer_.rows() / (tuning::rowsPerProbe * (workspace_.width + 1)));
  std::vector<Entry> probes;
  for (int k = most; k > plan_.counts.back(); k /= 2)
    addStarts({k, scoutForm(k, true), leader.candidate.noise}, 0, 1, probes);
  co_await racer_.race(std::move(probes), leader.standing);
}

/// The most promising counts come first, since a wide table's budget may not reach to them all.
Task<> FullSearch::tryOtherForms() {
  std::vector<Entry> entries;
  double work = 0;
  for (const Entry* best : leaderboard().ranking()) {
    const int k = best->candidate.k;
    if (work > tuning::minWork) break;
    if (k > plan_.counts.back() || best != leaderboard().bestWith(k)) continue;
    for (const Form form : plan_.forms) {
      if (form == best->candidate.form || !form.isNear(best->candidate.form) || !supports(k, form)) continue;
      entries.push_back(movesFrom(*best).inForm(form));
      work += tuning::firstPasses * racer_.workOfPass(entries.back().candidate);
    }
  }
  co_await racer_.race(std::move(entries), leaderboard().leader().standing);
}

}  // namespace mixwell
