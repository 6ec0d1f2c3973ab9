#pragma once

#include "families/gaussian/factor.hpp"

namespace mixwell {

/// Student-t components over the numeric columns. Their centres and scale matrices are estimated as Gaussians
/// are, from rows that are weighted down the further out they lie.
class StudentFamily final : public GaussianFamily {
 public:
  using GaussianFamily::GaussianFamily;

  [[nodiscard]] std::unique_ptr<Factor> factor(const FactorRequest& request) const override;
  [[nodiscard]] SharedDistributions read(const Field& model, const Schema& schema,
                                         ColumnRange columns) const override;
};

extern const StudentFamily studentFamily;

}  // namespace mixwell
