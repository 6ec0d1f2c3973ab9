#include "components/model.hpp"

#include <cmath>

namespace mixwell {

ComponentParameters ComponentModel::assemble(Parameters membership, SharedDistributions components) const {
  membership.components = std::move(components);
  if (candidate_.noise) membership.box = settings_.box;
  return membership;
}

ComponentParameters ComponentModel::estimate(const Statistics& statistics, const Parameters* like) const {
  return assemble(settings_.membership->estimate(statistics, candidate_, like, 1),
                  settings_.factor->estimate(*statistics.components, candidate_.form,
                                             like != nullptr ? like->components.get() : nullptr));
}

/// Online EM (Cappé and Moulines 2009) keeps statistics s ← (1 − γ) s + γ × the batch's. The previous
/// parameters stand for s, since they are its M-step, so there is nothing else to keep.
ComponentParameters ComponentModel::step(const Statistics& statistics, const Parameters& previous,
                                         StepRules rules) const {
  if (rules.stepSize < 1) {
    if (statistics.rowCount() == 0)
      return {previous.weights, previous.components, previous.noise, previous.box};
    rules.earlierCounts = (1 - rules.stepSize) * statistics.rowCount() * previous.weights;
  }
  return assemble(
      settings_.membership->estimate(statistics, candidate_, &previous, rules.stepSize),
      settings_.factor->maximize(*statistics.components, *previous.components, candidate_.form, rules));
}

Task<ComponentParameters> ComponentModel::maximize(const Statistics& statistics, const Parameters& parameters,
                                                   const Pass<ComponentModel>& /*pass*/) const {
  co_await checkpoint();
  co_return step(statistics, parameters);
}

std::optional<ComponentParameters> ComponentModel::retreat(const Point<ComponentModel>& from) const {
  if (!settings_.factor->mayOvershoot()) return std::nullopt;
  return step(from.statistics, from.parameters, {.cautious = true});
}

double ComponentModel::logPrior(const Parameters& parameters) const {
  return settings_.membership->logPrior(parameters) + settings_.factor->logPrior(*parameters.components);
}

double ComponentModel::objective(const Statistics& statistics, const Parameters& parameters) const {
  return statistics.logLikelihood + logPrior(parameters);
}

double ComponentModel::expectedObjective(const Statistics& statistics, const Parameters& parameters) const {
  return logPrior(parameters) + settings_.membership->expectedLogProbability(statistics, parameters) +
         parameters.components->expectedLogDensity(*statistics.components) -
         statistics.noiseCount * parameters.box.logWidths.sum();
}

Vector ComponentModel::flatten(const Parameters& parameters) const {
  Vector flat(flatSize());
  settings_.membership->flatten(parameters, flat.data());
  settings_.factor->flatten(*parameters.components, candidate_.form, flat.data() + factorOffset());
  return flat;
}

std::optional<ComponentParameters> ComponentModel::restore(const Vector& flat,
                                                           const Parameters& nearby) const {
  if (!std::isfinite(flat.sum())) return std::nullopt;
  std::optional<Parameters> membership = settings_.membership->restore(flat.data(), nearby);
  if (!membership) return std::nullopt;
  SharedDistributions components = settings_.factor->restore(
      flat.data() + factorOffset(), membership->weights, *nearby.components, candidate_.form);
  if (!components) return std::nullopt;
  return assemble(std::move(*membership), std::move(components));
}

Vector ComponentModel::gradient(const Statistics& statistics, const Parameters& parameters) const {
  Vector flat(flatSize());
  settings_.membership->gradient(statistics, parameters, flat.data());
  settings_.factor->gradient(*statistics.components, *parameters.components, candidate_.form,
                             flat.data() + factorOffset());
  return flat;
}

}  // namespace mixwell
