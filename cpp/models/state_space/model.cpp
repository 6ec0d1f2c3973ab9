#include "models/state_space/model.hpp"

#include <cmath>

namespace mixwell {

Task<StateSpaceStatistics> StateSpaceModel::expect(const Parameters& parameters, const Records& series) {
  Track track = co_await filter(parameters, series);
  Statistics statistics = co_await smooth(parameters, series, track);
  // An explosive state can overflow in a gap that no row follows, which the likelihood alone would not show.
  if (!std::isfinite(statistics.process.inputs.sum())) statistics.logLikelihood = -infinity;
  co_return statistics;
}

Task<StateSpaceParameters> StateSpaceModel::maximize(const Statistics& statistics, Parameters parameters,
                                                     const Pass<StateSpaceModel>& /*pass*/) const {
  co_await Checkpoint(1e5 + 20 * std::pow(parameters.states() + parameters.width(), 3));
  parameters.process = process.estimate(statistics.process, parameters.process);
  parameters.sensor = sensor.estimate(statistics.sensor, parameters.sensor);
  co_return parameters;
}

double StateSpaceModel::expectedObjective(const Statistics& statistics, const Parameters& parameters) {
  return statistics.process.expectedLogDensity(parameters.process) +
         statistics.sensor.expectedLogDensity(parameters.sensor);
}

double StateSpaceModel::conditioningError(const Statistics& statistics, const Parameters& parameters) {
  constexpr double rounding = 16 * std::numeric_limits<double>::epsilon();
  const Regression& process = parameters.process;
  // States that nearly follow from one another get large coefficients of opposite signs, so that the terms of
  // A P Aᵀ are far larger than the noise that is added to their sum.
  const Vector terms = product(process.coefficients.cwiseAbs2(), process.covariance().diagonal());
  const double perRow =
      process.noise.logDensityError() + parameters.sensor.noise.logDensityError() +
      rounding * terms.cwiseProduct(process.noisy).dot(process.noise.precision(0).diagonal());
  return statistics.process.count * perRow + rounding * statistics.cancellation;
}

std::optional<StateSpaceParameters> StateSpaceModel::escape(const Statistics& statistics,
                                                            Parameters parameters) const {
  const bool processMoved = process.revive(statistics.process, parameters.process);
  const bool sensorMoved = sensor.revive(statistics.sensor, parameters.sensor);
  if (!processMoved && !sensorMoved) return std::nullopt;
  return parameters;
}

Vector StateSpaceModel::flatten(const Parameters& parameters) const {
  std::vector<double> flat;
  process.flatten(parameters.process, flat);
  sensor.flatten(parameters.sensor, flat);
  return toVector(flat);
}

std::optional<StateSpaceParameters> StateSpaceModel::restore(const Vector& flat, Parameters nearby) const {
  const double* next = flat.data();
  auto newProcess = process.restore(next, nearby.process);
  auto newSensor = sensor.restore(next, nearby.sensor);
  if (!newProcess || !newSensor) return std::nullopt;
  nearby.process = std::move(*newProcess);
  nearby.sensor = std::move(*newSensor);
  return nearby;
}

Vector StateSpaceModel::gradient(const Statistics& statistics, const Parameters& parameters) const {
  std::vector<double> flat;
  process.gradient(statistics.process, parameters.process, flat);
  sensor.gradient(statistics.sensor, parameters.sensor, flat);
  return toVector(flat);
}

}  // namespace mixwell
