#pragma once

#include <vector>

#include "data/rows.hpp"

namespace mixwell {

/// Scales are order statistics of about this many rows.
inline constexpr int rowsForScales = 1024;

/// A column's values in order, each once, with the weight of the rows that have it.
struct Tally {
  std::vector<double> values;
  std::vector<double> weights;
  double total = 0;

  /// Of the first rows that have a cell in that column.
  Tally(const Records& sample, int column);

  [[nodiscard]] int size() const { return static_cast<int>(values.size()); }
  /// The value with that share of the weight below it.
  [[nodiscard]] double at(double share) const;
  /// The standard deviation, with far values pulled in.
  [[nodiscard]] double spread() const;
  /// The width that the values would cover at their median density, as a Gaussian's standard deviation.
  /// The space between clusters does not count, however great.
  [[nodiscard]] double localSpread() const;
  /// The gap between the values that recur, if it is regular; or else the least gap.
  [[nodiscard]] double step() const;
};

}  // namespace mixwell
