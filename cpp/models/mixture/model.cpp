#include "models/mixture/model.hpp"

#include <algorithm>
#include <cmath>

#include "models/mixture/edits.hpp"
#include "numeric/error.hpp"

namespace mixwell {
namespace {

std::vector<int> complement(const std::vector<int>& listed, int count) {
  std::vector<int> others;
  for (int j = 0; j < count; ++j) {
    if (std::ranges::find(listed, j) == listed.end()) others.push_back(j);
  }
  return others;
}

}  // namespace

MixtureModel::MixtureModel(const Settings& settings, const Candidate& candidate)
    : settings_(settings), candidate_(candidate), constraints_{candidate.structure, settings.floor} {
  if (!settings.prior) return;
  prior_ = settings.prior->components;
  if (settings.prior->scaleFollowsCount)
    prior_->scale /= std::pow(candidate.k, 2.0 / settings.profile.width());
}

Task<MixtureParameters> MixtureModel::maximize(const Statistics& statistics, const Parameters& parameters,
                                               const Pass<MixtureModel>& /*pass*/) const {
  co_await Checkpoint(candidate_.k * (2e4 + 4 * std::pow(parameters.width(), 3)));
  co_return estimate(statistics, &parameters);
}

MixtureParameters MixtureModel::estimate(const Statistics& statistics, const Parameters* previous) const {
  Moments moments = prior_ ? prior_->addedTo(statistics.moments) : statistics.moments;
  for (const int j : settings_.fixed.means) moments.recentre(j, previous->gaussians.means.col(j));
  if (prior_) moments.counts.array() += prior_->extraCount();
  auto gaussians = fitFree(std::move(moments), previous, estimateGaussians);
  if (!gaussians) {
    fail("collapsed", {"A component collapsed: its covariance is singular, so the likelihood has no maximum. "
                       "Use `regularization: 'auto'`, a `prior`, or a smaller `k`."});
  }
  return withWeights(weightCounts(statistics), std::move(*gaussians), previous);
}

MixtureParameters MixtureModel::conform(const Parameters& parameters) const {
  const Moments moments = Moments::of(parameters.gaussians, parameters.weights.cwiseMax(1e-30));
  const auto fitted =
      fitFree(moments, &parameters, [](Moments free, const Constraints& constraints, const Gaussians*) {
        return estimateGaussians(std::move(free), constraints, nullptr);
      });
  Parameters result = parameters;
  // Parameters that conform already are returned to the bit.
  const double tolerance = 1e-12 * parameters.width();
  if (fitted &&
      moments.expectedLogDensity(parameters.gaussians) - moments.expectedLogDensity(*fitted) > tolerance) {
    result.gaussians = *fitted;
  }
  return result;
}

std::optional<Gaussians> MixtureModel::fitFree(Moments moments, const Parameters* previous,
                                               Estimator estimator) const {
  if (settings_.fixed.covariances.empty()) {
    return estimator(std::move(moments), constraints_, previous != nullptr ? &previous->gaussians : nullptr);
  }
  Matrix covariances = previous->gaussians.covariances;
  const std::vector<int> free = complement(settings_.fixed.covariances, candidate_.k);
  std::vector<int> held(candidate_.k);
  if (!free.empty()) {
    const Gaussians before = previous->gaussians.select(free);
    const auto fitted = estimator(moments.select(free), constraints_, &before);
    if (!fitted) return std::nullopt;
    for (int i = 0; i < fitted->count(); ++i) {
      covariances.col(free[i]) = fitted->covariances.col(i);
      held[free[i]] = fitted->held[i];
    }
  }
  auto gaussians = Gaussians::from(std::move(moments.means), std::move(covariances));
  if (gaussians) gaussians->held = std::move(held);
  return gaussians;
}

Vector MixtureModel::weightCounts(const Statistics& statistics) const {
  Vector counts(terms());
  counts.head(candidate_.k) =
      statistics.moments.counts.array() + (prior_ ? settings_.prior->concentration - 1 : 0);
  if (candidate_.noise) counts[candidate_.k] = statistics.noiseCount;
  return counts;
}

MixtureParameters MixtureModel::withWeights(Vector counts, Gaussians gaussians,
                                            const Parameters* previous) const {
  double share = 1;
  for (const int j : settings_.fixed.weights) {
    share -= previous->weights[j];
    counts[j] = 0;
  }
  counts = (counts * (share / std::max(counts.sum(), leastWeight))).cwiseMax(leastWeight);
  for (const int j : settings_.fixed.weights) counts[j] = previous->weights[j];
  if (!candidate_.noise) return {std::move(counts), std::move(gaussians)};
  return {counts.head(candidate_.k), std::move(gaussians), counts[candidate_.k], settings_.box};
}

double MixtureModel::logPrior(const Parameters& parameters) const {
  if (!prior_) return 0;
  double total = prior_->logDensity(parameters.gaussians);
  for (const double weight : parameters.weights)
    total += (settings_.prior->concentration - 1) * std::log(weight);
  return total;
}

double MixtureModel::objective(const Statistics& statistics, const Parameters& parameters) const {
  return statistics.logLikelihood + logPrior(parameters);
}

double MixtureModel::expectedObjective(const Statistics& statistics, const Parameters& parameters) const {
  double total = statistics.moments.expectedLogDensity(parameters.gaussians) + logPrior(parameters);
  for (int j = 0; j < candidate_.k; ++j)
    total += statistics.moments.counts[j] * std::log(parameters.weights[j]);
  if (candidate_.noise)
    total += statistics.noiseCount * (std::log(parameters.noise) - parameters.box.logWidths.sum());
  return total;
}

std::optional<MixtureParameters> MixtureModel::escape(const Statistics& statistics,
                                                      const Parameters& parameters) const {
  if (!settings_.fixed.means.empty()) return std::nullopt;
  const Gaussians& gaussians = parameters.gaussians;
  for (int a = 0; a < candidate_.k; ++a) {
    for (int b = 0; b < a; ++b) {
      if (std::abs(gaussians.logDeterminants[a] - gaussians.logDeterminants[b]) > 0.1 ||
          gaussians.distance(a, gaussians.means.col(b)) > 0.05) {
        continue;
      }
      // Two components that coincide are one, which can be cut in two along its length.
      Statistics parted = statistics;
      merge(parted.moments, b, a);
      const Vector axis = longestAxis(parted.moments, b, settings_.profile.frame.scale);
      if (axis.isZero(0)) continue;
      split(parted.moments, b, a, axis);
      return estimate(parted, &parameters);
    }
  }
  return std::nullopt;
}

}  // namespace mixwell
