#include "search/labelling.hpp"

#include <algorithm>

#include "parallel/shard_jobs.hpp"

namespace mixwell {

Task<Outcome> obeyLabels(Outcome outcome, Workspace& workspace, const Plan& plan) {
  if (workspace.settings().profile.survey.labelCount == 0) co_return outcome;
  Records known =
      (co_await workspace.sum(DrawJob{tuning::firstRows, plan.seed, Shortlist::Unit::labelledRow})).records();
  const std::vector<int> labels = std::exchange(known.labels, {});
  const ComponentParameters& parameters = outcome.winner.parameters();
  const Matrix responsibilities =
      (co_await posterior(parameters, Rows(known, Rows::Order::asGiven))).responsibilities;

  const int k = parameters.count();
  Matrix costs = -1e-6 * Matrix::Identity(k, k);
  for (int i = 0; i < known.size(); ++i) costs.row(labels[i]) -= responsibilities.col(i).head(k).transpose();
  const std::vector<int> order = cheapestPairing(costs);
  if (std::ranges::is_sorted(order)) co_return outcome;

  std::vector<Entry> starts{Entry::from(outcome.winner.candidate, parameters.select(order))};
  Entry reordered = (co_await chooseAmong(std::move(starts), workspace, plan, {})).winner;
  if (reordered.standing.beats(outcome.winner.standing)) outcome.winner = std::move(reordered);
  co_return outcome;
}

}  // namespace mixwell
