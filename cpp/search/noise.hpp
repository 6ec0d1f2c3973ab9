#pragma once

#include "components/settings.hpp"

// When a fit may keep noise that the user did not ask for.

namespace mixwell {

/// Whether the noise holds true outliers: a minority of the rows, far from every component. Otherwise it only
/// patches the tails of clusters that are not quite of the family's shape.
bool holdsOutliers(const ComponentParameters& parameters, const ComponentStatistics& statistics);

/// Whether noise is worth having for its `gain` in the criterion over a fit with the same k. Each row that is
/// called noise has a price, which a true outlier pays many times over, and a row in the tail of a skewed
/// cluster does not. Noise that covers the data's range evenly pays nothing for its rows, since a spare
/// component would fit them nearly as well.
Task<bool> noisePays(double gain, const ComponentParameters& parameters,
                     const ComponentStatistics& statistics, const Settings& settings);

}  // namespace mixwell
