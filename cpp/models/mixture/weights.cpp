#include "models/mixture/weights.hpp"

#include <algorithm>
#include <cmath>

#include "components/edits.hpp"

namespace mixwell {
namespace {

/// The noise's weight, where a start does not give one.
constexpr double firstNoise = 0.02;

int termsOf(const ComponentParameters& parameters) {
  return parameters.count() + (parameters.box.exists() ? 1 : 0);
}

double weightOf(const ComponentParameters& parameters, int term) {
  return term < parameters.count() ? parameters.weights[term] : parameters.noise;
}

}  // namespace

ComponentParameters MixtureWeights::read(const Field& parameters, int k) {
  ComponentParameters given{.weights = Vector::Ones(k)};
  if (parameters["noise"].exists()) given.noise = parameters["noise"].number(0, 1);
  if (const Field weights = parameters["weights"]; weights.exists()) {
    given.weights = weights.vector(k, 0, 1e300);
    if (given.weights.sum() == 0 && given.noise < 1) weights.refuse({"a list with a weight above 0"});
  }
  // Weights that sum to 1 already are kept to the bit.
  const double total = given.weights.sum();
  if (std::abs(total + given.noise - 1) > 1e-12) given.weights *= (1 - given.noise) / total;
  given.weights = given.weights.cwiseMax(minWeight);
  return given;
}

/// Noise that is added or removed takes its share from the weights that are free, or gives it to them.
ComponentParameters MixtureWeights::startFrom(const Field& parameters, const Candidate& candidate) const {
  ComponentParameters start = read(parameters, candidate.k);
  if (candidate.noise == (start.noise > 0)) return start;
  Vector free = start.weights;
  for (const int j : fixed_) free[j] = 0;
  const double before = std::exchange(start.noise, candidate.noise ? firstNoise * free.sum() : 0);
  start.weights += free * ((before - start.noise) / std::max(free.sum(), minWeight));
  return start;
}

int MixtureWeights::parameterCount(const Candidate& candidate) const {
  // Noise adds its weight and, as in mclust, the volume of its box.
  return std::max(0, candidate.k - static_cast<int>(fixed_.size()) - 1) + (candidate.noise ? 2 : 0);
}

Vector MixtureWeights::posteriorCounts(const ComponentStatistics& statistics, bool noise) const {
  const int k = statistics.count();
  Vector counts(k + (noise ? 1 : 0));
  counts.head(k) = statistics.counts().array() + prior_.componentRows;
  if (noise) counts[k] = statistics.noiseCount + prior_.noiseRows;
  return counts;
}

ComponentParameters MixtureWeights::inProportion(Vector counts, int k,
                                                 const ComponentParameters* previous) const {
  double free = 1;
  for (const int j : fixed_) {
    free -= previous->weights[j];
    counts[j] = 0;
  }
  counts = (counts * (free / std::max(counts.sum(), minWeight))).cwiseMax(minWeight);
  for (const int j : fixed_) counts[j] = previous->weights[j];
  if (counts.size() == k) return {.weights = std::move(counts)};
  return {.weights = counts.head(k), .noise = counts[k]};
}

ComponentParameters MixtureWeights::estimate(const ComponentStatistics& statistics,
                                             const Candidate& candidate, const ComponentParameters* previous,
                                             double stepSize) const {
  Vector counts = posteriorCounts(statistics, candidate.noise);
  const double earlier = (1 - stepSize) * counts.sum();
  for (int j = 0; stepSize < 1 && j < counts.size(); ++j)
    counts[j] = stepSize * counts[j] + earlier * weightOf(*previous, j);
  return inProportion(std::move(counts), candidate.k, previous);
}

double MixtureWeights::expectedLogProbability(const ComponentStatistics& statistics,
                                              const ComponentParameters& parameters) const {
  const Vector& counts = statistics.counts();
  double total =
      parameters.box.exists() ? statistics.noiseCount * parameters.logWeight(parameters.count()) : 0;
  for (int j = 0; j < parameters.count(); ++j) total += counts[j] * parameters.logWeight(j);
  return total;
}

double MixtureWeights::logPrior(const ComponentParameters& parameters) const {
  double total = 0;
  for (int j = 0; prior_.componentRows != 0 && j < termsOf(parameters); ++j)
    total += (j < parameters.count() ? prior_.componentRows : prior_.noiseRows) *
             std::log(weightOf(parameters, j));
  return total;
}

std::optional<ComponentParameters> MixtureWeights::escape(const ComponentModel& model,
                                                          const ComponentStatistics& statistics,
                                                          const ComponentParameters& parameters) const {
  const auto parted = partCoincident(statistics, parameters, model.settings(), false);
  if (!parted) return std::nullopt;
  return model.estimate(*parted, &parameters);
}

void MixtureWeights::flatten(const ComponentParameters& parameters, double* flat) const {
  for (int j = 0; j < termsOf(parameters); ++j) flat[j] = std::log(weightOf(parameters, j));
}

std::optional<ComponentParameters> MixtureWeights::restore(const double* flat,
                                                           const ComponentParameters& nearby) const {
  const Eigen::Map<const Vector> logWeights(flat, termsOf(nearby));
  const double greatest = logWeights.maxCoeff();
  return inProportion(logWeights.unaryExpr([&](double x) { return std::exp(x - greatest); }), nearby.count(),
                      &nearby);
}

void MixtureWeights::gradient(const ComponentStatistics& statistics, const ComponentParameters& parameters,
                              double* flat) const {
  Vector counts = posteriorCounts(statistics, parameters.box.exists());
  // With covariates, only the sum of the components' weights enters the likelihood.
  if (const int k = parameters.count(); parameters.components->setsWeights)
    counts.head(k) = counts.head(k).sum() / parameters.weights.sum() * parameters.weights;
  const double total = counts.sum();
  for (int j = 0; j < counts.size(); ++j) flat[j] = counts[j] - total * weightOf(parameters, j);
}

}  // namespace mixwell
