#include "api/mixture/skew.hpp"

#include <cmath>

#include "gaussian/tally.hpp"
#include "models/mixture/search/search.hpp"

namespace mixwell {
namespace {

constexpr double heavySkew = 0.75;
/// A transform crowds few values together, and the likelihood would take that for a better fit.
constexpr int leastDistinctValues = 24;
/// Original units are easier to read, so a transform must win by "strong evidence" (Kass and Raftery 1995).
constexpr double margin = 6;

Records columnOf(const Records& sample, int column) {
  Records cells{.width = 1};
  for (int i = 0; i < sample.size(); ++i) {
    if (std::isnan(sample.row(i)[column])) continue;
    cells.values.push_back(sample.row(i)[column]);
    cells.weights.push_back(sample.weight(i));
  }
  return cells;
}

double skewness(const Records& cells, double range) {
  double total = 0;
  double mean = 0;
  for (int i = 0; i < cells.size(); ++i) {
    total += cells.weights[i];
    mean += (cells.values[i] - mean) * cells.weights[i] / total;
  }
  double squares = 0;
  double cubes = 0;
  for (int i = 0; i < cells.size(); ++i) {
    const double z = (cells.values[i] - mean) / range;
    squares += cells.weights[i] / total * z * z;
    cubes += cells.weights[i] / total * z * z * z;
  }
  return cubes / (squares * std::sqrt(squares));
}

/// The BIC of the best mixture of one column, in its original units.
Task<double> bestCriterion(Records cells, Transform transform, Seed seed) {
  Store store;
  store.width = 1;
  store.shards.emplace_back(cells);
  // GCC 12 cannot keep an initializer list alive across a `co_await`, so the job has a name.
  const TransformJob job{{transform}};
  const double logJacobian = co_await job.run(store, 0);
  store.setSample(Shortlist::draw(store.shards[0], 1, cells.size(), seed));
  const Survey survey = Survey::of(store.shards[0], 1);
  if (survey.highest[0] - survey.lowest[0] > 1e120) co_return infinity;
  store.settings = Settings::of(Profile::of(survey, store.sample().records()), std::nullopt);
  const Plan plan{.counts = {1, 2, 3, 4, 5, 6},
                  .structures = Structure::all(1),
                  .restarts = 2,
                  .seed = seed,
                  .run = {.tolerance = 0.5}};
  Crew crew(store);
  co_return (co_await search(crew, plan, {})).winner.scores.value(Criterion::bic) - 2 * logJacobian;
}

}  // namespace

Task<std::vector<Transform>> chooseTransforms(Records sample, const Survey& survey, Seed seed) {
  std::vector<Transform> transforms(sample.width, Transform::none);
  for (int c = 0; c < sample.width; ++c) {
    const Records cells = columnOf(sample, c);
    const double lowest = survey.lowest[c];
    const Tally tally(cells, 0);
    // Where most rows have one value, a transform would only draw the others away from it.
    if (tally.size() < leastDistinctValues || 2 * std::ranges::max(tally.weights) > tally.total) continue;
    const double skew = skewness(cells, survey.highest[c] - lowest);
    if ((lowest < 0 ? std::abs(skew) : skew) < heavySkew) continue;
    const Transform offer = lowest > 0 ? Transform::log : (lowest == 0 ? Transform::log1p : Transform::asinh);
    const double plain = co_await bestCriterion(cells, Transform::none, seed);
    if (co_await bestCriterion(cells, offer, seed) < plain - margin) transforms[c] = offer;
  }
  co_return transforms;
}

}  // namespace mixwell
