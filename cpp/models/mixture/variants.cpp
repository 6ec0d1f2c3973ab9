// What each variant changes in the M-step, and how it sets the stage for the next E-step.

#include <algorithm>
#include <cmath>

#include "models/mixture/edits.hpp"
#include "models/mixture/model.hpp"

namespace mixwell {
namespace {

/// 1 / temperature rises evenly from here to 1. Any hotter, and distinct clusters melt into one,
/// which loses what was good in the start.
constexpr double firstCoolness = 0.5;
constexpr int coolingSteps = 80;

/// Online EM reads every row at least once, and takes at least this many steps.
constexpr int leastOnlineSteps = 48;

/// A batch has enough values that reading them outweighs the M-step.
int batchesFor(const Profile& profile) {
  const int rows = profile.survey.rows;
  return std::min(std::clamp(rows / std::max(4096, 32'768 / profile.width()), 8, 256), 1 + rows / 32);
}

int onlineSteps(int batches) { return std::max(leastOnlineSteps, batches); }

/// Moves each covariance that `share` of the way to one that all have in common. Left free while it is hot,
/// one would swell to take in its neighbours' rows, and their clusters would melt together.
void pool(Moments& moments, double share) {
  const Vector common = moments.pooledCovariance();
  for (int j = 0; j < moments.count(); ++j)
    moments.scatters.col(j) = (1 - share) * moments.scatters.col(j) + share * moments.counts[j] * common;
}

}  // namespace

MixtureParameters MixtureModel::complete(Parameters parameters) const {
  const Variant& variant = settings_.variant;
  if (variant.degreesOfFreedom == 0) {
    parameters.degreesOfFreedom.resize(0);
  } else if (variant.holdsDegrees || parameters.degreesOfFreedom.size() == 0) {
    parameters.degreesOfFreedom.setConstant(candidate_.k, variant.degreesOfFreedom);
  }
  parameters.stage = {};
  if (variational_) parameters.stage.doubts = variational_->doubts(parameters);
  return parameters;
}

MixtureParameters MixtureModel::enter(Parameters start) const {
  const Variant& variant = settings_.variant;
  start = complete(std::move(start));
  if (variant.is(Algorithm::annealed)) schedule(start.stage, coolingSteps);
  if (variant.is(Algorithm::online)) schedule(start.stage, onlineSteps(batchesFor(settings_.profile)));
  return start;
}

void MixtureModel::schedule(Stage& stage, int stepsLeft) const {
  stage.stepsLeft = stepsLeft;
  if (stepsLeft == 0) return;
  if (settings_.variant.is(Algorithm::annealed))
    stage.temperature = 1 / (1 - (1 - firstCoolness) * stepsLeft / coolingSteps);
  if (settings_.variant.is(Algorithm::online)) stage.batches = batchesFor(settings_.profile);
}

double MixtureModel::passesMade(const Parameters& parameters, int steps) const {
  if (!settings_.variant.is(Algorithm::online)) return steps;
  const int batches = batchesFor(settings_.profile);
  return steps - (onlineSteps(batches) - parameters.stage.stepsLeft) * (1 - 1.0 / batches);
}

MixtureParameters MixtureModel::nextParameters(const Statistics& statistics,
                                               const Parameters& current) const {
  const Variant& variant = settings_.variant;
  const int stepsLeft = current.stage.stepsLeft;
  if (variant.is(Algorithm::generalized)) return conditionalStep(statistics, current);

  std::optional<Statistics> heated;
  Reach reach;
  if (stepsLeft > 0 && variant.is(Algorithm::annealed)) {
    if (settings_.profile.survey.labelCount == 0) heated = part(statistics, current, true);
    if (!heated) heated = statistics;
    pool(heated->moments, (stepsLeft - 1.0) / coolingSteps);
  }
  if (stepsLeft > 0 && variant.is(Algorithm::online)) {
    const int seen = onlineSteps(current.stage.batches) - stepsLeft;
    reach.share = forgetfulness / (seen + forgetfulness + 1);
  }
  Parameters next = estimate(heated ? *heated : statistics, &current, reach);
  schedule(next.stage, std::max(0, stepsLeft - 1));
  return next;
}

/// Multicycle ECM (Meng and Rubin 1993): the weights and means given the covariances, and after another
/// E-step, the covariances given the means.
MixtureParameters MixtureModel::conditionalStep(const Statistics& statistics,
                                                const Parameters& current) const {
  const bool covariancesAreDue = current.stage.stepsLeft > 0;
  Parameters best = estimate(statistics, &current, {.holdsMeans = covariancesAreDue});
  if (covariancesAreDue) {
    best.weights = current.weights;
    best.noise = current.noise;
  } else {
    const Matrix means = best.gaussians.means;
    best.gaussians = current.gaussians;
    best.gaussians.means = means;
    best.stage.stepsLeft = 1;
  }
  return best;
}

/// Online EM (Cappé and Moulines 2009): s ← (1 − γ) s + γ × the batch's. The parameters stand for s,
/// since they are its M-step, so there is nothing else to keep.
void MixtureModel::blend(Moments& moments, Vector& counts, const Parameters& previous, double share) const {
  const double kept = (1 - share) * counts.sum();
  const Vector earlier = kept * previous.weights;
  moments *= share;
  moments += Moments::of(previous.gaussians, earlier);
  counts *= share;
  for (int j = 0; j < candidate_.k; ++j) counts[j] += earlier[j];
  if (candidate_.noise) counts[candidate_.k] += kept * previous.noise;
}

/// EM divides a Student-t's scatter by Σ r, where the moments hold Σ r u. PX-EM (Liu, Rubin and Wu 1998) also
/// fits the mean of u, which the model fixes at 1, and moves it into the scale matrix. That needs a volume
/// that is free to take it.
void MixtureModel::discount(Moments& moments, const Statistics& statistics, const Parameters* previous,
                            Reach reach) const {
  const Matrix& sums = statistics.tails.sums;
  const Vector& weighted = statistics.moments.counts;
  const bool expands = settings_.variant.expands && !reach.cautious && !prior_ &&
                       settings_.fixed.covariances.empty() && previous != nullptr &&
                       std::ranges::count(previous->gaussians.held, 1) == 0;
  double drawn = 0;
  double expected = 0;
  for (int j = 0; expands && j < candidate_.k; ++j) {
    drawn += previous->degreesOfFreedom[j] * weighted[j];
    expected += sums(Tails::degrees, j);
  }
  for (int j = 0; j < candidate_.k; ++j) {
    const double rows = sums(Tails::count, j);
    moments.counts[j] = moments.counts[j] - weighted[j] + rows;
    if (!expands || !(weighted[j] > 0)) continue;
    moments.scatters.col(j) *=
        candidate_.structure.volume == Sharing::variable ? rows / weighted[j] : expected / drawn;
  }
}

Vector MixtureModel::nextDegrees(const Statistics& statistics, const Parameters& previous,
                                 Reach reach) const {
  Vector degrees = previous.degreesOfFreedom;
  for (int j = 0; statistics.tails.exist() && settings_.variant.estimatesDegrees() && j < degrees.size();
       ++j) {
    const double step =
        reach.cautious ? statistics.tails.safeStep(j) : reach.share * statistics.tails.newtonStep(j);
    degrees[j] = clampDegrees(degrees[j] * std::exp(step), degrees[j]);
  }
  return degrees;
}

std::optional<MixtureParameters> MixtureModel::retreat(const Point<MixtureModel>& from) const {
  if (!from.parameters.hasTails() || mayFall(from.parameters)) return std::nullopt;
  return estimate(from.statistics, &from.parameters, {.cautious = true});
}

std::optional<MixtureStatistics> MixtureModel::part(const Statistics& statistics,
                                                    const Parameters& parameters, bool anywhere) const {
  if (!settings_.fixed.means.empty()) return std::nullopt;
  const Gaussians& gaussians = parameters.gaussians;
  // While it is hot, two that have come this close would soon coincide.
  const double near = anywhere ? 0.15 : 0.05;
  const Vector& units = settings_.profile.frame.scale;
  for (int a = 0; a < candidate_.k; ++a) {
    for (int b = 0; b < a; ++b) {
      if (std::abs(gaussians.logDeterminants[a] - gaussians.logDeterminants[b]) > 2 * near ||
          gaussians.distance(a, gaussians.means.col(b)) > near) {
        continue;
      }
      Statistics parted{statistics.moments, statistics.noiseCount};
      merge(parted.moments, b, a);
      const int cut = anywhere ? widest(parted.moments, units) : b;
      const Vector axis = longestAxis(parted.moments, cut, units);
      if (axis.isZero(0)) continue;
      split(parted.moments, cut, a, axis);
      // Narrow halves take hold of whatever clusters are there, before the heat can join them again.
      for (const int half : {cut, a}) parted.moments.scatters.col(half) *= anywhere ? 0.2 : 1;
      return parted;
    }
  }
  return std::nullopt;
}

std::optional<MixtureStatistics> MixtureModel::mergeNearest(const Statistics& statistics,
                                                            const Parameters& parameters) const {
  if (!settings_.variant.merges || settings_.profile.survey.labelCount > 0) return std::nullopt;
  const Gaussians& gaussians = parameters.gaussians;
  double least = infinity;
  std::pair<int, int> nearest;
  for (int a = 0; a < candidate_.k; ++a) {
    for (int b = 0; b < candidate_.k; ++b) {
      const double rows = statistics.count(b);
      if (a == b || rows > statistics.count(a) || isEmpty(rows, settings_)) continue;
      // Ward's cost, in the larger one's metric.
      const double cost = rows * gaussians.distance(a, gaussians.means.col(b));
      if (cost < least) nearest = {a, b};
      least = std::min(least, cost);
    }
  }
  if (std::isinf(least)) return std::nullopt;
  Statistics merged{statistics.moments, statistics.noiseCount};
  merge(merged.moments, nearest.first, nearest.second);
  return merged;
}

}  // namespace mixwell
