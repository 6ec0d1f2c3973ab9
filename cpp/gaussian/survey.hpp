#pragma once

#include <tuple>

#include "numeric/rows.hpp"

namespace mixwell {

/// A number that is the same for equal rows, whose cells lie `stride` apart.
double fingerprintOf(const double* cells, int width, int stride);

/// The few facts that must come from every row. Rows of weight 0 do not count.
struct Survey {
  /// The sum of the rows' weights.
  double rowCount = 0;
  /// The number of rows, whatever their weights.
  int rows = 0;
  /// Of each column; +∞ and −∞ where it has no value.
  Vector lowest;
  Vector highest;
  /// 1 + the greatest label, and the same for the start's labels.
  int labelCount = 0;
  int startLabelCount = 0;
  /// Whether any cell is missing.
  bool incomplete = false;

  /// A fingerprint of each different row, ascending. Collecting stops soon after the limit on k.
  std::vector<double> fingerprints;

  [[nodiscard]] int distinctRows() const { return static_cast<int>(fingerprints.size()); }
  /// What counts as one row: less than 1 where weights are shares rather than frequencies.
  [[nodiscard]] double unit() const { return std::min(1.0, rowCount / rows); }

  static Survey of(const Rows& rows, int width);
  Survey& operator+=(const Survey& other);

  auto fields() {
    return std::tie(rowCount, rows, lowest, highest, labelCount, startLabelCount, incomplete, fingerprints);
  }
};

}  // namespace mixwell
