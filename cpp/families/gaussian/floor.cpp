#include "families/gaussian/floor.hpp"

#include <numbers>

#include "families/gaussian/estimate.hpp"

namespace mixwell {
namespace {

/// The floor, as a share of a cluster's typical variance: a standard deviation 100,000 times smaller.
constexpr double floorShare = 1e-10;
/// Collinear columns put every component on the floor, where sums need more room for their rounding errors.
constexpr double collinearFloorShare = 1e-8;
/// With fewer rows than columns, most directions have no data, and the floor is all that is known of them.
constexpr double scarceFloorShare = 0.05;

}  // namespace

Vector varianceFloor(const Profile& profile, int covariances) {
  // At step² / 2π a component's density is at most 1 / step, so a spike on a rounded value gains nothing.
  Vector floor = profile.step.cwiseAbs2() / (2 * std::numbers::pi);
  for (const Pile& pile : profile.piles)
    floor[pile.column] = std::max(floor[pile.column], pile.minSpread * pile.minSpread);
  const double usual = profile.dependentColumns.empty() ? floorShare : collinearFloorShare;
  return floor.cwiseMax((areScarce(profile, covariances) ? scarceFloorShare : usual) *
                        profile.localScale.cwiseAbs2());
}

Matrix regularCovariance(const Profile& profile) {
  const int d = profile.width();
  const Vector& scale = profile.frame.scale;
  const Moments moments{Vector::Ones(1), Vector::Zero(d), profile.covariance.reshaped()};
  const Constraints raised{Structure{}.forWidth(d),
                           varianceFloor(profile, 1).cwiseQuotient(scale.cwiseAbs2())};
  return estimateGaussians(moments, raised, nullptr)
      .value()
      .covariance(0)
      .cwiseProduct(scale.lazyProduct(scale.transpose()));
}

}  // namespace mixwell
