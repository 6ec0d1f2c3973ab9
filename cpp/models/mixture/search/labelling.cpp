#include "models/mixture/search/labelling.hpp"

#include <algorithm>

namespace mixwell {

Task<Outcome> obeyLabels(Outcome outcome, Crew& crew, const Plan& plan) {
  constexpr int rowsFromEachShard = 1024;
  if (crew.store().settings.profile.survey.labelCount == 0) co_return outcome;
  Records known = (co_await crew.onShards(DrawJob{rowsFromEachShard, plan.seed, true})).records();
  const std::vector<int> labels = std::exchange(known.labels, {});
  const MixtureParameters& parameters = outcome.winner.parameters();
  const Matrix shares = (co_await posterior(parameters, Rows(known, Rows::Order::asGiven))).responsibilities;

  const int k = parameters.count();
  Matrix costs = -1e-6 * Matrix::Identity(k, k);
  for (int i = 0; i < known.size(); ++i) costs.row(labels[i]) -= shares.col(i).head(k).transpose();
  const std::vector<int> order = cheapestPairing(costs);
  if (std::ranges::is_sorted(order)) co_return outcome;

  std::vector<Entry> starts{Entry::from(outcome.winner.candidate, parameters.select(order))};
  Entry reordered = (co_await finishFrom(std::move(starts), crew, plan, {})).winner;
  if (reordered.standing.beats(outcome.winner.standing)) outcome.winner = std::move(reordered);
  co_return outcome;
}

}  // namespace mixwell
