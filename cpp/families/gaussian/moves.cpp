// What starts and moves need of Gaussians: distances between rows, and ways to merge and cut components.

#include <cmath>

#include "families/gaussian/factor.hpp"
#include "families/gaussian/floor.hpp"

namespace mixwell {
namespace {

/// One standard deviation of component `j`, for the cut at right angles to `normal`.
Vector axisAcross(const Moments& moments, int j, const Vector& normal) {
  const Vector axis = product(moments.scatter(j), normal);
  const double squared = moments.counts[j] * axis.dot(normal);
  return axis * (squared > 0 ? 1 / std::sqrt(squared) : 0);
}

/// One standard deviation of component `j` in the direction in which it is longest, measured in `units`.
Vector longestAxis(const Moments& moments, int j, const Vector& units) {
  const Spectrum own = spectrum(moments.scatter(j).cwiseQuotient(units.lazyProduct(units.transpose())));
  return axisAcross(moments, j, own.vectors.rightCols(1).cwiseQuotient(units));
}

}  // namespace

/// A missing cell counts as its column's median.
SharedStatistics GaussianFactor::summarize(const Records& rows, const std::vector<int>& labels, int k) const {
  Moments moments = Moments::zero(width(), k);
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (labels[i] < 0) continue;
    const auto cells = rows.row(i).head(width());
    moments.addRow(labels[i], cells.array().isNaN().select(profile().frame.centre, cells), rows.weight(i));
  }
  return std::make_shared<GaussianStatistics>(std::move(moments));
}

Matrix GaussianFactor::covarianceOf(Metric metric) const {
  if (metric == Metric::whitened) return withRidge(covariance_);
  return (metric == Metric::overall ? profile().frame.scale : profile().localScale).cwiseAbs2().asDiagonal();
}

Gaussians GaussianFactor::pooledGaussian(const Moments& moments) const {
  Matrix covariance = moments.pooledCovariance().reshaped(width(), width());
  covariance.diagonal() += 1e-6 * covariance.diagonal() + naturalFloor_;
  auto pooled = Gaussians::from(profile().frame.centre, covariance.reshaped());
  return pooled ? std::move(*pooled) : Gaussians::alike(profile().frame.centre, covarianceOf(Metric::local));
}

Matrix GaussianFactor::whitened(const Records& rows, const Gaussians& metric) const {
  Matrix points(rows.size(), width());
  for (int i = 0; i < rows.size(); ++i) {
    for (int c = 0; c < width(); ++c) {
      const double offset = rows.row(i)[c] - metric.means(c, 0);
      points(i, c) = std::isnan(offset) ? 0 : offset * (metric.diagonal ? metric.whitener(0)(c, c) : 1);
    }
  }
  return metric.diagonal ? points : product(points, metric.whitener(0));
}

Matrix GaussianFactor::coordinates(const Records& rows, Metric metric) const {
  return whitened(rows, Gaussians::alike(profile().frame.centre, covarianceOf(metric)));
}

Matrix GaussianFactor::coordinatesWithin(const Records& rows, const FactorStatistics& statistics) const {
  return whitened(rows, pooledGaussian(momentsOf(statistics)));
}

SharedDistributions GaussianFactor::centredOn(const FactorStatistics& statistics, Metric metric) const {
  return std::make_shared<GaussianDistributions>(
      Gaussians::alike(momentsOf(statistics).means, covarianceOf(metric)));
}

Vector GaussianFactor::logWidths(Metric metric) const {
  return 0.5 * (covarianceOf(metric).diagonal().array().log() + logTwoPi);
}

/// Ward's cost in the pooled metric, and what Q loses when two volumes become one.
Matrix GaussianFactor::mergeCosts(const FactorStatistics& statistics) const {
  const Moments& moments = momentsOf(statistics);
  const Gaussians pooled = pooledGaussian(moments);
  const Matrix means =
      product(pooled.whitener(0).transpose(), moments.means.colwise() - moments.means.col(0));
  const Vector counts = moments.counts.cwiseMax(1e-100);
  const Vector scatters = (2 * heterogeneity(statistics)).cwiseMax(1e-6 * counts);
  const auto logVolume = [](double scatter, double count) { return count * std::log(scatter / count); };
  Matrix costs = Matrix::Zero(moments.count(), moments.count());
  for (int b = 0; b < moments.count(); ++b) {
    for (int a = 0; a < b; ++a) {
      const double count = counts[a] + counts[b];
      const double apart = counts[a] * counts[b] / count * (means.col(a) - means.col(b)).squaredNorm();
      const double unequal = logVolume(scatters[a] + scatters[b], count) - logVolume(scatters[a], counts[a]) -
                             logVolume(scatters[b], counts[b]);
      costs(a, b) = (apart + width() * unequal) / 2;
    }
  }
  return costs;
}

/// Half the total scatter in the pooled metric: a component that covers two clusters is both heavy and wide.
Vector GaussianFactor::heterogeneity(const FactorStatistics& statistics) const {
  const Moments& moments = momentsOf(statistics);
  return product(moments.scatters.transpose(), pooledGaussian(moments).precisions) / 2;
}

void GaussianFactor::separate(FactorStatistics& statistics, int a, int b, Cut cut, Random& random) const {
  Moments& moments = momentsOf(statistics);
  if (cut == Cut::core) {
    const double narrowing = coreNarrowing();
    moments.scatters.col(a) *= 2 - narrowing;
    moments.scatters.col(b) *= narrowing;
    return;
  }
  const Vector axis =
      cut == Cut::random
          ? axisAcross(moments, a, product(pooledGaussian(moments).whitener(0), random.normals(width())))
          : longestAxis(moments, a, unitsOf(cut));
  const Vector step = stepOf(cut) * axis;
  for (const int half : {a, b}) {
    addOuterProduct(moments.scatter(half), -moments.counts[half], step);
    moments.means.col(half) += (half == a ? -1 : 1) * step;
    if (cut == Cut::narrow) moments.scatters.col(half) *= narrowCutShare;
  }
}

/// Left free while it is hot, one covariance would swell to take in its neighbours' rows, and their clusters
/// would melt together.
void GaussianFactor::poolSpreads(FactorStatistics& statistics, double share) const {
  Moments& moments = momentsOf(statistics);
  const Vector common = moments.pooledCovariance();
  for (int j = 0; j < moments.count(); ++j)
    moments.scatters.col(j) = (1 - share) * moments.scatters.col(j) + share * moments.counts[j] * common;
}

/// That with the most scatter along its longest axis (Rose 1998).
int GaussianFactor::nextToPart(const FactorStatistics& statistics) const {
  const Moments& moments = momentsOf(statistics);
  const Vector& units = profile().frame.scale;
  std::vector<double> scatters(moments.count());
  for (int j = 0; j < moments.count(); ++j)
    scatters[j] = moments.counts[j] * longestAxis(moments, j, units).cwiseQuotient(units).squaredNorm();
  return ascendingOrder(scatters).back();
}

}  // namespace mixwell
