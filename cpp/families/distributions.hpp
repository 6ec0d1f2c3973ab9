#pragma once

#include <memory>
#include <vector>

#include "data/schema.hpp"
#include "families/kernel.hpp"
#include "families/noise_box.hpp"
#include "numeric/random.hpp"
#include "numeric/task.hpp"

namespace mixwell {

class Distributions;
using SharedDistributions = std::shared_ptr<const Distributions>;

/// The parameters of k components of one family, over a range of a table's columns. They never change.
/// A `row` is always a whole row of the table, of which the family reads or writes its own columns.
class Distributions {
 public:
  Distributions(ColumnRange columns, int count) : columns_(columns), count_(count) {}
  virtual ~Distributions() = default;

  [[nodiscard]] ColumnRange columns() const { return columns_; }
  [[nodiscard]] int count() const { return count_; }
  /// The listed components, in that order.
  [[nodiscard]] virtual SharedDistributions select(const std::vector<int>& which) const = 0;
  /// The same distributions, written as nearly like `other` as they can be, where that is a matter of choice.
  /// Null if it is not.
  [[nodiscard]] virtual SharedDistributions alignedWith(const Distributions& /*other*/) const {
    return nullptr;
  }
  /// Writes what `Factor::unpack` reads.
  virtual void pack(Archive& archive) const = 0;
  /// Adds the estimates to a model's record, under the names that `Family::read` looks for.
  virtual void describe(const Schema& schema, Value& record) const = 0;

  // The E-step.

  /// Makes a kernel of the precision that is asked for. It refers to these distributions and to the rules.
  virtual void makeKernel(const Vector& logWeights, const KernelRules& rules, KernelSlot slot) const = 0;
  template <class T>
  [[nodiscard]] std::unique_ptr<Kernel<T>> kernel(const Vector& logWeights, const KernelRules& rules) const {
    std::unique_ptr<Kernel<T>> made;
    makeKernel(logWeights, rules, made);
    return made;
  }
  /// About how many floating-point operations a pass spends on one row for one component.
  [[nodiscard]] virtual double workPerRow() const { return 10.0 * columns_.width; }
  /// How much a pass in 32 bits magnifies the rounding of the parameters. It is infinite if such a pass would
  /// not be accurate enough.
  [[nodiscard]] virtual double roundingGrowth(const Frame& /*frame*/) const { return 1; }
  /// About the most that rounding in 64 bits can move a typical row's log density.
  [[nodiscard]] virtual double logDensityError() const { return 0; }
  /// The family's part of Q: Σⱼ Σᵢ rᵢⱼ log fⱼ(xᵢ).
  [[nodiscard]] virtual double expectedLogDensity(const FactorStatistics& statistics) const = 0;

  // Comparisons, which the search and the noise rule make. The defaults suit a family that has no outliers.

  /// The Kullback-Leibler divergence of component `i` from `other`'s component `j`.
  [[nodiscard]] virtual double divergence(int i, const Distributions& other, int j) const = 0;
  /// The probability that component `j` draws a row further out than this one.
  [[nodiscard]] virtual double tailProbability(int /*j*/, const double* /*row*/) const { return 1; }
  /// The probability that component `j` draws a row at which its density, over that of the box, is below
  /// exp(`logRatio`).
  [[nodiscard]] virtual double probabilityBelow(int /*j*/, double /*logRatio*/,
                                                const NoiseBox& /*box*/) const {
    return 1;
  }

  // Queries.

  /// Makes new rows fit to be scored. A cell that no component could have drawn becomes missing, and its row
  /// is added to `impossible`.
  virtual void admit(Records& /*rows*/, std::vector<int>& /*impossible*/) const {}
  virtual void draw(int j, Random& random, double* row) const = 0;
  /// Draws its own columns from the box.
  virtual void drawNoise(const NoiseBox& box, Random& random, double* row) const;
  /// The distributions of the listed columns alone, which are ascending, and of which at least one is its
  /// own.
  [[nodiscard]] virtual SharedDistributions marginal(const std::vector<int>& columns) const = 0;
  /// The same for the `missing` columns of a row, given its others.
  [[nodiscard]] virtual SharedDistributions conditional(const std::vector<int>& missing,
                                                        const Records& /*row*/) const {
    return marginal(missing);
  }
  /// Writes the best guess at each missing cell, in the original units. `responsibilities` and `cells` have a
  /// column for each of the rows, in the order stored.
  virtual Task<> impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                        Matrix& cells) const = 0;
  /// Writes the variance of each numeric column under each component, which has a column of `variances`.
  virtual void writeVariances(Matrix& /*variances*/) const {}
  /// The distributions of `axes`ᵀ (x − origin), for numeric columns x. Null if the axes are not independent.
  [[nodiscard]] virtual SharedDistributions project(const Vector& /*origin*/, const Matrix& /*axes*/) const {
    return nullptr;
  }
  /// Fills the columns of `points` with draws from the components in turn, by which to integrate over them.
  /// Multiplies each point's mass by how much more of its component it stands for than a plain draw would.
  /// `normals` has a standard normal number for each cell.
  virtual Task<> drawStrata(const double* normals, Random& random, Matrix& points, Vector& masses) const;
  /// The fewest such points that a component needs.
  [[nodiscard]] virtual int minStrata() const { return 32; }

  /// Whether its densities include each row's own weights of the components, so that a mixture adds none.
  bool setsWeights = false;

 private:
  ColumnRange columns_;
  int count_;
};

}  // namespace mixwell
