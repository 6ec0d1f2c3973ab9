#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "gaussian/frame.hpp"
#include "gaussian/piles.hpp"
#include "gaussian/repeats.hpp"
#include "gaussian/survey.hpp"

namespace mixwell {

/// The scales of the data, from which floors, starts and priors follow. Each moves with a column's origin
/// and unit, so that no result depends on them.
struct Profile {
  Survey survey;
  /// The medians, and standard deviations that a few far rows do not inflate.
  Frame frame;
  /// Each column's typical spread within a cluster, from the spacing of its values.
  Vector localScale;
  /// The unit to which each column is rounded: at most the least gap between its values.
  Vector step;
  Vector mean;
  /// Positive definite, since it is raised to the floor.
  Matrix covariance;
  /// Columns that follow from earlier ones.
  std::vector<int> dependentColumns;
  Repeats repeats;
  std::vector<Pile> piles;
  /// The weight that counts as one independent observation. It is 1 unless rows are copied or weighted.
  double observationWeight = 1;
  /// How many covariances with axes of their own the rows are to be shared among.
  int freeCovariances = 1;

  /// `sample` is all the rows, or a random part of them.
  static Profile of(Survey survey, const Records& sample);

  [[nodiscard]] int width() const { return static_cast<int>(step.size()); }
  [[nodiscard]] bool isConstant(int column) const { return survey.lowest[column] == survey.highest[column]; }
  /// `observationWeight` in a subsample of that total weight, which has that many fewer copies of each row.
  [[nodiscard]] double observationWeightIn(double rowCount) const {
    return std::lerp(survey.unit(), observationWeight, std::min(1.0, rowCount / survey.rowCount));
  }
  [[nodiscard]] double observations() const { return survey.rowCount / observationWeight; }
  /// Too few rows to span the columns in every covariance.
  [[nodiscard]] bool isScarce() const { return survey.rows <= width() * freeCovariances && width() > 2; }
  /// The order of Gaussians by their means in the first column that varies.
  [[nodiscard]] std::vector<int> orderOf(const Gaussians& gaussians) const;
  /// The least variance of a component along each column.
  [[nodiscard]] Vector floor() const;

  auto fields() {
    return std::tie(survey, frame, localScale, step, mean, covariance, dependentColumns, repeats, piles,
                    observationWeight, freeCovariances);
  }
};

}  // namespace mixwell
