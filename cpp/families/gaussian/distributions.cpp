#include "families/gaussian/distributions.hpp"

#include <algorithm>
#include <cmath>

#include "families/gaussian/statistics.hpp"
#include "numeric/special.hpp"

namespace mixwell {

Frame frameAround(const Gaussians& gaussians, const Vector& weights) {
  Index heaviest = 0;
  weights.maxCoeff(&heaviest);
  return {gaussians.means.col(heaviest),
          gaussians.covariance(static_cast<int>(heaviest)).diagonal().cwiseSqrt()};
}

SharedDistributions GaussianDistributions::with(Gaussians other) const {
  return std::make_shared<GaussianDistributions>(std::move(other));
}

SharedDistributions GaussianDistributions::select(const std::vector<int>& which) const {
  return with(gaussians.select(which));
}

void GaussianDistributions::pack(Archive& archive) const { archive.write(gaussians); }

void GaussianDistributions::describe(const Schema& /*schema*/, Value& record) const {
  record.set("means", Value::ofColumns(gaussians.means));
  record.set("covariances", Value::ofSquares(gaussians.covariances, gaussians.width()));
}

double GaussianDistributions::workPerRow() const {
  return gaussianWork(gaussians.width(), gaussians.diagonal);
}

/// The growth is the distance from the frame's centre to the farthest mean, in that Gaussian's standard
/// deviations.
double GaussianDistributions::roundingGrowth(const Frame& frame) const {
  double squared = 0;
  for (int j = 0; j < count(); ++j) {
    for (int c = 0; c < gaussians.width(); ++c) {
      const double precision = gaussians.precision(j)(c, c);
      const double variance = gaussians.covariance(j)(c, c);
      const double relative = variance / (frame.scale[c] * frame.scale[c]);
      if (!suitsSinglePrecision(variance * precision, relative)) return infinity;
      const double offset = gaussians.means(c, j) - frame.centre[c];
      squared = std::max(squared, offset * offset * precision);
    }
  }
  return roundingGrowthAt(squared);
}

double GaussianDistributions::expectedLogDensity(const FactorStatistics& statistics) const {
  return momentsOf(statistics).expectedLogDensity(gaussians);
}

double GaussianDistributions::divergence(int i, const Distributions& other, int j) const {
  return gaussians.divergence(i, gaussiansOf(other), j);
}

double GaussianDistributions::probabilityBeyond(int /*j*/, double distance) const {
  return chiSquaredTail(distance, gaussians.width());
}

double GaussianDistributions::tailProbability(int j, const double* row) const {
  const Eigen::Map<const Vector> cells(row, gaussians.width());
  return probabilityBeyond(
      j, gaussians.distance(j, cells.array().isNaN().select(gaussians.means.col(j), cells)));
}

double GaussianDistributions::probabilityBelow(int j, double logRatio, const NoiseBox& box) const {
  const double level = logRatio - box.logWidths.head(gaussians.width()).sum();
  return probabilityBeyond(j, distanceAt(j, level - gaussians.logPeak(j)));
}

}  // namespace mixwell
