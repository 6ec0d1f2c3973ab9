#pragma once

#include "families/family.hpp"

namespace mixwell {

/// Columns on which the components' weights depend, by a multinomial logit (Dayton and Macready 1988). As a
/// factor of the product, a component's "density" is its weight at the row.
class CovariatesFamily final : public Family {
 public:
  using Family::Family;

  [[nodiscard]] std::unique_ptr<Factor> factor(const FactorRequest& request) const override;
  [[nodiscard]] SharedDistributions read(const Field& model, const Schema& schema,
                                         ColumnRange columns) const override;
};

extern const CovariatesFamily covariatesFamily;

}  // namespace mixwell
