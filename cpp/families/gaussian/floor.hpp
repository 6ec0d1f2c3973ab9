#pragma once

#include "data/profile.hpp"

namespace mixwell {

/// Whether the rows are too few to span the columns in each of that many covariances.
inline bool areScarce(const Profile& profile, int covariances) {
  return profile.survey.rows <= profile.width() * covariances && profile.width() > 2;
}

/// The least variance of a component along each column, when the rows are shared among that many covariances
/// with axes of their own.
Vector varianceFloor(const Profile& profile, int covariances);

/// The covariance of all the rows, raised to the floor so that it is positive definite.
Matrix regularCovariance(const Profile& profile);

/// The metric that whitens. Its ridge keeps it from magnifying directions in which the rows hardly vary.
inline Matrix withRidge(Matrix covariance) {
  covariance.diagonal() += 0.01 * covariance.diagonal();
  return covariance;
}

}  // namespace mixwell
