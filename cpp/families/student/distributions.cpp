#include "families/student/distributions.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/special.hpp"

namespace mixwell {

SharedDistributions StudentDistributions::with(Gaussians other) const {
  return std::make_shared<StudentDistributions>(std::move(other), degrees);
}

SharedDistributions StudentDistributions::select(const std::vector<int>& which) const {
  return std::make_shared<StudentDistributions>(gaussians.select(which), degrees(which));
}

void StudentDistributions::pack(Archive& archive) const {
  archive.write(gaussians);
  archive.write(degrees);
}

void StudentDistributions::describe(const Schema& schema, Value& record) const {
  GaussianDistributions::describe(schema, record);
  record.set("degreesOfFreedom", degrees);
}

double StudentDistributions::roundingGrowth(const Frame& frame) const {
  // 1 + δ/ν loses δ when ν is huge.
  return degrees.maxCoeff() > maxDegrees ? infinity : GaussianDistributions::roundingGrowth(frame);
}

double StudentDistributions::expectedLogDensity(const FactorStatistics& statistics) const {
  return as<StudentStatistics>(statistics)
      .tails.expectedLogDensity(momentsOf(statistics), gaussians, degrees);
}

double StudentDistributions::falloff(int j, double distance) const {
  const double nu = degrees[j];
  return logPeakRatio(nu, gaussians.width()) - (nu + gaussians.width()) / 2 * std::log1p(distance / nu);
}

double StudentDistributions::distanceAt(int j, double level) const {
  const double nu = degrees[j];
  return nu * std::expm1(2 * (logPeakRatio(nu, gaussians.width()) - level) / (nu + gaussians.width()));
}

/// The squared distance, over the number of columns, has the F distribution.
double StudentDistributions::probabilityBeyond(int j, double distance) const {
  const double nu = degrees[j];
  return incompleteBeta(nu / 2, 0.5 * gaussians.width(), nu / (nu + std::max(distance, 0.0)));
}

void StudentDistributions::writeVariances(Matrix& variances) const {
  GaussianDistributions::writeVariances(variances);
  for (int j = 0; j < count(); ++j)
    variances.col(j).head(gaussians.width()) *= degrees[j] > 2 ? degrees[j] / (degrees[j] - 2) : infinity;
}

double StudentDistributions::drawStretch(int j, Random& random) const {
  const double half = degrees[j] / 2;
  return std::sqrt(half / std::max(random.gamma(half), 1e-200));
}

/// The tail falls as a power, so the shells are even in the logarithm of the radius.
auto StudentDistributions::shells(int total) const -> std::vector<Shell> {
  const int d = gaussians.width();
  std::vector<Shell> all(total);
  for (int s = 0; s < total; ++s) {
    const double nu = degrees[s % count()];
    const double inner = 1 + 10.0 / d + 2 / std::sqrt(nu);
    const double span = inner + 2 + 20 / std::max(nu, 0.2);
    const double radius = std::sqrt(d) * std::exp((s + 0.5) / total * span - inner);
    const double logDensity =
        falloff(s % count(), radius * radius) + 0.5 * d * std::log(radius * radius / 2) - logGamma(0.5 * d);
    all[s] = {radius, 2 * span / total * std::exp(logDensity)};
  }
  return all;
}

/// Given p cells at a squared distance δ, a Student-t has ν + p degrees of freedom, and (ν + δ) / (ν + p)
/// times the Gaussian's spread.
SharedDistributions StudentDistributions::conditional(const std::vector<int>& missing,
                                                      const Records& row) const {
  const std::vector<int> own = columns().within(missing);
  Gaussians given = gaussiansOf(*GaussianDistributions::conditional(missing, row));
  const Vector nu = degrees.array() + (gaussians.width() - given.width());
  Vector cells = row.row(0).head(gaussians.width());
  for (int j = 0; j < count(); ++j) {
    cells(own) = given.means.col(j);
    given.covariances.col(j) *= (degrees[j] + gaussians.distance(j, cells)) / nu[j];
  }
  return std::make_shared<StudentDistributions>(Gaussians::from(given.means, given.covariances).value(), nu);
}

}  // namespace mixwell
