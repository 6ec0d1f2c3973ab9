#pragma once

#include <map>
#include <vector>

#include "models/mixture/queries.hpp"

namespace mixwell {

/// Scores rows by the share of the components' mass that is likelier than they are, on their observed cells.
class OutlierScorer {
 public:
  explicit OutlierScorer(Density density);

  Task<Vector> operator()(Records rows);

 private:
  /// Log densities in ascending order, each with the logarithm of the mass that lies below it.
  struct Scale {
    std::vector<double> levels;
    std::vector<double> logTails;

    [[nodiscard]] double scoreOf(double logDensity) const;
  };

  /// Where columns are given, each row has a distribution of its own, and is ranked among draws from that.
  Task<double> rankAmongDraws(const Records& row, double logDensity) const;
  Task<Scale> calibrate(const std::vector<int>& columns);

  Density density_;
  std::map<std::vector<int>, Scale> scales_;
  std::size_t levelsKept_ = 0;
  Random random_{0};
  std::vector<double> normals_;
};

}  // namespace mixwell
