#include "models/mixture/online.hpp"

#include <algorithm>
#include <cmath>

#include "models/mixture/variants.hpp"

namespace mixwell {

Task<> OnlineFit::learn(const Rows& batch) {
  ComponentStatistics statistics = co_await expect(parameters, settings->passRules(candidate.form), batch);
  const double rows = statistics.rowCount();
  if (rows == 0) co_return;
  const double stepSize =
      std::min({OnlineEm::stepSize(scores.rowCount / rows), rows / (firstRows + rows), 0.5});
  scores.rowCount += rows;
  scores.logLikelihood += statistics.logLikelihood;
  scores.ambiguity += statistics.ambiguity;
  statistics *= scores.rowCount / rows;
  parameters = ComponentModel(*settings, candidate).step(statistics, parameters, {.stepSize = stepSize});
}

bool OnlineFit::isBorneOut(const Scores& best, const Scores& own) const {
  // On its own rows, a fit of p parameters outscores the truth by χ²(p) / 2. One that is ahead by less than
  // twice the mean of that is the worse on other rows, as AIC has it.
  const double unit = settings->profile.survey.unit();
  const double lead = best.logLikelihood - own.logLikelihood;
  // The running score must be right too. A row's log density has a variance of about d / 2.
  const double gap = scores.logLikelihood / scores.rowCount - own.logLikelihood / own.rowCount;
  return lead < (best.parameterCount + 8) * unit &&
         std::abs(gap) < 4 * std::sqrt((settings->schema.width() + 1) * unit / own.rowCount);
}

}  // namespace mixwell
