#pragma once

#include "families/linear/distributions.hpp"

namespace mixwell {

/// Weights π in proportion to exp(x · β). Since −log Z ≥ 1 − log Z₀ − Z / Z₀, their part of Q is at least
/// that of a Poisson regression of each component's responsibilities, and so the components' statistics stand
/// apart.
class Logit final : public LinearDistributions {
 public:
  Logit(ColumnRange columns, Design terms, Matrix own)
      : LinearDistributions(columns, std::move(terms), std::move(own)) {
    setsWeights = true;
  }

  [[nodiscard]] SharedDistributions select(const std::vector<int>& which) const override {
    return std::make_shared<Logit>(columns(), design, selectColumns(coefficients, which));
  }
  void pack(Archive& archive) const override {
    archive.write(design);
    archive.write(coefficients);
  }
  void describe(const Schema& schema, Value& record) const override {
    design.describe(schema, "covariates", "covariateTerms", record);
    record.set("membershipCoefficients",
               Value::ofColumns(design.toPlain(coefficients.colwise() - coefficients.col(0))));
  }

  void evaluate(const Block& block, Work& work) const override;
  void weigh(const Block& block, Work& work, Matrix& sums) const override;

  /// Its columns are given, so it tells no components apart, and has nothing to draw or to fill in.
  [[nodiscard]] double divergence(int /*i*/, const Distributions& /*other*/, int /*j*/) const override {
    return 0;
  }
  void draw(int /*j*/, Random& /*random*/, double* /*row*/) const override {}
  Task<> impute(const Rows& /*rows*/, const Matrix& /*responsibilities*/, const Schema& /*schema*/,
                Matrix& /*cells*/) const override {
    co_return;
  }
  [[nodiscard]] SharedDistributions marginal(const std::vector<int>& kept) const override {
    return std::make_shared<Logit>(columns().among(kept), design.among(kept), coefficients);
  }
};

}  // namespace mixwell
