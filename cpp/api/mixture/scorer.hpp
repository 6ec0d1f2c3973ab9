#pragma once

#include <span>

#include "api/mixture/querying.hpp"
#include "components/row_posterior.hpp"

namespace mixwell {

/// Answers questions about one row at a time, at once. The caller writes a row's `cells` in place, and the
/// row then takes the steps that a chunk takes in `MixtureQuerying`.
class Scorer {
 public:
  /// From `{ model, width }`, where `width` is the number of the caller's cells.
  explicit Scorer(const Field& input);

  [[nodiscard]] std::span<double> cells() { return cells_; }
  /// Those that `predict` last found.
  [[nodiscard]] std::span<const double> responsibilities() const { return responsibilities_; }

  /// The likeliest component, or −1 for noise.
  int predict();
  /// In the original units.
  double logDensity();

 private:
  /// The cells as a row on the parameters' scale.
  Records takeRow();

  Channel channel_;
  MixtureQuerying querying_;
  std::unique_ptr<RowPosterior> posterior_;
  Value chunk_ = Value::record();
  std::vector<double> cells_;
  std::vector<double> responsibilities_;
};

}  // namespace mixwell
