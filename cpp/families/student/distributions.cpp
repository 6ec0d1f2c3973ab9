#include "families/student/distributions.hpp"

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

void StudentDistributions::writeVariances(Matrix& variances) const {
  GaussianDistributions::writeVariances(variances);
  for (int j = 0; j < count(); ++j) variances.col(j).head(gaussians.width()) *= radius(j).varianceRatio();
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
