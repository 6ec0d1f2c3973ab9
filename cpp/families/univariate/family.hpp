#pragma once

#include "families/family.hpp"
#include "families/univariate/univariate.hpp"

namespace mixwell {

/// A family whose columns are independent within a component. All that it needs is one column's distribution.
class UnivariateFamily final : public Family {
 public:
  /// `settings` is the column's kind as the caller wrote it, such as `{ kind: 'binomial', trials: 10 }`.
  using Maker = SharedUnivariate (*)(const Field& settings, const Column& column);

  template <class Derived>
  static SharedUnivariate make(const Field& settings, const Column& column) {
    return std::make_shared<Derived>(settings, column);
  }

  constexpr UnivariateFamily(std::string_view kind, std::string_view settings, Maker maker,
                             bool isKind = true)
      : Family({.kind = kind,
                .isKind = isKind,
                .settings = settings,
                .parameters = "distributions",
                .prior = "strength",
                .fixed = "distributions"}),
        maker_(maker) {}

  [[nodiscard]] Support supportOf(const Field& settings, const Column& column) const override {
    return maker_(settings, column)->support();
  }
  [[nodiscard]] std::unique_ptr<Factor> factor(const FactorRequest& request) const override;
  [[nodiscard]] SharedDistributions read(const Field& model, const Schema& schema,
                                         ColumnRange columns) const override;

 private:
  [[nodiscard]] std::vector<SharedUnivariate> univariatesOf(const Schema& schema, ColumnRange columns) const;

  Maker maker_;
};

}  // namespace mixwell
