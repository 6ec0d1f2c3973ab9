#include "api/mixture/stream.hpp"

#include <algorithm>

namespace mixwell {

Stream::Stream(const Entry& head, const Settings& settings)
    : settings_(settings), fit_(head), headRows_(head.scores.rowCount) {}

Task<> Stream::learn(const Rows& batch) {
  MixtureParameters& parameters = fit_.state.point.parameters;
  MixtureStatistics statistics =
      co_await expect(parameters, settings_.passRules(fit_.candidate.structure), batch);
  const double rows = statistics.rowCount();
  if (rows == 0) co_return;
  Scores& scores = fit_.scores;
  scores.rowCount += rows;
  scores.logLikelihood += statistics.logLikelihood;
  scores.ambiguity += statistics.ambiguity;

  // The estimate is never made to rest on fewer rows than it began with.
  const double memory = std::max(headRows_ + rows, scores.rowCount / forgetfulness);
  statistics *= scores.rowCount / rows;
  parameters = MixtureModel(settings_, fit_.candidate)
                   .estimate(statistics, &parameters, {.share = std::min(rows / memory, 0.5)});
  fit_.state.point.statistics.moments =
      Moments::of(parameters.gaussians, scores.rowCount * parameters.weights);
  fit_.state.trace.assign(1, scores.logLikelihood);
  ++fit_.state.iterations;
}

}  // namespace mixwell
