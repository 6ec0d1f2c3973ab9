#pragma once

#include "models/state_space/kalman.hpp"

namespace mixwell {

/// The observed cells of a row, as independent readings of the state that each have a variance of 1.
/// It is worked out again only when the pattern of missing cells changes.
class Sensor {
 public:
  explicit Sensor(const StateSpaceParameters& parameters);

  /// Takes a row, and returns false if all its cells are missing.
  bool read(const double* row);

  /// The row less the offset, with 0 for a missing cell.
  [[nodiscard]] const Vector& cells() const { return cells_; }
  [[nodiscard]] bool has(int reading) const { return seen_[reading] != 0; }
  /// Reading i is `whitener`.col(i) · cells, and its mean is `loadings`.col(i) · state.
  [[nodiscard]] const Matrix& whitener() const { return noise_.whitener; }
  [[nodiscard]] const Matrix& loadings() const { return loadings_; }
  /// Of the covariance of the observed cells' noise.
  [[nodiscard]] double logDeterminant() const { return noise_.logDeterminant; }

  /// Counts the row that was last read, given the smoothed belief about its state.
  void tally(const double* mean, const double* covariance);
  Residuals finish();

 private:
  void adopt();
  void flush();

  const StateSpaceParameters& parameters_;
  Vector cells_;
  Vector seen_;
  Inverse noise_;
  Matrix loadings_;
  Vector residual_;
  /// Since the pattern last changed: the sums at the states' means, and of the states' covariances.
  Residuals recent_;
  Matrix uncertainty_;
  Residuals total_;
};

}  // namespace mixwell
