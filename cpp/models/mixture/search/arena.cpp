#include "models/mixture/search/arena.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {

Arena::Arena(Crew& crew, const Plan& plan, Observer observer)
    : crew_(crew),
      plan_(plan),
      observer_(std::move(observer)),
      terms_{plan.run, plan.criterion, plan.noise == NoiseUse::always, !plan.chooses(),
             plan.structures.size() > 1} {
  // With one k and structure the highest maximum is wanted, and ICL would favour a crisper one.
  if (!plan.chooses() && plan.criterion == Criterion::icl) terms_.criterion = Criterion::bic;
}

void Arena::moveTo(int rows, double from, double to) {
  rows_ = rows;
  onShards_ = rows > crew_.store().sample().records().size();
  workDone_ = 0;
  fraction_ = from;
  lastFraction_ = to;
  // Only the winner needs the user's tolerance.
  // But on the shards a pass is dear, and a run that had to be restarted to finish would waste several.
  const Profile& profile = settings().profile;
  const double loose =
      tuning::sameMaximum / 2 * profile.observationWeightIn(shareOfRows() * profile.survey.rowCount);
  terms_.run.tolerance =
      onShards() && plan_.run.tolerance > 0 ? plan_.run.tolerance : std::max(plan_.run.tolerance, loose);
}

void Arena::moveToShards() {
  moveTo(settings().profile.survey.rows, 0, 1);
  onShards_ = true;
}

double Arena::workOfPass(const Candidate& candidate) const {
  return (rows_ + tuning::overheadRows) *
         workPerRow(settings().profile.width(), candidate.k, candidate.structure.diagonal());
}

double Arena::passesOf(const Entry& entry) const {
  if (entry.state.trace.empty()) return 0;
  const MixtureModel model(settings(), entry.candidate);
  return (1 + model.passesMade(entry.parameters(), entry.state.iterations)) * shareOfRows();
}

Ground Arena::groundFor(const Candidate& candidate) const {
  if (!onShards()) return crew_.store().ground(rows_, candidate.structure);
  // Only a search for k splits components on the shards.
  return {settings(),
          crew_.passes(candidate.structure, plan_.choosesCount() ? Scatters::own : Scatters::pooled)};
}

Task<std::vector<Standing>> Arena::round(std::vector<Entry>& entries, const std::vector<int>& runs,
                                         int passes) {
  EntriesJob job{.terms = terms_, .rows = rows_, .passes = passes};
  double work = 0;
  for (const int run : runs) {
    work += passes * workOfPass(entries[run].candidate);
    workDone_ -= entries[run].state.iterations * workOfPass(entries[run].candidate);
    crew_.countPasses(-passesOf(entries[run]));
    job.entries.push_back(std::move(entries[run]));
  }
  std::vector<Entry> results;
  if (onShards()) {
    for (Entry& entry : job.entries) {
      const Ground ground = groundFor(entry.candidate);
      results.push_back(co_await advance(std::move(entry), ground, terms_, passes));
    }
  } else {
    results = co_await crew_.run(std::move(job), work);
  }
  std::vector<Standing> standings;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Entry& entry = entries[runs[i]] = std::move(results[i]);
    workDone_ += (entry.state.iterations + 1) * workOfPass(entry.candidate);
    crew_.countPasses(passesOf(entry));
    standings.push_back(entry.standing);
  }
  report(entries[runs[leaderOf(standings)]]);
  co_return standings;
}

Task<std::vector<Standing>> Arena::race(std::vector<Entry> entries, Standing incumbent) {
  return raceUnder({tuning::firstPasses, tuning::patience, tuning::tie, incumbent}, std::move(entries));
}

Task<std::vector<Standing>> Arena::raceUnder(RaceRules rules, std::vector<Entry> entries) {
  const Round play = [&](const std::vector<int>& runs, int passes) { return round(entries, runs, passes); };
  std::vector<Standing> standings = co_await mixwell::race(static_cast<int>(entries.size()), rules, play);
  for (Entry& entry : entries) board_.record(std::move(entry));
  co_return standings;
}

Task<> Arena::settle() {
  while (!board_.leader().standing.finished) {
    std::vector<Entry> leader;
    leader.push_back(board_.takeLeader());
    co_await race(std::move(leader));
  }
}

Task<Entry> Arena::finish(Entry entry) {
  entry.polished = true;
  crew_.countPasses(-passesOf(entry));
  try {
    if (entry.stage != Entry::Stage::failed) co_await runToEnd(entry);
  } catch (const Error&) {
    entry.markFailed();
  }
  crew_.countPasses(passesOf(entry));
  co_return entry;
}

Task<> Arena::runToEnd(Entry& entry) {
  Terms exact = terms_;
  exact.run = plan_.run;
  const bool running = entry.stage == Entry::Stage::running;
  if (running && entry.standing.finished && terms_.run.tolerance == exact.run.tolerance) co_return;

  const Ground ground = groundFor(entry.candidate);
  Run<MixtureModel> run(MixtureModel(settings(), entry.candidate), ground.pass, exact.run);
  if (running) {
    entry.state.stopReason = StopReason::unfinished;
    run.resume(std::move(entry.state));
  } else {
    co_await run.begin(co_await startOf(entry, ground));
  }
  entry.stage = Entry::Stage::running;
  while (!run.finished()) {
    co_await run.advance(observer_ ? tuning::firstPasses : exact.run.maxIterations);
    if (!observer_) continue;
    entry.state = run.state();
    judge(entry, settings(), exact);
    report(entry);
  }
  entry.state = run.release();
  judge(entry, settings(), exact);
}

Task<Shortlist> Arena::strays(const Entry& entry) {
  const PassRules rules = settings().passRules(entry.candidate.structure);
  if (onShards()) co_return co_await crew_.onShards(StrayJob{entry.parameters(), rules, tuning::strays});
  co_return co_await findStrays(entry.parameters(), rules, *groundFor(entry.candidate).rows, tuning::strays);
}

void Arena::report(const Entry& latest) {
  // How many rounds are left is not known, so each covers a share of what remains.
  fraction_ += tuning::progressStep * (lastFraction_ - fraction_);
  if (!observer_) return;
  const Entry& best =
      board_.empty() || latest.standing.beats(board_.leader().standing) ? latest : board_.leader();
  if (best.stage == Entry::Stage::running) observer_(fraction_, best);
}

}  // namespace mixwell
