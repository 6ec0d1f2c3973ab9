#include "models/mixture/variants.hpp"

#include <algorithm>

#include "components/edits.hpp"

namespace mixwell {
namespace {

/// 1 / temperature rises evenly from here to 1. Any hotter, and distinct clusters melt into one,
/// which loses what was good in the start.
constexpr double firstInverseTemperature = 0.5;
constexpr int coolingSteps = 80;

PassMode coolingMode(int stepsLeft) {
  return {stepsLeft, 1 / (1 - (1 - firstInverseTemperature) * stepsLeft / coolingSteps)};
}

/// A batch has enough values that reading them outweighs the M-step.
int batchesFor(const ComponentModel& model) {
  const int rows = model.settings().profile.survey.rows;
  return std::min(std::clamp(rows / std::max(4096, 32'768 / model.settings().schema.width()), 8, 256),
                  1 + rows / 32);
}

/// Online EM reads every row at least once, and takes at least 48 steps.
int onlineSteps(int batches) { return std::max(48, batches); }

}  // namespace

Task<ComponentParameters> SequencedVariant::maximize(const ComponentModel& model,
                                                     const Point<ComponentModel>& from,
                                                     const Pass<ComponentModel>& /*pass*/) const {
  co_await model.checkpoint();
  co_return step(model, from.statistics, from.parameters);
}

ComponentParameters GeneralizedEm::step(const ComponentModel& model, const Statistics& statistics,
                                        const Parameters& current) const {
  const bool spreadsAreDue = current.mode.stepsLeft > 0;
  Parameters next = model.step(statistics, current,
                               {spreadsAreDue ? StepRules::Part::spreads : StepRules::Part::locations});
  if (spreadsAreDue) {
    next.weights = current.weights;
    next.noise = current.noise;
  }
  next.mode.stepsLeft = spreadsAreDue ? 0 : 1;
  return next;
}

void AnnealedEm::begin(const ComponentModel& /*model*/, Parameters& start) const {
  start.mode = coolingMode(coolingSteps);
}

ComponentParameters AnnealedEm::step(const ComponentModel& model, const Statistics& statistics,
                                     const Parameters& current) const {
  const int stepsLeft = current.mode.stepsLeft;
  if (stepsLeft == 0) return model.step(statistics, current);
  const Settings& settings = model.settings();
  const std::optional<Statistics> parted = settings.profile.survey.labelCount == 0
                                               ? partCoincident(statistics, current, settings, true)
                                               : std::nullopt;
  Statistics pooled = parted.value_or(statistics);
  settings.factor->poolSpreads(pooled.components.edit(), (stepsLeft - 1.0) / coolingSteps);
  Parameters next = parted ? model.estimate(pooled, &current) : model.step(pooled, current);
  next.mode = coolingMode(stepsLeft - 1);
  return next;
}

/// A step is this many times the batch's share of the rows seen. At 1, all the rows would count alike, and a
/// poor start would hardly be forgotten. At c, the row at place i counts as i^(c − 1).
double OnlineEm::stepSize(double batchesSeen) {
  constexpr double forgetting = 6;
  return forgetting / (batchesSeen + forgetting + 1);
}

void OnlineEm::begin(const ComponentModel& model, Parameters& start) const {
  start.mode = {.stepsLeft = onlineSteps(batchesFor(model)), .batches = batchesFor(model)};
}

double OnlineEm::passesFor(const ComponentModel& model, const Parameters& parameters, int steps) const {
  const int batches = batchesFor(model);
  return steps - (onlineSteps(batches) - parameters.mode.stepsLeft) * (1 - 1.0 / batches);
}

ComponentParameters OnlineEm::step(const ComponentModel& model, const Statistics& statistics,
                                   const Parameters& current) const {
  const int stepsLeft = current.mode.stepsLeft;
  if (stepsLeft == 0) return model.step(statistics, current);
  Parameters next =
      model.step(statistics, current, {.stepSize = stepSize(onlineSteps(current.mode.batches) - stepsLeft)});
  next.mode = {.stepsLeft = stepsLeft - 1, .batches = stepsLeft > 1 ? current.mode.batches : 1};
  return next;
}

}  // namespace mixwell
