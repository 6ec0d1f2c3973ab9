#include "search/entry.hpp"

#include <algorithm>

#include "search/noise.hpp"
#include "search/tuning.hpp"

namespace mixwell {
namespace {

/// Noise that holds no outliers is never chosen, even over a collapse of every component.
constexpr int falseNoise = 1 << 16;

/// What a subsample forgives of the penalty on the components' shapes. With many columns that is most of the
/// penalty, and it weighs so much more on few rows that the search would dwell on too simple a form.
double reliefOnSubsample(const Entry& entry, const Settings& settings, Criterion criterion) {
  const Scores& scores = entry.evidence;
  const double growth = settings.profile.observations() / scores.rowCount;
  const auto penaltyAt = [&](double rowCount) { return Scores{0, 0, 1, rowCount}.penalty(criterion); };
  const double fair = std::max(tuning::minPenalty, 1 + (penaltyAt(growth * scores.rowCount) - 1) / growth);
  return settings.factor->shapeParameterCount(entry.candidate.form, entry.candidate.k) *
         std::max(0.0, penaltyAt(scores.rowCount) - fair);
}

/// BIC's penalty holds in the limit of many rows. In a very small table a spare component gains more than
/// that by chance, so each parameter costs more.
double surchargeForFewRows(const Entry& entry, const Settings& settings, Criterion criterion) {
  const double lack = std::max(0.0, 1 - settings.profile.observations() / tuning::ampleRows);
  return criterion == Criterion::aic ? 0 : entry.scores.parameterCount * tuning::fewRowsPenalty * lack;
}

/// 0 for a proper fit, and more the worse it is.
int countFlaws(const Entry& entry, const Factor& factor, const RunRules& rules) {
  const FitView fit = entry.view();
  return 2 * static_cast<int>(std::ranges::count(factor.diagnose(fit), Health::collapsed)) +
         (factor.isOverfitted(fit, rules.choosesForm) ? 1 : 0);
}

}  // namespace

Entry Entry::from(const Candidate& candidate, ComponentStatistics statistics) {
  Entry entry{candidate, Status::statistics};
  entry.state.point.statistics = std::move(statistics);
  return entry;
}

Entry Entry::from(const Candidate& candidate, ComponentParameters parameters) {
  Entry entry{candidate, Status::parameters};
  entry.state.point.parameters = std::move(parameters);
  return entry;
}

void Entry::keepComponents(const std::vector<int>& which) {
  state.point.parameters = parameters().select(which);
  state.point.statistics = statistics().select(which);
  candidate.k = static_cast<int>(which.size());
}

Task<ComponentParameters> startOf(const Entry& entry, const RunInputs& inputs) {
  const ComponentModel model(inputs.settings, entry.candidate);
  if (entry.status == Entry::Status::parameters) co_return entry.parameters();
  if (entry.status != Entry::Status::seed) co_return model.estimate(entry.statistics());
  co_return model.estimate(co_await inputs.seeder->partition(entry.candidate, entry.recipe, entry.seed));
}

Task<Entry> advance(Entry entry, const RunInputs& inputs, const RunRules& rules, int passes) {
  try {
    Run<ComponentModel> run({inputs.settings, entry.candidate}, inputs.pass, rules.run, inputs.variant);
    if (entry.status == Entry::Status::running) {
      run.resume(std::move(entry.state));
    } else {
      co_await run.begin(co_await startOf(entry, inputs));
      --passes;
    }
    co_await run.advance(passes);
    entry.state = run.release();
    entry.status = Entry::Status::running;
    judge(entry, inputs, rules);
  } catch (const Error&) {
    entry.markFailed();
  }
  co_return entry;
}

bool comesTooLate(const Entry& entry, const std::vector<Entry>& rivals, const RunRules& rules) {
  return rules.run.deadline.hasPassed() && entry.status != Entry::Status::running &&
         std::ranges::find(rivals, Entry::Status::running, &Entry::status) != rivals.end();
}

Scores scoresOf(const Entry& entry, const Settings& settings, const Variant& variant) {
  // The run's own objective has had falls that are only rounding taken out of it.
  const auto& [parameters, statistics, objective] = entry.state.point;
  const double rest =
      variant.objective({settings, entry.candidate}, statistics, parameters) - statistics.logLikelihood;
  return {objective - rest, statistics.ambiguity, settings.parameterCount(entry.candidate),
          statistics.rowCount()};
}

void judge(Entry& entry, const RunInputs& inputs, const RunRules& rules) {
  const Settings& settings = inputs.settings;
  const Factor& factor = *settings.factor;
  const double objective = entry.state.point.objective;
  entry.scores = scoresOf(entry, settings, inputs.variant);
  entry.artefact = factor.gainFromRounding(entry.view()) +
                   (rules.rankByObjective ? 0 : factor.gainFromRepeats(entry.view()));
  const double weight = settings.profile.observationWeightIn(entry.scores.rowCount);
  entry.evidence = entry.scores.per(weight);
  entry.evidence.logLikelihood -= entry.artefact / weight;

  Standing& standing = entry.standing;
  standing = {0, -2 * objective / weight, paceOf(entry.state.trace) / weight,
              entry.state.hasEnded(rules.run)};
  if (!inputs.variant.emptiesComponents()) {
    standing.flaws = countFlaws(entry, factor, rules);
    standing.score = entry.evidence.value(rules.criterion) +
                     (rules.rankByObjective ? -2 * (objective - entry.scores.logLikelihood) / weight
                                            : surchargeForFewRows(entry, settings, rules.criterion) -
                                                  reliefOnSubsample(entry, settings, rules.criterion));
  }
  if (entry.candidate.noise && !rules.noiseRequired && !holdsOutliers(entry.parameters(), entry.statistics()))
    standing.flaws += falseNoise;
  if (!std::isfinite(standing.score)) standing = {.finished = true};
}

}  // namespace mixwell
