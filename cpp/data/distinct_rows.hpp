#pragma once

#include <tuple>
#include <vector>

#include "data/rows.hpp"

namespace mixwell {

/// A number from 0 to 1 that is the same for equal rows, and otherwise as if drawn at random.
/// The row's cells lie `stride` apart.
double fingerprintOf(const double* cells, int width, int stride);

/// A uniform sample of a table's distinct rows, each with the weight of all its copies. It holds the rows
/// with the least fingerprints, so it depends neither on a seed nor on the order of the rows.
class DistinctRows {
 public:
  static constexpr int capacity = 1024;

  DistinctRows() = default;
  /// Looks only at that `share` of the distinct rows, which saves taking rows in only to drop them.
  DistinctRows(int width, double share) : records_{.width = width}, share_(share) {}

  void add(const Block& block);
  DistinctRows& operator+=(const DistinctRows& other);

  [[nodiscard]] int size() const { return static_cast<int>(fingerprints_.size()); }
  /// The share of the table's distinct rows that it holds.
  [[nodiscard]] double share() const { return share_; }
  /// Gives up the rows, in the order of their fingerprints. Their number stays known.
  Records release();

  auto fields() { return std::tie(fingerprints_, places_, records_, share_); }

 private:
  void add(double fingerprint, double weight, const double* cells, int stride);

  /// Ascending, and all below `share_`. Each has the place of its row in `records_`.
  std::vector<double> fingerprints_;
  std::vector<int> places_;
  Records records_;
  double share_ = 1;
};

}  // namespace mixwell
