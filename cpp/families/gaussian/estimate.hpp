#pragma once

#include <optional>

#include "families/gaussian/structure.hpp"

namespace mixwell {

/// What covariances must obey: a structure, and Σ ⪰ diag(floor).
struct Constraints {
  Structure structure;
  /// Empty for the textbook, which has no floor.
  Vector floor;
};

/// The Gaussians' M-step: the likeliest for `moments` under the constraints. A fit that is above the floor
/// is not touched by it. Given `previous`, the result is never less likely than that.
/// Nothing is returned if a covariance is singular and there is no floor.
std::optional<Gaussians> estimateGaussians(Moments moments, const Constraints& constraints,
                                           const Gaussians* previous);

/// The Gaussians of that structure that are closest to those with these `moments`, for an extrapolation
/// from `nearby`. Nothing is returned if the jump itself would bring one down to the floor.
std::optional<Gaussians> projectGaussians(Moments moments, const Constraints& constraints,
                                          const Gaussians* nearby);

}  // namespace mixwell
