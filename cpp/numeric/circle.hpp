#pragma once

#include "numeric/linalg.hpp"

namespace mixwell {

/// The cosine and the sine of each angle, as the rows of a matrix. The angles are in whole turns.
Matrix pointsOnCircle(Vector turns);

}  // namespace mixwell
