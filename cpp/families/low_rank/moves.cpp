// What starts and moves need of components of low rank: distances between rows, and ways to merge and cut.

#include <cmath>

#include "families/low_rank/factor.hpp"

namespace mixwell {
namespace {

/// The rows in units in which `metric` is a unit sphere. A missing cell counts as the metric's mean.
Matrix rowsInMetric(const Records& rows, const LowRank& metric) {
  Matrix points(metric.width(), rows.size());
  for (int i = 0; i < rows.size(); ++i) {
    for (int c = 0; c < metric.width(); ++c) {
      const double offset = rows.row(i)[c] - metric.mean[c];
      points(c, i) = std::isnan(offset) ? 0 : offset;
    }
  }
  return metric.stretched(metric.uniquenesses.cwiseSqrt().cwiseInverse().asDiagonal() * points, -0.5)
      .transpose();
}

/// One standard deviation of (x, z), along which to cut. With factors, the cut is across a combination of
/// them. Without any, nothing is known of how the columns vary together, so it is across the widest column.
Vector cuttingAxis(const LatentMoments& moments, const Vector& units, bool atRandom, Random& random) {
  const int d = moments.width();
  const int q = moments.rank();
  Vector axis = Vector::Zero(d + q);
  if (!(moments.count > 0)) return axis;
  if (const auto factors = invertPositive(moments.cross.bottomRows(q) / moments.count); q > 0 && factors) {
    const Matrix axes = product(moments.cross / moments.count, factors->whitener);
    const Vector normal =
        atRandom
            ? random.normals(q).normalized()
            : Vector(singularSpectrum(units.cwiseInverse().asDiagonal() * axes.topRows(d)).vectors.col(0));
    return product(axes, normal);
  }
  const Vector spreads = (moments.squares / moments.count).cwiseSqrt();
  Index widest = 0;
  spreads.cwiseQuotient(units).maxCoeff(&widest);
  axis[widest] = spreads[widest];
  if (atRandom) axis.head(d) = spreads.cwiseProduct(random.normals(d).normalized());
  return axis;
}

}  // namespace

/// A missing cell counts as its column's median. The rows have no factors yet.
SharedStatistics LowRankFactor::summarize(const Records& rows, const std::vector<int>& labels, int k) const {
  std::vector<LatentMoments> moments(k, LatentMoments::zero(width(), 0));
  LatentMoments row = LatentMoments::zero(width(), 0);
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (labels[i] < 0) continue;
    const auto cells = rows.row(i).head(width());
    row.mean = cells.array().isNaN().select(profile().frame.centre, cells);
    row.count = row.weight = rows.weight(i);
    moments[labels[i]].absorb(row);
  }
  return std::make_shared<LowRankStatistics>(std::move(moments));
}

LowRank LowRankFactor::metricOf(Metric metric) const {
  if (metric == Metric::whitened && whitened_) return *whitened_;
  const Vector& scale = metric == Metric::local ? profile().localScale : profile().frame.scale;
  return LowRank::from(profile().frame.centre, Matrix(width(), 0), scale.cwiseAbs2()).value();
}

LowRank LowRankFactor::roughComponent(const LatentMoments& moments, const Vector& mean) const {
  const Matrix loadings = moments.loadings();
  const Vector variances = moments.squares / moments.count;
  const Vector uniquenesses = (variances - loadings.rowwise().squaredNorm()).cwiseMax(1e-6 * variances);
  auto component = LowRank::from(mean, loadings, uniquenesses + naturalFloor_);
  return component ? std::move(*component) : metricOf(Metric::local);
}

Matrix LowRankFactor::coordinates(const Records& rows, Metric metric) const {
  return rowsInMetric(rows, metricOf(metric));
}

Matrix LowRankFactor::coordinatesWithin(const Records& rows, const FactorStatistics& statistics) const {
  return rowsInMetric(rows,
                      roughComponent(as<LowRankStatistics>(statistics).pooled(), profile().frame.centre));
}

SharedDistributions LowRankFactor::centredOn(const FactorStatistics& statistics, Metric metric) const {
  std::vector<LowRank> components(statistics.count(), metricOf(metric));
  for (int j = 0; j < statistics.count(); ++j)
    components[j].mean = latentMomentsOf(statistics)[j].mean.head(width());
  return std::make_shared<LowRankDistributions>(std::move(components), Vector());
}

Vector LowRankFactor::logWidths(Metric metric) const {
  const LowRank own = metricOf(metric);
  return 0.5 * (own.logUniquenesses.array() + own.posterior.logDeterminant / width() + logTwoPi);
}

/// Ward's cost, with a Kullback-Leibler divergence in place of the distance between the means. Two halves of
/// one cluster may lie far apart along a factor, and two clusters may differ in nothing but their factors.
Matrix LowRankFactor::mergeCosts(const FactorStatistics& statistics) const {
  const int k = statistics.count();
  const Vector counts = statistics.counts().cwiseMax(1e-100);
  const std::shared_ptr<FactorStatistics> shrunk = statistics.select(indicesBelow(k));
  shrunk->shrink(Vector::Constant(k, profile().survey.unit()));
  std::vector<LowRank> components;
  for (const LatentMoments& moments : latentMomentsOf(*shrunk))
    components.push_back(roughComponent(moments, moments.mean.head(width())));
  const LowRankDistributions own(std::move(components), {});
  Matrix costs = Matrix::Zero(k, k);
  for (int b = 0; b < k; ++b) {
    for (int a = 0; a < b; ++a) {
      costs(a, b) = counts[a] * counts[b] / (counts[a] + counts[b]) *
                    std::min(own.divergence(a, own, b), own.divergence(b, own, a));
    }
  }
  return costs;
}

/// Half the total scatter, in units of the columns' pooled variances.
Vector LowRankFactor::heterogeneity(const FactorStatistics& statistics) const {
  const Vector variances = as<LowRankStatistics>(statistics).pooled().squares + naturalFloor_;
  return Vector::NullaryExpr(statistics.count(), [&](Index j) {
    return latentMomentsOf(statistics)[j].squares.cwiseQuotient(variances).sum() / 2;
  });
}

void LowRankFactor::separate(FactorStatistics& statistics, int a, int b, Cut cut, Random& random) const {
  std::vector<LatentMoments>& moments = as<LowRankStatistics>(statistics).moments;
  if (cut == Cut::core) {
    moments[a].scaleScatter(2 - coreNarrowing());
    moments[b].scaleScatter(coreNarrowing());
    return;
  }
  const Vector step = stepOf(cut) * cuttingAxis(moments[a], unitsOf(cut), cut == Cut::random, random);
  for (const int half : {a, b}) {
    moments[half].addOuterProduct(-moments[half].count, step);
    moments[half].mean += (half == a ? -1 : 1) * step;
    if (cut == Cut::narrow) moments[half].scaleScatter(narrowCutShare);
  }
}

void LowRankFactor::poolSpreads(FactorStatistics& statistics, double share) const {
  auto& own = as<LowRankStatistics>(statistics);
  const LatentMoments common = own.pooled();
  for (LatentMoments& moments : own.moments) moments.blendScatter(1 - share, share * moments.count, common);
}

}  // namespace mixwell
