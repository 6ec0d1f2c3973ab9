#pragma once

#include <vector>

#include "models/state_space/kalman.hpp"

namespace mixwell {

/// The rows that are far from what the rows before them foretell, and that the rows after them do not bear
/// out. They are in ascending order.
///
/// `beliefs`, if given, gets each state given the rows up to it, less those that seemed outliers by then.
Task<std::vector<int>> findOutliers(const StateSpaceParameters& parameters, const Records& series,
                                    Track* beliefs = nullptr);

/// Whether a filtered series has a row that may be an outlier.
bool hasFarRow(const Track& track);

/// `series`, with the listed rows missing.
Records withoutRows(Records series, const std::vector<int>& rows);

}  // namespace mixwell
