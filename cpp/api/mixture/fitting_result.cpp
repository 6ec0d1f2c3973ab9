// How a fit's outcome becomes the model that the caller gets.

#include <cmath>

#include "api/mixture/fitting.hpp"
#include "api/mixture/saved.hpp"
#include "api/mixture/warnings.hpp"

namespace mixwell {
namespace {

void sortComponents(Entry& entry, const Profile& profile) {
  Point<MixtureModel>& point = entry.state.point;
  const std::vector<int> order = profile.orderOf(point.parameters.gaussians);
  point.parameters = point.parameters.select(order);
  point.statistics.moments = point.statistics.moments.select(order);
}

/// Drops the components that variational Bayes has emptied.
void dropEmpty(Entry& entry, const Settings& settings) {
  Point<MixtureModel>& point = entry.state.point;
  const Vector& counts = point.statistics.moments.counts;
  std::vector<int> kept;
  for (int j = 0; j < counts.size(); ++j) {
    if (!isEmpty(counts[j], settings)) kept.push_back(j);
  }
  if (kept.empty()) return;
  MixtureParameters& parameters = point.parameters = point.parameters.select(kept);
  parameters.weights *= (1 - parameters.noise) / parameters.weights.sum();
  point.statistics.moments = point.statistics.moments.select(kept);
  entry.candidate.k = parameters.count();
  entry.scores.parameterCount = parameterCount(entry.candidate, parameters.width(), settings.fixed);
}

/// Near a maximum the errors of 32 bits cancel. Far from one, or on data that does not suit them, they add
/// up.
bool needsRescoring(const Entry& entry, const Settings& settings, double tolerance) {
  const MixtureStatistics& statistics = entry.statistics();
  if (!entry.parameters().stage.isPlain()) return true;
  if (statistics.rounding == 0) return false;
  const std::vector<double>& trace = entry.state.trace;
  if (trace.size() < 2) return true;
  // The rounding of the parameters, times the slope that the last step's gain implies.
  const double rows = statistics.rowCount();
  const Frame& frame = settings.profile.frame;
  const Gaussians& gaussians = entry.parameters().gaussians;
  const double slope = std::sqrt(2 * rows * std::max(0.0, trace.back() - trace[trace.size() - 2]));
  if (tolerance == 0) tolerance = defaultTolerance(rows);
  return 1e-7 * (1 + frame.remoteness(gaussians)) * slope > tolerance / 2 ||
         statistics.rounding > 5 * tolerance || !frame.suitsSinglePrecision(gaussians);
}

}  // namespace

Task<Value> Fitting::conclude(Outcome outcome) {
  Entry& winner = outcome.winner;
  const bool inexact = needsRescoring(winner, store_.settings, prepared_.plan.run.tolerance);
  if (request_.variant.is(Algorithm::variational)) {
    // Its candidates were ranked by their evidence, which is no log-likelihood.
    outcome.trials.clear();
    if (ownsComponents()) dropEmpty(winner, store_.settings);
  }
  if (inexact) co_await rescore(winner);
  co_return describe(std::move(outcome));
}

Task<> Fitting::rescore(Entry& entry) const {
  MixtureParameters plain = entry.parameters();
  plain.stage = {};
  // The scores need no scatter, so the pass is asked for as little as can be.
  const MixtureStatistics statistics = co_await exactPass(Structure{.orientation = Sharing::identity})(plain);
  entry.scores = {statistics.logLikelihood, statistics.ambiguity, entry.scores.parameterCount,
                  statistics.rowCount()};
}

bool Fitting::ownsComponents() const {
  return !request_.hasStart() && !request_.stepped && store_.settings.profile.survey.labelCount == 0;
}

Value Fitting::describe(Outcome outcome) const {
  Entry& entry = outcome.winner;
  std::vector<Trial>& trials = outcome.trials;
  const Settings& settings = store_.settings;
  const Survey& survey = settings.profile.survey;
  if (!std::isfinite(entry.scores.logLikelihood)) {
    fail("collapsed",
         {"The likelihood of these parameters is too small to compute. Start nearer to the data."});
  }
  if (ownsComponents()) sortComponents(entry, settings.profile);

  // Scores on a subsample are scaled up to all the rows.
  const bool partial = entry.scores.rowCount < 0.999 * survey.rowCount;
  const double growth = partial ? prepared_.rowCount / entry.scores.rowCount : prepared_.weightUnit;
  const auto restate = [&](Scores& scores) {
    scores = {growth * scores.logLikelihood + prepared_.logJacobian, growth * scores.ambiguity,
              scores.parameterCount, prepared_.rowCount};
  };
  for (Trial& trial : trials) {
    if (trial.candidate == entry.candidate) trial.scores = entry.scores;
    restate(trial.scores);
  }
  restate(entry.scores);
  for (double& objective : entry.state.trace) objective = growth * objective + prepared_.logJacobian;
  Value saved =
      save({{entry.parameters(), prepared_.transforms}, request_.columns},
           {entry.candidate.structure, entry.scores, entry.state.trace, entry.state.iterations,
            partial ? StopReason::unfinished : entry.state.stopReason, std::move(trials),
            wholeLibrary ? warningsFor(outcome, request_, settings, prepared_) : Value::list(), options_});
  if (wholeLibrary && !request_.stepped) saved.setNumber("passes", crew_.passesMade());
  return saved;
}

}  // namespace mixwell
