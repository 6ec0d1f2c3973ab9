#pragma once

#include <memory>

#include "components/expect.hpp"

namespace mixwell {

/// Bayes' rule for one row at a time. It keeps its kernel, which costs far more to make than a row does to
/// score.
class RowPosterior {
 public:
  /// The parameters must outlive it.
  static std::unique_ptr<RowPosterior> of(const ComponentParameters& parameters);
  virtual ~RowPosterior() = default;

  /// Writes the responsibilities of the block's first row, with the noise's last if there is any.
  virtual void evaluate(const Block& block, double* responsibilities) = 0;
  /// Of the block that was last evaluated, which has one row.
  [[nodiscard]] virtual double logDensity(const Block& block) const = 0;
};

}  // namespace mixwell
