#pragma once

#include "families/distributions.hpp"
#include "families/gaussian/gaussians.hpp"
#include "families/gaussian/shells.hpp"

namespace mixwell {

/// Gaussian components over the numeric columns. Any other elliptical family derives from it, and says how
/// its density falls with the squared Mahalanobis distance.
class GaussianDistributions : public Distributions {
 public:
  explicit GaussianDistributions(Gaussians own)
      : Distributions({0, own.width()}, own.count()), gaussians(std::move(own)) {}

  [[nodiscard]] SharedDistributions select(const std::vector<int>& which) const override;
  void pack(Archive& archive) const override;
  void describe(const Schema& schema, Value& record) const override;

  void makeKernel(const Vector& logWeights, const KernelRules& rules, KernelSlot slot) const override;
  [[nodiscard]] double workPerRow() const override;
  [[nodiscard]] double roundingGrowth(const Frame& frame) const override;
  [[nodiscard]] double logDensityError() const override { return gaussians.logDensityError(); }
  [[nodiscard]] double expectedLogDensity(const FactorStatistics& statistics) const override;

  [[nodiscard]] double divergence(int i, const Distributions& other, int j) const override;
  [[nodiscard]] double tailProbability(int j, const double* row) const override;
  [[nodiscard]] double probabilityBelow(int j, double logRatio, const NoiseBox& box) const override;

  void admit(Records& rows, std::vector<int>& impossible) const override;
  void draw(int j, Random& random, double* row) const override;
  [[nodiscard]] SharedDistributions marginal(const std::vector<int>& columns) const override;
  [[nodiscard]] SharedDistributions conditional(const std::vector<int>& missing,
                                                const Records& row) const override;
  Task<> impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                Matrix& cells) const override;
  void writeVariances(Matrix& variances) const override;
  [[nodiscard]] SharedDistributions project(const Vector& origin, const Matrix& axes) const override;
  Task<> drawStrata(const double* normals, Random& random, Matrix& points, Vector& masses) const override;

  /// The same family, with other means and covariances.
  [[nodiscard]] virtual SharedDistributions with(Gaussians other) const;
  /// Component `j`'s log density at that squared distance, less the peak of its Gaussian.
  [[nodiscard]] virtual double falloff(int /*j*/, double distance) const { return -distance / 2; }

  Gaussians gaussians;

 protected:
  /// The inverse of `falloff`. It is negative for a level above the peak.
  [[nodiscard]] virtual double distanceAt(int /*j*/, double level) const { return -2 * level; }
  /// The probability of a draw that lies beyond that squared distance.
  [[nodiscard]] virtual double probabilityBeyond(int j, double distance) const;
  /// `count` shells from the centre outwards, of which the components take one each in turn.
  [[nodiscard]] virtual std::vector<Shell> shells(int count) const;
  /// The factor by which a draw is further from the mean than a Gaussian's would be.
  [[nodiscard]] virtual double drawStretch(int /*j*/, Random& /*random*/) const { return 1; }
  /// Whether a cell has a mean once a logarithm is undone. If not, its centre stands in.
  [[nodiscard]] virtual bool hasExponentialMoments() const { return true; }
};

inline const Gaussians& gaussiansOf(const Distributions& distributions) {
  return as<GaussianDistributions>(distributions).gaussians;
}

/// About how many floating-point operations a pass spends on one row for one Gaussian.
inline double gaussianWork(int width, bool diagonal) { return width * (diagonal ? 10.0 : 8.0 + 2 * width); }

/// Pulls in cells so far out that their squares would overflow. They stay far beyond every component.
void pullIn(Records& rows, const Frame& frame);

/// The mean in the original units of a cell that is N(mean, variance) on the transformed scale.
double originalMean(Transform transform, double mean, double variance);

/// Whether 32 bits are enough for a column whose variance is `relative` times that of the frame, and
/// `inflation` times its variance given the other columns. Sums lose that factor of their accuracy.
inline bool suitsSinglePrecision(double inflation, double relative) {
  return !(inflation > 1000 || relative < 1e-12 || relative > 1e12);
}

/// The growth of rounding, if a mean lies at most that squared distance from the frame's centre. A cell is
/// rounded by 6e-8 of its distance from the centre. At 500 standard deviations of its Gaussian that moves the
/// row by 3e-5 of one, and the log-likelihood by well under 1e-7 a row once errors average.
inline double roundingGrowthAt(double squared) {
  return squared <= 500 * 500 ? 1 + std::sqrt(squared) : infinity;
}

/// A frame for rows near the heaviest of these Gaussians.
Frame frameAround(const Gaussians& gaussians, const Vector& weights);

}  // namespace mixwell
