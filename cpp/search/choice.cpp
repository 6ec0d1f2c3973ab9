#include "search/choice.hpp"

#include "search/full_search.hpp"

namespace mixwell {

/// Components would gain by parting a pile from the rest of its column, so the search keeps them guarded. The
/// winner is then let narrow, unless it would shrink all the way to the usual floor.
Task<Outcome> search(Workspace& workspace, const Plan& plan, Observer observer) {
  const Factor& factor = *workspace.settings().factor;
  Plan guarded = plan;
  for (Form& form : guarded.forms) form.guarded = factor.needsGuard();
  FullSearch planner(workspace, guarded, observer);
  Outcome outcome = co_await planner.run();
  if (!factor.needsGuard()) co_return outcome;

  Entry& winner = outcome.winner;
  const bool held = factor.restsOnPile(*winner.parameters().components, winner.candidate.form);
  winner.candidate.form.guarded = false;
  for (Trial& trial : outcome.trials) trial.candidate.form.guarded = false;
  if (!held || plan.run.deadline.hasPassed()) co_return outcome;
  std::vector<Entry> starts{winner.afresh()};
  Entry freed = (co_await chooseAmong(std::move(starts), workspace, plan, {})).winner;
  if (!factor.restsOnPile(*freed.parameters().components, freed.candidate.form)) winner = std::move(freed);
  co_return outcome;
}

Task<Outcome> chooseAmong(std::vector<Entry> starts, Workspace& workspace, const Plan& plan,
                          Observer observer) {
  FullSearch planner(workspace, plan, observer);
  co_return co_await planner.runFrom(std::move(starts));
}

Task<ComponentParameters> bestOnSample(Candidate candidate, Seed seed, Workspace& workspace,
                                       Deadline deadline) {
  const Variant plain;
  const RunInputs sample = workspace.onSample(workspace.sample().records().size(), candidate.form);
  const RunInputs inputs{sample.settings, plain, sample.pass, sample.seeder};
  Entry best{.candidate = candidate, .seed = seed};
  for (int recipe = 0; recipe < tuning::starts; ++recipe) {
    if (recipe > 0 && deadline.hasPassed()) break;
    Entry entry{.candidate = candidate, .recipe = recipe, .seed = deriveSeed(seed, recipe)};
    entry = co_await advance(std::move(entry), inputs, {.run = {.deadline = deadline}},
                             static_cast<int>(tuning::patience));
    if (!entry.standing.beats(best.standing)) continue;
    best = std::move(entry);
    best.status = Entry::Status::parameters;
  }
  co_return co_await startOf(best, inputs);
}

}  // namespace mixwell
