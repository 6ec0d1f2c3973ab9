#include "models/mixture/search/entry.hpp"

#include "models/mixture/health.hpp"
#include "models/mixture/search/tuning.hpp"
#include "numeric/edition.hpp"
#include "numeric/error.hpp"

namespace mixwell {
namespace {

/// Noise that holds no outliers is never chosen, even over a collapse.
constexpr int falseNoise = 1 << 16;

/// What a subsample forgives of the penalty on the covariances' shapes. With many columns that is most of the
/// penalty, and it weighs so much more on few rows that the search would dwell on too simple a structure.
double reliefOnSubsample(const Entry& entry, const Settings& settings, Criterion criterion) {
  const Scores& scores = entry.evidence;
  const double growth = settings.profile.observations() / scores.rowCount;
  const auto penaltyAt = [&](double rowCount) { return Scores{0, 0, 1, rowCount}.penalty(criterion); };
  const double fair = std::max(tuning::leastPenalty, 1 + (penaltyAt(growth * scores.rowCount) - 1) / growth);
  const int shapes = entry.candidate.structure.parameterCount(settings.profile.width(), entry.candidate.k) -
                     entry.candidate.k;
  return shapes * std::max(0.0, penaltyAt(scores.rowCount) - fair);
}

/// BIC's penalty holds in the limit of many rows. In a very small table a spare component gains more than
/// that by chance, so each parameter costs more.
double surchargeForFewRows(const Entry& entry, const Settings& settings, Criterion criterion) {
  const double lack = std::max(0.0, 1 - settings.profile.observations() / tuning::ampleRows);
  return criterion == Criterion::aic ? 0 : entry.scores.parameterCount * tuning::fewRowsPenalty * lack;
}

Task<MixtureStatistics> settleTied(const MixtureStatistics& start, Candidate candidate,
                                   const Ground& ground) {
  candidate.structure = {Sharing::equal, Sharing::equal, Sharing::equal};
  Run<MixtureModel> run(MixtureModel(ground.settings, candidate), ground.pass,
                        {.maxIterations = tuning::firstPasses, .acceleration = Acceleration::none});
  co_await run.begin(run.model().estimate(start, nullptr));
  co_await run.advance();
  MixtureStatistics statistics = run.release().point.statistics;
  steady(statistics.moments, tuning::pseudoRows * ground.settings.profile.survey.unit());
  co_return statistics;
}

}  // namespace

Task<MixtureParameters> startOf(const Entry& entry, const Ground& ground) {
  if (entry.stage == Entry::Stage::parameters) co_return entry.parameters();
  MixtureStatistics statistics = entry.statistics();
  if (entry.stage == Entry::Stage::seed)
    statistics = co_await ground.seeder->partition(entry.candidate, entry.recipe, entry.seed, *ground.rows);
  if (wholeLibrary && entry.beginsTied) statistics = co_await settleTied(statistics, entry.candidate, ground);
  co_return MixtureModel(ground.settings, entry.candidate).estimate(statistics, nullptr);
}

void judge(Entry& entry, const Settings& settings, const Terms& terms) {
  const auto& [parameters, statistics, objective] = entry.state.point;
  const MixtureModel model(settings, entry.candidate);
  const double logPrior = model.objective(statistics, parameters) - statistics.logLikelihood;
  entry.scores = {objective - logPrior, statistics.ambiguity,
                  parameterCount(entry.candidate, parameters.width(), settings.fixed), statistics.rowCount()};
  if (settings.variant.estimatesDegrees()) entry.scores.parameterCount += entry.candidate.k;
  entry.excess = roundingExcess(parameters, statistics, settings);
  const bool choosing = wholeLibrary && !terms.rankByObjective;
  if (choosing) entry.excess += repeatsExcess(parameters, statistics, settings);
  const double weight = settings.profile.observationWeightIn(entry.scores.rowCount);
  entry.evidence = entry.scores.per(weight);
  entry.evidence.logLikelihood -= entry.excess / weight;
  const double adjustment = choosing ? surchargeForFewRows(entry, settings, terms.criterion) -
                                           reliefOnSubsample(entry, settings, terms.criterion)
                                     : -2 * logPrior / weight;
  entry.standing = {.flaws = countFlaws(parameters, statistics, entry.candidate.structure, settings,
                                        terms.choosesStructure),
                    .score = entry.evidence.value(terms.criterion) + adjustment,
                    .pace = paceOf(entry.state.trace) / weight,
                    .finished = entry.state.hasEnded(terms.run)};
  if (settings.variant.is(Algorithm::variational)) {
    // The evidence has paid for the parameters, and an empty component is no flaw.
    entry.standing.flaws = 0;
    entry.standing.score = -2 * objective / weight;
  }
  if (wholeLibrary && entry.candidate.noise && !terms.noiseRequired &&
      !holdsOutliers(parameters, statistics)) {
    entry.standing.flaws += falseNoise;
  }
  if (!std::isfinite(entry.standing.score)) entry.standing = {.finished = true};
}

bool areAlike(const Entry& a, const Entry& b) {
  if (a.candidate != b.candidate || a.stage != Entry::Stage::running || b.stage != a.stage) return false;
  const Gaussians& from = a.parameters().gaussians;
  const Gaussians& to = b.parameters().gaussians;
  std::vector<int> taken(to.count());
  for (int i = 0; i < from.count(); ++i) {
    int j = 0;
    for (; j < to.count(); ++j) {
      const double logRatio = a.parameters().logWeight(i) - b.parameters().logWeight(j);
      if (taken[j] == 0 && logRatio * logRatio < tuning::alike && from.divergence(i, to, j) < tuning::alike)
        break;
    }
    if (j == to.count()) return false;
    taken[j] = 1;
  }
  return true;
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
    entry.markFailed();
  }
  co_return entry;
}

}  // namespace mixwell
