#pragma once

#include "families/distributions.hpp"
#include "families/linear/design.hpp"
#include "families/linear/quadratic.hpp"
#include "families/sums.hpp"

namespace mixwell {

/// Components that each have a linear predictor. Their statistics are a `Quadratic`, and then Σ r x.
class LinearDistributions : public Distributions {
 public:
  /// What a pass knows of a block. Each array has a column for each component.
  struct Work {
    /// x · β, and the log densities there.
    BlockArray predictors;
    BlockArray logDensities;
    /// What `evaluate` leaves for `weigh`.
    BlockArray kept;
    BlockArray responsibilities;
    /// The w of G, and the factors of x in b.
    BlockArray weights;
    BlockArray responses;
  };

  LinearDistributions(ColumnRange columns, Design terms, Matrix own)
      : Distributions(columns, static_cast<int>(own.cols())),
        design(std::move(terms)),
        coefficients(std::move(own)) {}

  void makeKernel(const Vector& logWeights, const KernelRules& rules, KernelSlot slot) const final;
  [[nodiscard]] double workPerRow() const final { return workFor(design); }
  static double workFor(const Design& design) { return 60.0 + design.size() * (8.0 + 2 * design.size()); }
  /// Least squares in 32 bits would lose a close fit.
  [[nodiscard]] double roundingGrowth(const Frame& /*frame*/) const final { return infinity; }
  [[nodiscard]] double expectedLogDensity(const FactorStatistics& statistics) const final {
    double total = 0;
    for (int j = 0; j < count(); ++j) {
      const Quadratic own{sumsOf(statistics)[0].col(j), design.size()};
      total += own[Quadratic::level] + varyingPartOfQ(j, own);
    }
    return total;
  }

  /// Finds the log densities from the predictors.
  virtual void evaluate(const Block& block, Work& work) const = 0;
  /// Finds the weights and the responses from the responsibilities. It takes the responsibilities from the
  /// rows that say nothing, and adds to the family's own single `sums`.
  virtual void weigh(const Block& block, Work& work, Matrix& sums) const = 0;
  /// Component `j`'s part of Q, less the constant.
  [[nodiscard]] virtual double varyingPartOfQ(int j, const Quadratic& sums) const {
    return sums.valueAt(coefficients.col(j));
  }

  Design design;
  /// A column for each component.
  Matrix coefficients;
};

/// The share of Newton's `step` to take in a Poisson or a logistic model, where the curvature changes by at
/// most the factor exp(δ) when a predictor moves by δ. If `reach` bounds the terms, the step is sure to raise
/// the likelihood. Without it, the step moves a typical row's predictor by no more than 1.
inline double dampingOf(const Vector& step, const Quadratic& sums, const Vector* reach) {
  if (reach == nullptr)
    return std::min(1.0, std::sqrt(sums.gram()(0, 0) / std::max(quadraticForm(sums.gram(), step), 1e-300)));
  const double greatest = std::max(reach->dot(step.cwiseAbs()), 1e-300);
  return std::log1p(greatest) / greatest;
}

}  // namespace mixwell
