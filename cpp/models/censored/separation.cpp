#include "models/censored/separation.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

/// A length below this share of another is rounding error. Its square is about all that a Gram matrix holds.
constexpr double negligibleLength = 1e-6;

/// The changes of the slopes that leave the line level across some rows.
struct LevelChanges {
  /// One of those rows' inputs, and a unit for each input.
  Vector origin;
  Vector units;
  /// An orthonormal basis of the changes, in those units.
  Matrix basis;
};

Task<LevelChanges> levelChanges(const Observations& rows, const std::vector<int>& listed) {
  constexpr Index stretch = 128;
  const Index width = rows.inputs.rows() - 1;
  // Offsets from one of the rows are exactly 0 in a column that is constant among them.
  const Vector origin = rows.inputs.col(listed[0]).tail(width);
  Matrix gram = Matrix::Zero(width, width);
  for (Index first = 0; first < std::ssize(listed); first += stretch) {
    Matrix offsets(width, std::min(stretch, std::ssize(listed) - first));
    for (Index i = 0; i < offsets.cols(); ++i)
      offsets.col(i) = rows.inputs.col(listed[first + i]).tail(width) - origin;
    gram += compose(offsets, Vector::Ones(offsets.cols()));
    co_await Checkpoint(static_cast<double>(stretch * width * (20 + width)));
  }
  const Vector units =
      (gram.diagonal().array() > 0).select(gram.diagonal(), rows.gram.diagonal().tail(width)).cwiseSqrt();
  gram = units.cwiseInverse().asDiagonal() * gram * units.cwiseInverse().asDiagonal();
  const double least = negligibleLength * negligibleLength;
  // No eigenvalue is below 1 / trace(A⁻¹), which is far cheaper than the spectrum.
  if (const auto inverse = invertPositive(gram); inverse && inverse->inverse.trace() * least < 1)
    co_return LevelChanges{origin, units, Matrix(width, 0)};
  const Spectrum axes = spectrum(gram);
  co_return LevelChanges{origin, units, axes.vectors.leftCols((axes.values.array() < least).count())};
}

/// Lawson and Hanson's inner loop. Moves the `weights` of the `chosen` normals to those that make
/// ‖target + Σ weight × normal‖ least, and drops each that reaches 0 on the way. Returns false if the normals
/// depend on one another.
bool settleWeights(const Matrix& normals, const Vector& target, std::vector<int>& chosen, Vector& weights) {
  while (!chosen.empty()) {
    const Matrix across = selectColumns(normals, chosen).transpose();
    const auto inverse = invertPositive(product(across, across.transpose()));
    if (!inverse) return false;
    const Vector wanted = -product(inverse->inverse, product(across, target));
    double reach = 1;
    int blocking = -1;
    for (int i = 0; i < wanted.size(); ++i) {
      const double room = wanted[i] < 0 ? weights[chosen[i]] / (weights[chosen[i]] - wanted[i]) : 1;
      if (room < reach) blocking = i;
      reach = std::min(reach, room);
    }
    for (int i = 0; i < wanted.size(); ++i)
      weights[chosen[i]] = std::lerp(weights[chosen[i]], wanted[i], reach);
    if (blocking < 0) break;
    weights[chosen[blocking]] = 0;
    chosen.erase(chosen.begin() + blocking);
  }
  return true;
}

/// For a direction u that has normal · u ≥ 0 for all the unit `normals`, each normal · u / ‖u‖; or nothing,
/// if only u = 0 has. This u is the nearest such direction to the normals' mean. It is the residual of a
/// non-negative least squares problem, for which Eigen's solver would need a matrix of rows × rows.
Task<Vector> marginsOfSeparation(const Matrix& normals) {
  const Vector target = normals.rowwise().mean();
  Vector weights = Vector::Zero(normals.cols());
  std::vector<int> chosen;
  // The method ends after about one step for each dimension. The bound only keeps rounding from making a
  // cycle.
  for (Index step = 0; step < 20 * normals.rows(); ++step) {
    Vector direction = target;
    for (const int i : chosen) direction += weights[i] * normals.col(i);
    if (direction.norm() * static_cast<double>(normals.cols()) < 1e3 * negligibleLength) break;
    const Vector margins = product(direction.normalized().transpose(), normals).transpose();
    int worst = 0;
    if (margins.minCoeff(&worst) > -negligibleLength) co_return margins;
    chosen.push_back(worst);
    if (!settleWeights(normals, target, chosen, weights)) break;
    co_await Checkpoint(4.0 * static_cast<double>(normals.size()) + std::pow(normals.rows(), 3));
  }
  co_return Vector();
}

/// Those of the rows `atLimits` that some of the `changes` separate.
Task<std::vector<bool>> separatedRows(const Observations& rows, const Limits& limits,
                                      const std::vector<int>& atLimits, const LevelChanges& changes) {
  // A normal says how far each change moves the line outwards at its row.
  Matrix normals(changes.basis.cols(), atLimits.size());
  std::vector<int> movable;
  for (const int row : atLimits) {
    const Vector offset =
        (rows.inputs.col(row).tail(changes.origin.size()) - changes.origin).cwiseQuotient(changes.units);
    const Vector normal = product(offset.transpose(), changes.basis).transpose();
    co_await Checkpoint(500.0 + 2.0 * static_cast<double>(changes.basis.size()));
    if (normal.norm() <= negligibleLength * offset.norm()) continue;
    normals.col(std::ssize(movable)) =
        (rows.responses[row] <= limits.of(row).lower ? -1 : 1) * normal.normalized();
    movable.push_back(row);
  }
  normals.conservativeResize(Eigen::NoChange, std::ssize(movable));

  // A large enough step along one direction makes room for any other at the rows that it separates. So they
  // are left out of the search for the next.
  std::vector<bool> separated(rows.responses.size());
  while (!movable.empty()) {
    const Vector margins = co_await marginsOfSeparation(normals);
    std::vector<int> left;
    for (int i = 0; i < margins.size(); ++i) {
      separated[movable[i]] = margins[i] > negligibleLength;
      if (!separated[movable[i]]) left.push_back(i);
    }
    if (std::ssize(left) == margins.size()) break;
    normals = selectColumns(normals, left);
    std::erase_if(movable, [&](int row) { return separated[row]; });
  }
  co_return separated;
}

}  // namespace

Task<std::vector<int>> separatingColumns(const Observations& rows, const Limits& limits) {
  std::vector<int> binding;
  std::vector<int> atLimits;
  for (int row = 0; row < rows.responses.size(); ++row)
    (limits.of(row).isReachedBy(rows.responses[row]) ? atLimits : binding).push_back(row);
  std::vector<int> columns;
  if (binding.empty() || atLimits.empty()) co_return columns;
  const LevelChanges changes = co_await levelChanges(rows, binding);
  if (changes.basis.cols() == 0) co_return columns;

  const std::vector<bool> separated = co_await separatedRows(rows, limits, atLimits, changes);
  if (std::erase_if(atLimits, [&](int row) { return separated[row]; }) == 0) co_return columns;
  binding.insert(binding.end(), atLimits.begin(), atLimits.end());
  const Matrix undetermined = (co_await levelChanges(rows, binding)).basis;
  for (int c = 0; c < undetermined.rows(); ++c) {
    if (undetermined.row(c).norm() > negligibleLength) columns.push_back(c);
  }
  co_return columns;
}

}  // namespace mixwell
