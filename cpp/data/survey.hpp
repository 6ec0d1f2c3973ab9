#pragma once

#include <tuple>

#include "data/distinct_rows.hpp"

namespace mixwell {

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

  /// Whether the rows have weights.
  bool weighted = false;
  DistinctRows distinct;

  /// Counting stops well past the limit on k.
  [[nodiscard]] int distinctRows() const { return distinct.size(); }
  /// What counts as one row: less than 1 where weights are shares rather than frequencies.
  [[nodiscard]] double unit() const { return std::min(1.0, rowCount / rows); }
  /// Whether that weight is less than half a row, as an emptied component's is.
  [[nodiscard]] bool isNoRow(double weight) const { return weight < 0.5 * unit(); }

  /// It looks at that share of the distinct rows.
  static Survey of(const Rows& rows, int width, double distinctShare = 1);
  Survey& operator+=(const Survey& other);

  auto fields() {
    return std::tie(rowCount, rows, lowest, highest, labelCount, startLabelCount, incomplete, weighted,
                    distinct);
  }
};

}  // namespace mixwell
