#include "search/search.hpp"

#include <algorithm>

namespace mixwell {
namespace {

/// With one k and one form, the clusters may have to be looked for in a simpler form.
Plan planForSearch(Plan plan, const Settings& settings) {
  if (!plan.chooses() && plan.counts[0] > 1)
    plan.forms[0] =
        settings.factor->formForSearch(plan.forms[0], plan.counts[0], settings.profile.survey.rows);
  return plan;
}

/// The user hears only of fits in the forms that were asked for.
Observer ofOwnForms(const Observer& observer, const Plan& plan) {
  if (!observer) return {};
  return [observer, forms = plan.forms](double fraction, const Entry& best) {
    if (std::ranges::count(forms, best.candidate.form) > 0) observer(fraction, best);
  };
}

}  // namespace

Search::Search(Workspace& workspace, const Plan& plan, const Observer& observer)
    : workspace_(workspace),
      plan_(planForSearch(plan, workspace.settings())),
      racer_(workspace, plan_, ofOwnForms(observer, plan)),
      random_(plan.seed),
      wanted_(plan.forms[0]) {}

Task<Outcome> Search::run() {
  const int rows = settings().profile.survey.rows;
  std::vector<int> levels = plan_.levels(rows, workspace_.width);
  for (int& level : levels) level = std::min(level, workspace_.sample().records().size());
  if (levels.back() < rows) levels.push_back(rows);
  firstRows_ = levels[0];
  const auto stages = static_cast<double>(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (i > 0 && isOutOfTime()) i = levels.size() - 1;
    racer_.moveTo(levels[i], static_cast<double>(i) / stages, static_cast<double>(i + 1) / stages);
    if (i == 0) {
      rugged_ = !co_await open();
    } else {
      std::vector<Entry> starts = contenders();
      leaderboard().clear();
      co_await racer_.race(std::move(starts));
    }
    co_await settleSoundly();
    co_await improve(i + 1 == levels.size());
  }
  // Finishing can reveal a collapse, or change the order, so it goes on until a finished entry leads.
  while (!leaderboard().leader().polished)
    leaderboard().record(co_await racer_.finish(leaderboard().takeLeader()));
  requireSoundLeader();
  if (plan_.forms[0] == wanted_) co_return outcome();

  std::vector<Entry> starts{leaderboard().leader().afresh()};
  starts[0].candidate.form = wanted_;
  leaderboard().clear();
  co_return co_await runFrom(std::move(starts));
}

Task<Outcome> Search::runFrom(std::vector<Entry> starts) {
  racer_.moveToShards();
  hasSeveralStarts_ = starts.size() > 1;
  for (Entry& start : starts) {
    leaderboard().record(co_await racer_.finish(std::move(start)));
    if (isOutOfTime() && leaderboard().leader().status != Entry::Status::failed) break;
  }
  co_await settleSoundly();
  co_return outcome();
}

Task<> Search::settleSoundly() {
  mayAddNoise_ = plan_.noise == NoiseUse::automatic;
  co_await settle();
  requireSoundLeader();
}

void Search::requireSoundLeader() {
  if (leaderboard().leader().status != Entry::Status::failed) return;
  fail("collapsed", {"A ", settings().membership->noun(), " collapsed",
                     hasSeveralStarts_ ? " in every start: " : ": ", settings().factor->causeOfCollapse()});
}

Task<bool> Search::open() {
  const int count = plan_.counts[0] == 1 ? 1 : (plan_.restarts > 0 ? plan_.restarts : tuning::starts);
  std::vector<Entry> entries;
  addStarts(plan_.counts[0], plan_.forms[0], 0, count, (count + Seeder::metrics - 1) / Seeder::metrics,
            entries);
  const std::vector<Standing> standings = co_await racer_.race(std::move(entries));
  const Standing& best = standings[leaderOf(standings)];
  const auto agrees = [&](const Standing& other) {
    return other.flaws == best.flaws && other.score - other.pace < best.score + tuning::sameMaximum;
  };
  co_return 2 * std::ranges::count_if(standings, agrees) >= count;
}

void Search::addStarts(const Candidate& candidate, int first, int count, std::vector<Entry>& entries) {
  for (int recipe = first; recipe < first + count; ++recipe)
    entries.push_back({.candidate = candidate, .recipe = recipe, .seed = random_.seed()});
}

void Search::addStarts(int k, Form form, int first, int count, int withNoise, std::vector<Entry>& entries) {
  addStarts({k, form, plan_.noise == NoiseUse::always}, first, count, entries);
  if (plan_.noise == NoiseUse::automatic) addStarts({k, form, true}, first, withNoise, entries);
}

}  // namespace mixwell
