#include "models/mixture/online.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {

Task<> OnlineFit::learn(const Rows& batch) {
  MixtureStatistics statistics = co_await expect(parameters, settings.passRules(candidate.structure), batch);
  const double rows = statistics.rowCount();
  if (rows == 0) co_return;
  scores.rowCount += rows;
  scores.logLikelihood += statistics.logLikelihood;
  scores.ambiguity += statistics.ambiguity;

  const double memory = std::max(firstRows + rows, scores.rowCount / forgetfulness);
  statistics *= scores.rowCount / rows;
  parameters = MixtureModel(settings, candidate)
                   .estimate(statistics, &parameters, {.share = std::min(rows / memory, 0.5)});
}

bool OnlineFit::isBorneOut(const Scores& best, const Scores& own) const {
  // On its own rows, a fit of p parameters outscores the truth by χ²(p) / 2. One that is ahead by less than
  // twice the mean of that is the worse on other rows, as AIC has it.
  const double lead = best.logLikelihood - own.logLikelihood;
  const double chance = (best.parameterCount + 8) * settings.profile.survey.unit();
  // The running score must be right too. A row's log density has a variance of about d / 2.
  const double gap = scores.logLikelihood / scores.rowCount - own.logLikelihood / own.rowCount;
  const double sampled = own.rowCount / settings.profile.survey.unit();
  return lead < chance && std::abs(gap) < 4 * std::sqrt((parameters.width() + 1) / sampled);
}

}  // namespace mixwell
