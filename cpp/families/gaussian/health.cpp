// The collapse rule of Gaussians with whole covariances.

#include <algorithm>
#include <cmath>

#include "families/gaussian/factor.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// The facts about a fit that the rule looks at.
class Examination {
 public:
  Examination(const FitView& fit, const Profile& profile)
      : gaussians_(gaussiansOf(fit.distributions)),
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
    const double limit = thinness(floored);
    // The trace is cheap, and bounds the greatest eigenvalue.
    return gaussians_.precision(j).cwiseProduct(pooled_).sum() > limit &&
           spectrum(congruence(pooled_, gaussians_.whitener(j))).values.maxCoeff() > limit;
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
  double unit_;
  /// In independent observations.
  Vector counts_;
  double noiseCount_;
  Matrix pooled_;
  int width_;
};

}  // namespace

std::vector<Health> GaussianFactor::diagnose(const FitView& fit) const {
  const Examination examination(fit, profile());
  const double needed = Structure::of(fit.form).minRows(width());
  std::vector<Health> health(fit.distributions.count(), Health::sound);
  for (int j = 0; j < fit.distributions.count(); ++j) {
    if (isSpike(fit, j, [&](const Vector& row) { return gaussiansOf(fit.distributions).distance(j, row); })) {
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
    if (count / unit < structure.minRows(width())) inSmallGroups += count / unit;
  }
  // Small groups are isolated only next to proper clusters, and shared axes need rows of their own.
  const bool fragmented = inSmallGroups > rows / (strict && !structure.diagonal() ? 5 : 2);
  return fragmented || (!structure.diagonal() && rows < fit.distributions.count() + width() + 2);
}

}  // namespace mixwell
