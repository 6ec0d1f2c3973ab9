#pragma once

#include "families/family.hpp"

namespace mixwell {

/// The family of columns that differ in kind. Each run of one kind is a part, with a family of its own.
class ProductFamily final : public Family {
 public:
  using Family::Family;

  [[nodiscard]] std::unique_ptr<Factor> factor(const FactorRequest& request) const override;
  [[nodiscard]] SharedDistributions read(const Field& model, const Schema& schema,
                                         ColumnRange columns) const override;
  void checkSaved(const Field& saved, const Schema& schema, ColumnRange columns, int k) const override;
};

extern const ProductFamily productFamily;

}  // namespace mixwell
