#pragma once

#include <vector>

#include "search/entry.hpp"

namespace mixwell {

/// What a fit does not account for, among the rows that it explains worst.
struct Unexplained {
  /// The weight of the rows that lie further out than any that the fit would expect to see.
  double count = 0;
  /// Rows that lie together, as the statistics of one component, and whether they are among those far rows.
  struct Group {
    SharedStatistics statistics;
    bool isFar = false;
  };
  std::vector<Group> groups;

  /// `strays` come worst first. With many columns, a component can stretch over a small cluster and leave
  /// none of its rows far out. So if `suspicious`, groups are also sought among the strays that are not far.
  static Unexplained among(const Records& strays, const Entry& fit, const Settings& settings,
                           bool suspicious);
};

}  // namespace mixwell
