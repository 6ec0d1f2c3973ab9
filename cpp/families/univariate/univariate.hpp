#pragma once

#include <memory>

#include "data/rows.hpp"
#include "data/schema.hpp"
#include "numeric/random.hpp"

namespace mixwell {

/// No probability or rate is estimated lower than this, so that no new row is impossible.
inline constexpr double minProbability = 1e-15;

/// Probabilities in proportion to each column of weights.
inline Matrix toProbabilities(const Matrix& weights) {
  const Matrix positive = weights.cwiseMax(1e-300);
  return (positive * positive.colwise().sum().cwiseInverse().asDiagonal()).cwiseMax(minProbability);
}

class Univariate;
using SharedUnivariate = std::shared_ptr<const Univariate>;

/// The distribution of one column, in an exponential family: log f(x) = η(θ) · t(x). The first entry of t is
/// 1, so that its sum counts the observed cells. Any term of log f that has no parameter in it is an entry of
/// t too.
///
/// It has no parameters of its own. Each member works on k components at once, which are the columns of its
/// matrices.
class Univariate {
 public:
  struct Span {
    double first = 0;
    int size = 0;
  };

  virtual ~Univariate() = default;

  /// The values that a cell may have.
  [[nodiscard]] virtual Support support() const = 0;
  /// The free parameters of one component.
  [[nodiscard]] virtual int parameterCount() const = 0;

  /// log f, with a row for each component and a column for each cell. No cell is missing.
  [[nodiscard]] virtual Matrix logDensities(const Vector& cells, const Matrix& parameters) const = 0;
  /// Σ r t(x). The responsibilities are shaped like the log densities, and were found at those `parameters`.
  [[nodiscard]] virtual Matrix statistics(const Vector& cells, const Matrix& responsibilities,
                                          const Matrix& parameters) const = 0;
  /// A pass looks these whole numbers up in a table, and works out any other cells one by one.
  [[nodiscard]] virtual Span tabulated(const Matrix& parameters) const = 0;

  /// The parameters that suit these means of t.
  [[nodiscard]] virtual Matrix estimate(const Matrix& means) const = 0;
  /// The M-step, where that differs.
  [[nodiscard]] virtual Matrix maximize(const Matrix& means) const { return estimate(means); }
  /// η, and the mean of t.
  [[nodiscard]] virtual Matrix naturalParameters(const Matrix& parameters) const = 0;
  [[nodiscard]] virtual Matrix meanStatistics(const Matrix& parameters) const = 0;
  /// One component that makes no cell unlikely.
  [[nodiscard]] virtual Matrix broad() const = 0;

  /// Coordinates in which one row has an information of about 1, and every point is valid.
  [[nodiscard]] virtual Matrix flatten(const Matrix& parameters) const = 0;
  [[nodiscard]] virtual Matrix restore(const Matrix& flat) const = 0;
  /// That of η · `sums`, in those coordinates.
  [[nodiscard]] virtual Matrix gradient(const Matrix& sums, const Matrix& parameters) const = 0;

  /// A point for each cell, as the rows of a matrix, with a variance of about 1 within a component.
  [[nodiscard]] virtual Matrix coordinates(const Vector& cells) const = 0;
  /// Whether a partition of the rows leaves components on the boundary, from which EM cannot move them.
  [[nodiscard]] virtual bool sticksAtBoundary() const { return false; }

  /// Where the likelihood is unbounded: a copy with the limits that a sample of the column calls for.
  /// Otherwise null.
  [[nodiscard]] virtual SharedUnivariate boundedFor(const Records& /*sample*/, int /*column*/) const {
    return nullptr;
  }

  /// The most that one row's log density can owe to rounding, in a component with those parameters.
  [[nodiscard]] virtual double gainFromRounding(const Vector& /*parameters*/) const { return 0; }

  [[nodiscard]] virtual double draw(const Vector& parameters, Random& random) const = 0;
  /// The best guess at a missing cell, from the mean of t that its row leads one to expect.
  [[nodiscard]] virtual double guess(const Vector& mean) const = 0;

  /// Adds the parameters to the column's record in `distributions`, and reads them from it. If the record has
  /// estimates already, an angle is written as near to its old value as it can be.
  virtual void describe(const Matrix& parameters, Value& record) const = 0;
  [[nodiscard]] virtual Matrix read(const Field& record) const = 0;
};

}  // namespace mixwell
