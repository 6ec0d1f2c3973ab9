#include "models/mixture/model.hpp"

#include <algorithm>
#include <cmath>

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

void failForCollapse(const char* where) {
  fail("collapsed", {"A component collapsed", where,
                     ": its covariance is singular, so the likelihood has no maximum. "
                     "Use `regularization: 'auto'`, a `prior`, or a smaller `k`."});
}

MixtureModel::MixtureModel(const Settings& settings, const Candidate& candidate)
    : settings_(settings), candidate_(candidate), constraints_{candidate.structure, settings.floor} {
  if (!settings.prior) return;
  prior_ = settings.prior->components;
  if (settings.prior->scaleFollowsCount) prior_->scale /= power(candidate.k, 2.0 / settings.profile.width());
  if (!settings.variant.is(Algorithm::variational)) return;
  variational_.emplace(*prior_, settings, candidate);
  // The expected precision is the mode under a prior with d + 2 fewer degrees of freedom.
  prior_->degreesOfFreedom -= settings.profile.width() + 2;
}

std::string_view MixtureModel::objectiveName(const Parameters& parameters) const {
  if (variational_) return "evidenceBound";
  if (settings_.variant.is(Algorithm::hard)) return "classificationLogLikelihood";
  if (parameters.stage.temperature > 1) return "temperedLogLikelihood";
  return prior_ ? "logPosterior" : "logLikelihood";
}

Task<MixtureParameters> MixtureModel::maximize(const Statistics& statistics, const Parameters& parameters,
                                               const Pass<MixtureModel>& /*pass*/) const {
  co_await Checkpoint(candidate_.k *
                      (2e4 + 4.0 * parameters.width() * parameters.width() * parameters.width()));
  co_return nextParameters(statistics, parameters);
}

MixtureParameters MixtureModel::estimate(const Statistics& statistics, const Parameters* previous,
                                         Reach reach) const {
  if (reach.share < 1 && statistics.rowCount() == 0) return complete(*previous);
  Moments moments = prior_ ? prior_->addedTo(statistics.moments) : statistics.moments;
  for (const int j : settings_.fixed.means) moments.recentre(j, previous->gaussians.means.col(j));
  for (int j = 0; reach.holdsMeans && j < candidate_.k; ++j)
    moments.recentre(j, previous->gaussians.means.col(j));
  if (statistics.tails.exist()) discount(moments, statistics, previous, reach);
  if (prior_) moments.counts.array() += prior_->extraCount();
  Vector counts = weightCounts(statistics);
  if (reach.share < 1) blend(moments, counts, *previous, reach.share);
  auto gaussians = fitFree(std::move(moments), previous, estimateGaussians);
  if (!gaussians) failForCollapse();
  Parameters next = withWeights(std::move(counts), std::move(*gaussians), previous);
  if (previous != nullptr) next.degreesOfFreedom = nextDegrees(statistics, *previous, reach);
  return complete(std::move(next));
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
  // The posterior's mode has one row fewer than its mean.
  const double priorRows = prior_ ? settings_.prior->concentration - (variational_ ? 0 : 1) : 0;
  for (int j = 0; j < candidate_.k; ++j) counts[j] = statistics.count(j) + priorRows;
  if (candidate_.noise) counts[candidate_.k] = statistics.noiseCount + (variational_ ? priorRows : 0);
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
  if (variational_) return total + variational_->evidenceTerms(parameters);
  for (const double weight : parameters.weights)
    total += (settings_.prior->concentration - 1) * std::log(weight);
  return total;
}

double MixtureModel::objective(const Statistics& statistics, const Parameters& parameters) const {
  // With each row given to its likeliest component, what is lost is the ambiguity.
  const double lost = settings_.variant.is(Algorithm::hard) ? statistics.ambiguity : 0;
  return statistics.logLikelihood - lost + logPrior(parameters);
}

double MixtureModel::expectedObjective(const Statistics& statistics, const Parameters& parameters) const {
  const Moments& moments = statistics.moments;
  double total = logPrior(parameters) + (statistics.tails.exist()
                                             ? statistics.tails.expectedLogDensity(
                                                   moments, parameters.gaussians, parameters.degreesOfFreedom)
                                             : moments.expectedLogDensity(parameters.gaussians));
  for (int j = 0; j < candidate_.k; ++j) total += statistics.count(j) * parameters.logWeight(j);
  if (candidate_.noise)
    total += statistics.noiseCount * (parameters.logWeight(candidate_.k) - parameters.box.logWidths.sum());
  return total;
}

std::optional<MixtureParameters> MixtureModel::escape(const Statistics& statistics,
                                                      const Parameters& parameters) const {
  const auto moved =
      variational_ ? mergeNearest(statistics, parameters) : part(statistics, parameters, false);
  if (!moved) return std::nullopt;
  return estimate(*moved, &parameters);
}

}  // namespace mixwell
