#pragma once

#include <tuple>

#include "families/low_rank/low_rank.hpp"
#include "families/statistics.hpp"
#include "families/student/tails.hpp"

namespace mixwell {

/// One component's expected moments of its rows x and their factors z, stacked as (x, z). Of the scatter
/// of x they hold only the diagonal, so their size is d × q.
struct LatentMoments {
  /// Σ r, by which scatters are divided, and Σ r u, by which the mean is. They differ for a Student-t.
  double count = 0;
  double weight = 0;
  Vector mean;
  /// The diagonal of the scatter of x about its mean.
  Vector squares;
  /// The scatter of (x, z) with z, which is (d + q) × q.
  Matrix cross;
  /// Tells the loadings under which z was expected from any others. It is 0 if it does not matter.
  double basis = 0;

  static LatentMoments zero(int width, int rank);
  /// The moments of that many rows with exactly this distribution.
  static LatentMoments of(const LowRank& component, double count);

  [[nodiscard]] int width() const { return static_cast<int>(squares.size()); }
  [[nodiscard]] int rank() const { return static_cast<int>(cross.cols()); }

  /// Adds other rows. A factor that only one side has is taken to be independent of the other's rows.
  /// Factors of another basis are first turned to match these, so that the two do not cancel.
  void absorb(LatentMoments other);
  /// Adds `factor` × v vᵀ to the scatter.
  void addOuterProduct(double factor, const Vector& v);
  /// Takes the scatter about `centre` and z = 0, which become the mean.
  void recentre(const Vector& centre);
  /// Replaces the scatter by `own` times itself plus `theirs` times that of `other`.
  void blendScatter(double own, double theirs, const LatentMoments& other);
  void scaleScatter(double factor) { blendScatter(factor, 0, *this); }
  void scale(double factor);

  /// The loadings of parameter-expanded EM (Liu, Rubin and Wu 1998): the regression of x on z, after z has
  /// been given the identity as its covariance.
  [[nodiscard]] Matrix loadings() const;

  auto fields() { return std::tie(count, weight, mean, squares, cross, basis); }

 private:
  void raiseRank(int higher);
  void turnTowards(const LatentMoments& other);
};

class LowRankStatistics final : public FactorStatistics {
 public:
  /// For Gaussians, which have no sums of tails.
  explicit LowRankStatistics(std::vector<LatentMoments> own);
  LowRankStatistics(std::vector<LatentMoments> own, Tails ownTails)
      : moments(std::move(own)), tails(std::move(ownTails)) {}

  [[nodiscard]] const Vector& counts() const override { return tails.counts; }
  [[nodiscard]] std::shared_ptr<FactorStatistics> select(const std::vector<int>& which) const override;
  void add(int j, const FactorStatistics& other, int from) override;
  void scale(int j, double factor) override;
  /// Only the scatters are shrunk. An empty component is given a sliver of a row.
  void shrink(const Vector& pseudoRows) override;
  void archive(Archive& archive) override;

  /// The components' scatters about their own means, as those of one row.
  [[nodiscard]] LatentMoments pooled() const;

  std::vector<LatentMoments> moments;
  Tails tails;
};

inline const std::vector<LatentMoments>& latentMomentsOf(const FactorStatistics& statistics) {
  return as<LowRankStatistics>(statistics).moments;
}

}  // namespace mixwell
