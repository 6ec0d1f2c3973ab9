#pragma once

#include <vector>

#include "numeric/linalg.hpp"

// An outcome's mean in each component, by the BCH method (Bolck, Croon and Hagenaars 2004; Vermunt 2010; Bakk
// and Vermunt 2016).
//
// Each row is assigned to its likeliest component. D(t, s) is the probability that a row of component t is
// assigned to s, so the outcome's sums over the assigned groups are Dᵀ times its sums over the components.
// A row that is assigned to s therefore counts in component t with the weight D⁻¹(s, t).

namespace mixwell {

struct WaldTest {
  double statistic = 0;
  int degreesOfFreedom = 0;
  double pValue = 1;
};

/// A numeric outcome has one feature, itself. A categorical one has an indicator of each level.
struct OutcomeMeans {
  /// Features × components.
  Matrix means;
  /// The sandwich estimate for the means, taken column by column. It takes the mixture and D as known.
  Matrix covariance;
  /// How many of one component's means are free to differ from another's.
  int freeFeatures = 1;

  [[nodiscard]] Matrix standardErrors() const;
  /// Tests whether the listed components have the same means.
  [[nodiscard]] WaldTest testEqual(const std::vector<int>& components) const;
};

/// The sums from which those means follow, so that no row need be kept.
class OutcomeTally {
 public:
  /// `terms` counts the components and any noise. A numeric outcome has 0 `levels`. A row with a relative
  /// weight is one observation, and otherwise it is as many as its weight.
  OutcomeTally(int terms, int levels, bool relativeWeights);

  /// A row whose outcome is NaN still counts in D.
  void add(const Vector& responsibilities, double outcome, double weight);

  /// The observations that have an outcome.
  [[nodiscard]] double rowCount() const { return rowCount_; }
  /// For the first k terms. It throws if the rows cannot tell them apart.
  [[nodiscard]] OutcomeMeans correct(int k) const;

 private:
  /// D⁻¹, for the terms to which any rows are assigned.
  [[nodiscard]] Matrix correction(int k) const;

  int levels_;
  bool relativeWeights_;
  double rowCount_ = 0;
  /// A numeric outcome is measured from its first value, so that its squares lose no digits.
  double origin_ = 0;
  /// Column s has the sum of the responsibilities of the rows that are assigned to s.
  Matrix confusion_;
  /// For each assigned group, Σ w and Σ w f of the features f. Then Σ c, Σ c f and Σ c f², where c is what
  /// a row's squared error is multiplied by. No row has two features that are not 0.
  Vector weights_;
  Matrix sums_;
  Vector errorWeights_;
  Matrix errorSums_;
  Matrix errorSquares_;
};

}  // namespace mixwell
