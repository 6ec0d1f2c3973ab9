#pragma once

#include "numeric/linalg.hpp"

namespace mixwell {

/// Writes the squared distance of each row of `points` from `centre`, or its `ceiling` where that is less.
void squaredDistances(const Matrix& points, const Vector& centre, const Vector& ceilings, Vector& distances);

}  // namespace mixwell
