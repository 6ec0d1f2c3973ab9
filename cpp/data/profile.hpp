#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "data/frame.hpp"
#include "data/piles.hpp"
#include "data/repeats.hpp"
#include "data/survey.hpp"

namespace mixwell {

/// What is known of the data before any fit. Apart from the survey, it concerns the numeric columns. Floors,
/// starts and priors follow from it. Each scale moves with a column's origin and unit, so that no result
/// depends on those.
struct Profile {
  Survey survey;
  /// The medians, and standard deviations that a few far rows do not inflate.
  Frame frame;
  /// Each column's typical standard deviation within a cluster, from the spacing of its values.
  Vector localScale;
  /// The unit to which each column is rounded: at most the least gap between its values.
  Vector step;
  Vector mean;
  /// In the frame's units. It may be singular, and it is empty past `maxDenseColumns`.
  Matrix covariance;
  /// Columns that follow from earlier ones.
  std::vector<int> dependentColumns;
  Repeats repeats;
  std::vector<Pile> piles;
  /// The weight that counts as one independent observation. It is 1 unless rows are copied or weighted.
  double observationWeight = 1;
  /// Where some columns are not numeric, a few rows from which their families measure them.
  Records sample;

  /// `sample` is all the rows, or a random part of them.
  static Profile of(Survey survey, const Records& sample);
  /// Also looks for piles, for much-repeated rows, and for weights that are no counts.
  static Profile inspecting(Survey survey, const Records& sample);

  [[nodiscard]] int width() const { return static_cast<int>(step.size()); }
  [[nodiscard]] bool isConstant(int column) const { return survey.lowest[column] == survey.highest[column]; }
  /// `observationWeight` in a subsample of that total weight, which has that many fewer copies of each row.
  [[nodiscard]] double observationWeightIn(double rowCount) const {
    return std::lerp(survey.unit(), observationWeight, std::min(1.0, rowCount / survey.rowCount));
  }
  [[nodiscard]] double observations() const { return survey.rowCount / observationWeight; }

  auto fields() {
    return std::tie(survey, frame, localScale, step, mean, covariance, dependentColumns, repeats, piles,
                    observationWeight, sample);
  }
};

/// Columns with next to no variance left once the earlier ones are known, by Gaussian elimination.
std::vector<int> findDependentColumns(Matrix scatter);

}  // namespace mixwell
