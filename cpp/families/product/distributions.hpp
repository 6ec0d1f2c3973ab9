#pragma once

#include <vector>

#include "families/distributions.hpp"

// Columns of several kinds are independent within a component, so its density is a product of one factor for
// each kind. The product is itself a family, and each of its members is a loop over the parts.

namespace mixwell {

class ProductStatistics final : public FactorStatistics {
 public:
  [[nodiscard]] const Vector& counts() const override { return parts[0]->counts(); }
  [[nodiscard]] std::shared_ptr<FactorStatistics> select(const std::vector<int>& which) const override;
  void add(int j, const FactorStatistics& other, int from) override;
  void scale(int j, double factor) override;
  void shrink(const Vector& pseudoRows) override;
  void archive(Archive& archive) override;

  std::vector<SharedStatistics> parts;
};

class ProductDistributions final : public Distributions {
 public:
  /// The parts' columns follow one another.
  explicit ProductDistributions(std::vector<SharedDistributions> own)
      : Distributions({0, own.back()->columns().end()}, own[0]->count()), parts(std::move(own)) {
    for (const SharedDistributions& part : parts) setsWeights = setsWeights || part->setsWeights;
  }

  [[nodiscard]] SharedDistributions select(const std::vector<int>& which) const override;
  [[nodiscard]] SharedDistributions alignedWith(const Distributions& other) const override;
  void pack(Archive& archive) const override;
  void describe(const Schema& schema, Value& record) const override;

  void makeKernel(const Vector& logWeights, const KernelRules& rules, KernelSlot slot) const override;
  [[nodiscard]] double workPerRow() const override;
  [[nodiscard]] double roundingGrowth(const Frame& frame) const override;
  [[nodiscard]] double logDensityError() const override;
  [[nodiscard]] double expectedLogDensity(const FactorStatistics& statistics) const override;

  [[nodiscard]] double divergence(int i, const Distributions& other, int j) const override;
  [[nodiscard]] double tailProbability(int j, const double* row) const override;
  [[nodiscard]] double probabilityBelow(int j, double logRatio, const NoiseBox& box) const override;

  void admit(Records& rows, std::vector<int>& impossible) const override;
  void draw(int j, Random& random, double* row) const override;
  void drawNoise(const NoiseBox& box, Random& random, double* row) const override;
  [[nodiscard]] SharedDistributions marginal(const std::vector<int>& columns) const override;
  [[nodiscard]] SharedDistributions conditional(const std::vector<int>& missing,
                                                const Records& row) const override;
  Task<> impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                Matrix& cells) const override;
  void writeVariances(Matrix& variances) const override {
    for (const SharedDistributions& part : parts) part->writeVariances(variances);
  }
  [[nodiscard]] SharedDistributions project(const Vector& origin, const Matrix& axes) const override {
    return parts[0]->project(origin, axes);
  }
  Task<> drawStrata(const double* normals, Random& random, Matrix& points, Vector& masses) const override;
  [[nodiscard]] int minStrata() const override { return parts[0]->minStrata(); }

  std::vector<SharedDistributions> parts;
};

inline const FactorStatistics& partOf(const FactorStatistics& statistics, std::size_t p) {
  return *as<ProductStatistics>(statistics).parts[p];
}
inline FactorStatistics& partOf(FactorStatistics& statistics, std::size_t p) {
  return as<ProductStatistics>(statistics).parts[p].edit();
}
inline const Distributions& partOf(const Distributions& distributions, std::size_t p) {
  return *as<ProductDistributions>(distributions).parts[p];
}

/// The sum of `term(p)` over that many parts.
template <class Term>
auto sumOverParts(std::size_t count, const Term& term) {
  auto total = term(0);
  for (std::size_t p = 1; p < count; ++p) total += term(p);
  return total;
}

/// The product of `make(p)` over that many parts, without those that are null. One part is its own product.
template <class Make>
SharedDistributions productOfParts(std::size_t count, const Make& make) {
  std::vector<SharedDistributions> parts;
  for (std::size_t p = 0; p < count; ++p) {
    if (SharedDistributions part = make(p)) parts.push_back(std::move(part));
  }
  if (parts.size() < 2) return parts.empty() ? nullptr : parts[0];
  return std::make_shared<ProductDistributions>(std::move(parts));
}

}  // namespace mixwell
