#include "models/mixture/search/entry.hpp"

#include "models/mixture/health.hpp"
#include "numeric/error.hpp"

namespace mixwell {
namespace {

/// Noise that holds no outliers is never chosen, even over a collapse.
constexpr int falseNoise = 1 << 16;

}  // namespace

Task<MixtureParameters> startOf(const Entry& entry, const Ground& ground) {
  if (entry.stage == Entry::Stage::parameters) co_return entry.parameters();
  const MixtureModel model(ground.settings, entry.candidate);
  if (entry.stage == Entry::Stage::statistics) co_return model.estimate(entry.statistics(), nullptr);
  co_return model.estimate(
      co_await ground.seeder->partition(entry.candidate, entry.recipe, entry.seed, *ground.rows), nullptr);
}

void judge(Entry& entry, const Settings& settings, const Terms& terms) {
  const auto& [parameters, statistics, objective] = entry.state.point;
  const MixtureModel model(settings, entry.candidate);
  const double logPrior = model.objective(statistics, parameters) - statistics.logLikelihood;
  entry.scores = {objective - logPrior, statistics.ambiguity,
                  parameterCount(entry.candidate, parameters.width(), settings.fixed), statistics.rowCount()};
  if (settings.variant.estimatesDegrees()) entry.scores.parameterCount += entry.candidate.k;
  entry.excess = roundingExcess(parameters, statistics, settings);
  entry.standing = {.flaws = countFlaws(parameters, statistics, entry.candidate.structure, settings,
                                        terms.choosesStructure),
                    .score = entry.scores.value(terms.criterion) + 2 * entry.excess -
                             (terms.rankByObjective ? 2 * logPrior : 0),
                    .pace = paceOf(entry.state.trace),
                    .finished = entry.state.converged || entry.state.iterations >= terms.run.maxIterations};
  if (settings.variant.is(Algorithm::variational)) {
    // The evidence has paid for the parameters, and an empty component is no flaw.
    entry.standing.flaws = 0;
    entry.standing.score = -2 * objective;
  }
  if (entry.candidate.noise && !terms.noiseRequired && !holdsOutliers(parameters, statistics)) {
    entry.standing.flaws += falseNoise;
  }
  if (!std::isfinite(entry.standing.score)) entry.standing = {.finished = true};
}

Task<Entry> advance(Entry entry, const Ground& ground, const Terms& terms, int passes) {
  try {
    Run<MixtureModel> run(MixtureModel(ground.settings, entry.candidate), ground.pass, terms.run);
    if (entry.stage == Entry::Stage::running) {
      run.resume(std::move(entry.state));
    } else {
      co_await run.begin(co_await startOf(entry, ground));
      --passes;
    }
    co_await run.advance(passes);
    entry.state = run.release();
    entry.stage = Entry::Stage::running;
    judge(entry, ground.settings, terms);
  } catch (const Error&) {
    entry.stage = Entry::Stage::failed;
    entry.standing = {.finished = true};
  }
  co_return entry;
}

}  // namespace mixwell
