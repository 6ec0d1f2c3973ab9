// What Gaussian components can say about rows.

#include <algorithm>
#include <cmath>

#include "families/gaussian/completion.hpp"
#include "families/gaussian/distributions.hpp"
#include "numeric/special.hpp"

namespace mixwell {

double originalMean(Transform transform, double mean, double variance) {
  if (transform == Transform::sqrt && variance > 0) {
    // E max(y, 0)².
    const double z = mean / std::sqrt(variance);
    const double above = std::erfc(-z / std::sqrt(2.0)) / 2;
    return std::max(0.0, variance * ((z * z + 1) * above + z * std::exp(-(z * z + logTwoPi) / 2)));
  }
  if (transform == Transform::asinh) return std::sinh(mean) * std::exp(variance / 2);
  return undoTransform(transform, transform == Transform::none ? mean : mean + variance / 2);
}

void pullIn(Records& rows, const Frame& frame) {
  const auto& [centre, scale] = frame;
  const Vector reach = (1e100 * scale).cwiseMin(1e290);
  for (int i = 0; i < rows.size(); ++i) {
    double* row = &rows.values[static_cast<std::size_t>(i) * rows.width];
    for (int c = 0; c < centre.size(); ++c) {
      if (std::abs(row[c] - centre[c]) > reach[c])
        row[c] = centre[c] + std::copysign(reach[c], row[c] - centre[c]);
    }
  }
}

void GaussianDistributions::admit(Records& rows, std::vector<int>& /*impossible*/) const {
  pullIn(rows, frameAround(gaussians, gaussians.logDeterminants));
}

void GaussianDistributions::draw(int j, Random& random, double* row) const {
  Eigen::Map<Vector> cells(row, gaussians.width());
  for (double& cell : cells) cell = random.normal();
  cells *= drawStretch(j, random);
  gaussians.colour(j, row);
}

SharedDistributions GaussianDistributions::marginal(const std::vector<int>& columns) const {
  const std::vector<int> own = this->columns().within(columns);
  const Index m = std::ssize(own);
  Matrix means(m, count());
  Matrix covariances(m * m, count());
  for (Index a = 0; a < m; ++a) {
    means.row(a) = gaussians.means.row(own[a]);
    for (Index b = 0; b < m; ++b)
      covariances.row(a * m + b) = gaussians.covariances.row(own[a] * gaussians.width() + own[b]);
  }
  return with(Gaussians::from(means, covariances).value());
}

SharedDistributions GaussianDistributions::conditional(const std::vector<int>& /*missing*/,
                                                       const Records& row) const {
  const Rows rows(row);
  const Block& block = rows.blocks()[0];
  const std::vector<int>& own = block.gaps[0].columns;
  Completion completion(gaussians);
  completion.prepare(block);
  const auto m = static_cast<int>(own.size());
  Matrix means(m, count());
  Matrix covariances(m * m, count());
  for (int j = 0; j < count(); ++j) {
    for (int a = 0; a < m; ++a) {
      means(a, j) = completion.expected(0, own[a])[j];
      for (int b = 0; b < m; ++b) covariances(a * m + b, j) = completion.covariance(0, a, b)[j];
    }
  }
  return with(Gaussians::from(means, covariances).value());
}

Task<> GaussianDistributions::impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                                     Matrix& cells) const {
  Completion completion(gaussians);
  const double spread = hasExponentialMoments() ? 1 : 0;
  Index first = 0;
  for (const Block& block : rows.blocks()) {
    completion.prepare(block);
    for (std::size_t g = 0; g < block.gaps.size(); ++g) {
      const Gap& gap = block.gaps[g];
      for (int a = 0; a < std::ssize(gap.columns); ++a) {
        const int c = gap.columns[a];
        const double* variances = completion.covariance(g, a, a);
        for (int r = gap.first; r < gap.last; ++r) {
          double& cell = cells(c, first + r) = 0;
          for (int j = 0; j < count(); ++j) {
            if (responsibilities(j, first + r) == 0) continue;
            cell += responsibilities(j, first + r) *
                    originalMean(schema[c].transform, completion.expected(r, c)[j], spread * variances[j]);
          }
        }
      }
    }
    first += block.rows;
    co_await Checkpoint(blockRows * count() * gaussianWork(gaussians.width(), false));
  }
}

void GaussianDistributions::writeVariances(Matrix& variances) const {
  for (int j = 0; j < count(); ++j)
    variances.col(j).head(gaussians.width()) = gaussians.covariance(j).diagonal();
}

SharedDistributions GaussianDistributions::project(const Vector& origin, const Matrix& axes) const {
  Matrix covariances(axes.cols() * axes.cols(), count());
  for (int j = 0; j < count(); ++j) {
    const Matrix covariance = congruence(gaussians.covariance(j), axes);
    square(covariances, j, axes.cols()) = (covariance + covariance.transpose()) / 2;
  }
  auto projected =
      Gaussians::from(product(axes.transpose(), gaussians.means.colwise() - origin), covariances);
  return projected ? with(std::move(*projected)) : nullptr;
}

std::vector<Shell> GaussianDistributions::shells(int count) const {
  return gaussianShells(gaussians.width(), count);
}

/// Each component is cut into thin shells, whose masses are known, and a point in a random direction stands
/// for each. That is exact for one component, and reaches far further into the tails than plain draws do.
Task<> GaussianDistributions::drawStrata(const double* normals, Random& /*random*/, Matrix& points,
                                         Vector& masses) const {
  const int d = gaussians.width();
  const auto total = static_cast<int>(points.cols());
  const std::vector<Shell> all = shells(total);
  for (int s = 0; s < total; ++s) {
    all[s].place(normals + static_cast<Index>(s) * d, s / count(), d, points.col(s).data());
    gaussians.colour(s % count(), points.col(s).data());
    masses[s] *= total * all[s].mass;
    co_await Checkpoint((500.0 + d) * d);
  }
}

}  // namespace mixwell
