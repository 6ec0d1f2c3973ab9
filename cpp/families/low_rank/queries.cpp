// What components of low rank can say about rows.

#include <cmath>

#include "families/low_rank/distributions.hpp"
#include "families/student/distributions.hpp"
#include "families/student/radius.hpp"

namespace mixwell {

void LowRankDistributions::admit(Records& rows, std::vector<int>& /*impossible*/) const {
  pullIn(rows, {components[0].mean, components[0].variances().cwiseSqrt()});
}

void LowRankDistributions::writeVariances(Matrix& variances) const {
  for (int j = 0; j < count(); ++j) {
    const double ratio = isStudent() ? StudentRadius{degrees[j], width()}.varianceRatio() : 1;
    variances.col(j).head(width()) = ratio * components[j].variances();
  }
}

void LowRankDistributions::draw(int j, Random& random, double* row) const {
  const LowRank& own = components[j];
  Vector offset = own.uniquenesses.cwiseSqrt().cwiseProduct(random.normals(width()));
  for (int f = 0; f < rank(); ++f) offset += random.normal() * own.loadings.col(f);
  if (isStudent()) offset *= StudentRadius{degrees[j], width()}.drawStretch(random);
  Eigen::Map<Vector>(row, width()) = own.mean + offset;
}

SharedDistributions LowRankDistributions::marginal(const std::vector<int>& columns) const {
  const std::vector<int> kept = this->columns().within(columns);
  std::vector<LowRank> narrower;
  narrower.reserve(count());
  for (const LowRank& own : components) {
    narrower.push_back(LowRank::from(own.mean(kept),
                                     selectColumns(own.loadings.transpose(), kept).transpose(),
                                     own.uniquenesses(kept))
                           .value());
  }
  return std::make_shared<LowRankDistributions>(std::move(narrower), degrees);
}

/// The missing cells depend on the others only through the factors. Given p cells at a squared distance δ, a
/// Student-t has ν + p degrees of freedom, and (ν + δ) / (ν + p) times the Gaussian's spread.
SharedDistributions LowRankDistributions::conditional(const std::vector<int>& missing,
                                                      const Records& row) const {
  std::vector<LowRank> given = lowRankOf(*marginal(missing)).components;
  Vector nu = degrees;
  for (int j = 0; j < count(); ++j) {
    const Scoring scoring = components[j].score(row.values.data());
    if (isStudent()) nu[j] += scoring.observed;
    const double growth = isStudent() ? (degrees[j] + scoring.distance) / nu[j] : 1;
    LowRank& own = given[j];
    own = LowRank::from(own.mean + product(own.loadings, scoring.scores),
                        std::sqrt(growth) * product(own.loadings, scoring.spread), growth * own.uniquenesses)
              .value();
  }
  return std::make_shared<LowRankDistributions>(std::move(given), std::move(nu));
}

Task<> LowRankDistributions::impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                                    Matrix& cells) const {
  Index first = 0;
  for (const Block& block : rows.blocks()) {
    for (const Gap& gap : block.gaps) {
      for (int r = gap.first; r < gap.last; ++r) {
        for (const int c : gap.columns) cells(c, first + r) = 0;
        for (int j = 0; j < count(); ++j) {
          const double responsibility = responsibilities(j, first + r);
          if (responsibility == 0) continue;
          const LowRank& own = components[j];
          const Scoring scoring = own.score(block.cells + r, blockRows);
          for (const int c : gap.columns) {
            const Transform transform = schema[c].transform;
            // A Student-t has no mean once a logarithm is undone, so its centre stands in.
            const double variance =
                isStudent() || transform == Transform::none
                    ? 0
                    : own.uniquenesses[c] + product(own.loadings.row(c), scoring.spread).squaredNorm();
            cells(c, first + r) +=
                responsibility *
                originalMean(transform, own.mean[c] + own.loadings.row(c).dot(scoring.scores), variance);
          }
        }
        co_await Checkpoint(4 * count() * workPerRow());
      }
    }
    first += block.rows;
  }
}

/// The axes are few, so the result has whole covariances.
SharedDistributions LowRankDistributions::project(const Vector& origin, const Matrix& axes) const {
  const Matrix transposed = axes.transpose();
  Matrix means(axes.cols(), count());
  Matrix covariances(axes.cols() * axes.cols(), count());
  for (int j = 0; j < count(); ++j) {
    const LowRank& own = components[j];
    means.col(j) = product(transposed, own.mean - origin);
    square(covariances, j, axes.cols()) = compose(transposed, own.uniquenesses) +
                                          compose(product(transposed, own.loadings), Vector::Ones(rank()));
  }
  auto projected = Gaussians::from(std::move(means), std::move(covariances));
  if (!projected) return nullptr;
  if (isStudent()) return std::make_shared<StudentDistributions>(std::move(*projected), degrees);
  return std::make_shared<GaussianDistributions>(std::move(*projected));
}

int LowRankDistributions::minStrata() const {
  return isStudent() ? StudentRadius::minShells : Distributions::minStrata();
}

/// A point in a random direction stands for each of a component's shells.
Task<> LowRankDistributions::drawStrata(const double* normals, Random& /*random*/, Matrix& points,
                                        Vector& masses) const {
  const auto total = static_cast<int>(points.cols());
  const std::vector<Shell> shells =
      isStudent() ? studentShells(degrees, width(), total) : gaussianShells(width(), total);
  for (int j = 0; j < count(); ++j) {
    const LowRank& own = components[j];
    Matrix offsets(width(), (total - j + count() - 1) / count());
    for (int s = j; s < total; s += count()) {
      shells[s].place(normals + Index{s} * width(), s / count(), width(), offsets.col(s / count()).data());
      masses[s] *= total * shells[s].mass;
    }
    offsets = own.uniquenesses.cwiseSqrt().asDiagonal() * own.stretched(offsets, 0.5);
    for (int s = j; s < total; s += count())
      points.col(s).head(width()) = own.mean + offsets.col(s / count());
    co_await Checkpoint(workPerRow() * offsets.cols());
  }
}

}  // namespace mixwell
