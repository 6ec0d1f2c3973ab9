#pragma once

#include "families/distributions.hpp"
#include "families/low_rank/low_rank.hpp"

namespace mixwell {

/// Gaussian or Student-t components over the numeric columns, whose covariances are W Wᵀ + Ψ.
/// The comment over each group of members names its file.
class LowRankDistributions final : public Distributions {
 public:
  /// All the components have the same rank. `nu` is empty for Gaussians.
  LowRankDistributions(std::vector<LowRank> own, Vector nu)
      : Distributions({0, own[0].width()}, static_cast<int>(own.size())),
        components(std::move(own)),
        degrees(std::move(nu)) {}

  [[nodiscard]] int width() const { return columns().width; }
  [[nodiscard]] int rank() const { return components[0].rank(); }
  [[nodiscard]] bool isStudent() const { return degrees.size() > 0; }

  // distributions.cpp
  [[nodiscard]] SharedDistributions select(const std::vector<int>& which) const override;
  [[nodiscard]] SharedDistributions alignedWith(const Distributions& other) const override;
  void pack(Archive& archive) const override;
  static SharedDistributions unpack(Archive& archive);
  void describe(const Schema& schema, Value& record) const override;
  [[nodiscard]] double workPerRow() const override;
  [[nodiscard]] double roundingGrowth(const Frame& frame) const override;
  [[nodiscard]] double logDensityError() const override;
  [[nodiscard]] double expectedLogDensity(const FactorStatistics& statistics) const override;
  [[nodiscard]] double divergence(int i, const Distributions& other, int j) const override;
  [[nodiscard]] double tailProbability(int j, const double* row) const override;
  [[nodiscard]] double probabilityBelow(int j, double logRatio, const NoiseBox& box) const override;
  /// That of component `j` at a complete row.
  [[nodiscard]] double logDensity(int j, const Vector& row) const;

  // kernel.cpp
  void makeKernel(const Vector& logWeights, const KernelRules& rules, KernelSlot slot) const override;

  // queries.cpp
  void admit(Records& rows, std::vector<int>& impossible) const override;
  void writeVariances(Matrix& variances) const override;
  void draw(int j, Random& random, double* row) const override;
  [[nodiscard]] SharedDistributions marginal(const std::vector<int>& columns) const override;
  [[nodiscard]] SharedDistributions conditional(const std::vector<int>& missing,
                                                const Records& row) const override;
  Task<> impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                Matrix& cells) const override;
  [[nodiscard]] SharedDistributions project(const Vector& origin, const Matrix& axes) const override;
  Task<> drawStrata(const double* normals, Random& random, Matrix& points, Vector& masses) const override;
  [[nodiscard]] int minStrata() const override;

  std::vector<LowRank> components;
  /// ν, for each Student-t component.
  Vector degrees;

 private:
  /// The probability of a draw whose `cells` columns lie beyond that squared distance.
  [[nodiscard]] double probabilityBeyond(int j, double distance, int cells) const;
};

inline const LowRankDistributions& lowRankOf(const Distributions& distributions) {
  return as<LowRankDistributions>(distributions);
}

/// About how many floating-point operations a pass spends on one row for one component.
inline double lowRankWork(int width, int rank) { return width * (10.0 + 6 * rank); }

}  // namespace mixwell
