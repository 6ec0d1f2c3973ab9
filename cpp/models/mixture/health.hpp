#pragma once

#include <cstdint>
#include <vector>

#include "models/mixture/settings.hpp"

namespace mixwell {

enum class Health : std::uint8_t {
  sound,
  /// Too small or too thin to be estimated, but far from all the rest: a true cluster.
  isolated,
  /// A few rows, or a spike, inside or beside other components: a likelihood that is high by accident.
  collapsed,
};

/// The collapse rule, for each component. A mixture's likelihood is unbounded, so a higher value is a
/// better fit only among fits that pass it.
std::vector<Health> diagnose(const MixtureParameters& parameters, const MixtureStatistics& statistics,
                             const Structure& structure, const Settings& settings);

/// Whether the noise component holds true outliers: a minority of the rows, far from every component.
/// Otherwise it only patches the tails of clusters that are not quite Gaussian.
bool holdsOutliers(const MixtureParameters& parameters, const MixtureStatistics& statistics);

/// Whether noise is worth having for its `gain` in the criterion over a fit with the same k. Each row that is
/// called noise has a price, which a true outlier pays many times over, and a row in the tail of a skewed
/// cluster does not. An even background is free, since a spare component would fit it nearly as well.
bool noisePays(double gain, const MixtureParameters& parameters, const MixtureStatistics& statistics,
               const Settings& settings);

/// The log-likelihood that narrow components owe to rounding. Over the points of a grid, such a component's
/// density sums to more than 1, so that a comb of them would outdo the smooth truth.
double roundingExcess(const MixtureParameters& parameters, const MixtureStatistics& statistics,
                      const Settings& settings);

/// The log-likelihood of the copies of rows that recur far more than their neighbours. In a choice it counts
/// for nothing, or components would be cut up until one was narrow enough for each such row.
double repeatsExcess(const MixtureParameters& parameters, const MixtureStatistics& statistics,
                     const Settings& settings);

/// 0 for a proper fit, and more the worse it is. When `choosing`, a simpler structure can stand in, so the
/// rule is stricter.
int countFlaws(const MixtureParameters& parameters, const MixtureStatistics& statistics,
               const Structure& structure, const Settings& settings, bool choosing = false);

/// The fewest rows from which a component of this structure can be told from an accident.
double leastRows(const Structure& structure, int width);

}  // namespace mixwell
