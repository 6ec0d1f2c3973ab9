#pragma once

#include "families/family.hpp"

namespace mixwell {

/// Each component is a generalised linear model of one response (Quandt and Ramsey 1978; Wedel and DeSarbo
/// 1995). The response is the first of its columns.
class RegressionFamily final : public Family {
 public:
  using Family::Family;

  [[nodiscard]] std::unique_ptr<Factor> factor(const FactorRequest& request) const override;
  [[nodiscard]] SharedDistributions read(const Field& model, const Schema& schema,
                                         ColumnRange columns) const override;
};

extern const RegressionFamily regressionFamily;

}  // namespace mixwell
