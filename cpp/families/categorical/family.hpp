#pragma once

#include "families/univariate/family.hpp"

namespace mixwell {

/// Each component has a probability for each of a column's levels. A mixture of these is a latent class model
/// (Lazarsfeld 1950; Goodman 1974).
extern const UnivariateFamily categoricalFamily;

/// Each component has a probability for each pile of a numeric column.
extern const UnivariateFamily pilesFamily;

}  // namespace mixwell
