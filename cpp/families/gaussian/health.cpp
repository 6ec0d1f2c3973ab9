// The collapse rule, and the other ways in which Gaussians can earn a likelihood that they do not deserve.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "families/gaussian/factor.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// The facts about a fit that the rule looks at.
class Examination {
 public:
  Examination(const FitView& fit, const Profile& profile)
      : gaussians_(gaussiansOf(fit.distributions)),
        weights_(fit.weights),
        repeats_(profile.repeats.rows),
        unit_(profile.observationWeightIn(fit.rowCount())),
        counts_(momentsOf(fit.statistics).counts / unit_),
        noiseCount_(fit.noiseCount / unit_),
        pooled_(gaussians_.pooledCovariance(fit.weights)),
        width_(gaussians_.width()) {}

  [[nodiscard]] double count(int j) const { return counts_[j]; }

  /// Far thinner in some direction than components are on average, without the rows to prove it.
  [[nodiscard]] bool isThin(int j) const {
    const bool floored = gaussians_.floored[j] != 0;
    if (!floored && counts_[j] >= 10 * (width_ + 1)) return false;
    const double limit = floored ? 20 : 1000;
    // The trace is cheap, and bounds the greatest eigenvalue.
    return gaussians_.precision(j).cwiseProduct(pooled_).sum() > limit &&
           spectrum(congruence(pooled_, gaussians_.whitener(j))).values.maxCoeff() > limit;
  }

  /// Nearly all of it is one repeated row, which lies among others.
  [[nodiscard]] bool isSpike(int j) const {
    for (int i = 0; i < repeats_.size() && gaussians_.count() > 1; ++i) {
      const double share = repeats_.weights[i] / weights_[j];
      if (share > 0.8 && share < 1.25 && gaussians_.distance(j, repeats_.row(i)) < 0.5) return true;
    }
    return false;
  }

  /// A compact group of rows, where the other components would put next to none.
  [[nodiscard, gnu::noinline]] bool isIsolated(int j) const {
    if (counts_[j] < 1.5 || counts_[j] < noiseCount_) return false;
    const auto typical = invertPositive(pooled_);
    if (!typical) return false;
    const ConstSquare typicalPrecision(typical->inverse.data(), width_, width_);
    const double size = typicalPrecision.cwiseProduct(gaussians_.covariance(j)).sum();
    double intruders = 0;
    for (int other = 0; other < gaussians_.count(); ++other) {
      if (other == j) continue;
      // A thin neighbour would put everything far away, so its distance is at most a typical component's.
      const Vector offset = gaussians_.means.col(j) - gaussians_.means.col(other);
      double apart = std::min(quadraticForm(gaussians_.precision(other), offset),
                              quadraticForm(typicalPrecision, offset));
      // Two parts of one small group are far apart only in directions that neither has rows to span.
      if (counts_[other] <= width_ + 1)
        apart = std::min(apart, offset.cwiseAbs2().cwiseQuotient(pooled_.diagonal()).sum());
      const double spread =
          std::min(size, gaussians_.precision(other).cwiseProduct(gaussians_.covariance(j)).sum());
      if (spread > std::max(3.0 * width_, apart / 50)) return false;
      intruders += counts_[other] * chiSquaredTail(apart + spread, width_);
    }
    return intruders < 0.01 * counts_[j];
  }

 private:
  const Gaussians& gaussians_;
  const Vector& weights_;
  const Records& repeats_;
  double unit_;
  /// In independent observations.
  Vector counts_;
  double noiseCount_;
  Matrix pooled_;
  int width_;
};

/// The fewest rows from which a component of this structure can be told from an accident.
double minRows(const Structure& structure, int width) {
  if (structure.spansAlone()) return width + 1 + std::min(width + 1, 6);
  return structure.has(Sharing::variable) ? 4 : 1.5;
}

}  // namespace

std::vector<Health> GaussianFactor::diagnose(const FitView& fit) const {
  const Examination examination(fit, profile());
  const double needed = minRows(Structure::of(fit.form), width());
  std::vector<Health> health(fit.distributions.count(), Health::sound);
  for (int j = 0; j < fit.distributions.count(); ++j) {
    if (examination.isSpike(j)) {
      health[j] = Health::collapsed;
    } else if (examination.count(j) < needed || examination.isThin(j)) {
      health[j] = examination.isIsolated(j) ? Health::isolated : Health::collapsed;
    }
  }
  return health;
}

bool GaussianFactor::isOverfitted(const FitView& fit, bool strict) const {
  const Structure structure = Structure::of(fit.form);
  const double unit = profile().observationWeightIn(fit.rowCount());
  const double rows = fit.rowCount() / unit;
  double inSmallGroups = 0;
  for (const double count : momentsOf(fit.statistics).counts) {
    if (count / unit < minRows(structure, width())) inSmallGroups += count / unit;
  }
  // Small groups are isolated only next to proper clusters, and shared axes need rows of their own.
  const bool fragmented = inSmallGroups > rows / (strict && !structure.diagonal() ? 5 : 2);
  return fragmented || (!structure.diagonal() && rows < fit.distributions.count() + width() + 2);
}

/// Over the points of a grid, a narrow component's density sums to more than 1, so that a comb of such
/// components would outdo the smooth truth.
double GaussianFactor::gainFromRounding(const FitView& fit) const {
  const Gaussians& gaussians = gaussiansOf(fit.distributions);
  double gain = 0;
  for (int c = 0; c < floor_.size(); ++c) {
    const double squaredStep = profile().step[c] * profile().step[c];
    // A floor of the user's own may be lower, and then spikes are meant.
    if (squaredStep == 0 || floor_[c] < 0.15 * squaredStep) continue;
    for (int j = 0; j < gaussians.count(); ++j) {
      // By Poisson summation, the sum is at most about 1 + 2 exp(−2π² σ² / step²). Two thirds of the
      // exponent leaves a margin for scales that are also cut off at their ends.
      const double exponent =
          4.0 / 3 * std::numbers::pi * std::numbers::pi / (gaussians.precision(j)(c, c) * squaredStep);
      if (exponent < 30) gain += momentsOf(fit.statistics).counts[j] * std::log1p(2 * std::exp(-exponent));
    }
  }
  return gain;
}

/// The copies of rows that recur far more than their neighbours count for nothing in a choice. Otherwise
/// components would be cut up until one was narrow enough for each such row.
double GaussianFactor::gainFromRepeats(const FitView& fit) const {
  const auto& [repeats, surplus] = profile().repeats;
  const auto& own = as<GaussianDistributions>(fit.distributions);
  double gain = 0;
  for (const int i : surplus) {
    double logDensity = fit.noise > 0 ? std::log(fit.noise) - noiseBox().logWidths.sum() : -infinity;
    for (int j = 0; j < own.count(); ++j) {
      logDensity = logSum(logDensity, std::log(fit.weights[j]) + own.gaussians.logPeak(j) +
                                          own.falloff(j, own.gaussians.distance(j, repeats.row(i))));
    }
    gain +=
        (repeats.weights[i] * fit.rowCount() - profile().observationWeightIn(fit.rowCount())) * logDensity;
  }
  return gain;
}

/// Whether some component's variance in a piled column, given the other columns, is at or near the floor.
bool GaussianFactor::restsOnPile(const Distributions& distributions, Form form) const {
  return std::ranges::any_of(profile().piles, [&](const Pile& pile) {
    const Index diagonal = Index{pile.column} * (width() + 1);
    return gaussiansOf(distributions).precisions.row(diagonal).maxCoeff() * floorOf(form)[pile.column] > 0.9;
  });
}

}  // namespace mixwell
