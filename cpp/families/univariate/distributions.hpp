#pragma once

#include "families/distributions.hpp"
#include "families/sums.hpp"
#include "families/univariate/univariate.hpp"

namespace mixwell {

/// Components in which the columns are independent. Each member is a loop over the columns.
class UnivariateDistributions final : public Distributions {
 public:
  UnivariateDistributions(ColumnRange columns, std::vector<SharedUnivariate> each, std::vector<Matrix> own)
      : Distributions(columns, static_cast<int>(own[0].cols())),
        univariates(std::move(each)),
        parameters(std::move(own)) {}

  /// From a model's `distributions`.
  static SharedDistributions read(const Field& model, const Schema& schema, ColumnRange columns,
                                  std::vector<SharedUnivariate> each);

  [[nodiscard]] SharedDistributions select(const std::vector<int>& which) const override;
  void pack(Archive& archive) const override { archive.write(parameters); }
  void describe(const Schema& schema, Value& record) const override;

  void makeKernel(const Vector& logWeights, const KernelRules& rules, KernelSlot slot) const override;
  [[nodiscard]] double workPerRow() const override { return 4.0 * columns().width; }
  [[nodiscard]] double logDensityError() const override;
  [[nodiscard]] double expectedLogDensity(const FactorStatistics& statistics) const override;
  [[nodiscard]] double divergence(int i, const Distributions& other, int j) const override;

  void admit(Records& rows, std::vector<int>& impossible) const override;
  void draw(int j, Random& random, double* row) const override;
  void drawNoise(const NoiseBox& box, Random& random, double* row) const override;
  [[nodiscard]] SharedDistributions marginal(const std::vector<int>& kept) const override;
  Task<> impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                Matrix& cells) const override;

  std::vector<SharedUnivariate> univariates;
  /// For each column of the table, with a column for each component.
  std::vector<Matrix> parameters;
};

inline const std::vector<Matrix>& parametersOf(const Distributions& distributions) {
  return as<UnivariateDistributions>(distributions).parameters;
}

}  // namespace mixwell
