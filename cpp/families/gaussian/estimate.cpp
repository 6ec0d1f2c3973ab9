#include "families/gaussian/estimate.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

/// Below this count a component is empty: its mean and scatter are rounding error.
constexpr double minCount = 1e-250;
/// No covariance is let come closer than this to singular, relative to its own variances.
constexpr double minEigenvalue = 1e-11;

/// A matrix in units of the floor's standard deviations.
Matrix inFloorUnits(const Matrix& matrix, const Vector& floor) {
  const Vector factors = floor.cwiseSqrt().cwiseInverse();
  return matrix.cwiseProduct(factors.lazyProduct(factors.transpose()));
}

/// The factor by which Gaussian `j`'s covariance must grow to clear the floor; at most 1 if it does.
double shortfall(const Gaussians& gaussians, int j, const Vector& floor) {
  const ConstSquare precision = gaussians.precision(j);
  double trace = 0;
  double largest = 0;
  for (Index c = 0; c < floor.size(); ++c) {
    trace += precision(c, c) * floor[c];
    largest = std::max(largest, precision(c, c) * floor[c]);
  }
  // The factor is the greatest eigenvalue of F^½ Σ⁻¹ F^½, which is at most its trace.
  if (gaussians.diagonal || trace <= 1) return largest;
  return spectrum(inFloorUnits(precision, floor.cwiseInverse())).values.maxCoeff();
}

/// Raises the eigenvalues that are below the floor to it, which gives the likeliest covariance above it.
bool raise(Square covariance, const Structure& structure, const Vector& floor) {
  const Index d = floor.size();
  if (structure.shape == Sharing::identity) {
    if (covariance.trace() / static_cast<double>(d) >= floor.maxCoeff()) return false;
    covariance.diagonal().setConstant(floor.maxCoeff());
    return true;
  }
  if (structure.diagonal()) {
    const bool low = (covariance.diagonal().array() < floor.array()).any();
    covariance.diagonal() = covariance.diagonal().cwiseMax(floor);
    return low;
  }
  const Vector least = floor.cwiseMax(minEigenvalue * covariance.diagonal());
  const Spectrum own = spectrum(inFloorUnits(covariance, least));
  if (own.values[0] >= 1) return false;
  covariance += inFloorUnits(compose(own.vectors, (1 - own.values.array()).max(0)), least.cwiseInverse());
  return true;
}

/// The scatters are raised to the floor, and the structure is fitted to them. That is exact when everything
/// is shared, or nothing. Otherwise sharing can pull a covariance down again, and its volume makes up for it.
std::optional<Gaussians> onFloor(Moments moments, const Constraints& constraints, const Gaussians* previous) {
  const auto& [structure, floor] = constraints;
  const int k = moments.count();
  const bool pooled = !structure.has(Sharing::variable);
  std::vector<int> floored(k);
  Matrix covariances = pooled ? Matrix(moments.pooledCovariance())
                              : Matrix(moments.scatters * moments.counts.cwiseInverse().asDiagonal());
  for (int j = 0; j < k; ++j) {
    floored[j] = pooled && j > 0
                     ? floored[0]
                     : static_cast<int>(raise(square(covariances, j, moments.width()), structure, floor));
    moments.scatters.col(j) = moments.counts[j] * covariances.col(pooled ? 0 : j);
  }
  auto gaussians = Gaussians::from(moments.means, likeliestCovariances(structure, moments, previous));
  if (gaussians && !pooled && structure.has(Sharing::equal)) {
    Vector factors(k);
    for (int j = 0; j < k; ++j) {
      factors[j] = std::max(1.0, shortfall(*gaussians, j, floor));
      floored[j] = static_cast<int>(floored[j] != 0 || factors[j] > 1);
    }
    if (structure.volume == Sharing::equal) factors.setConstant(factors.maxCoeff());
    gaussians = Gaussians::from(moments.means, gaussians->covariances * factors.asDiagonal());
  }
  if (gaussians) gaussians->floored = floored;
  return gaussians;
}

/// The likeliest Gaussians with no floor, if they happen to clear it.
std::optional<Gaussians> aboveFloor(const Moments& moments, const Constraints& constraints,
                                    const Gaussians* previous) {
  auto gaussians =
      Gaussians::from(moments.means, likeliestCovariances(constraints.structure, moments, previous));
  for (int j = 0; gaussians && constraints.floor.size() > 0 && j < moments.count(); ++j) {
    if (shortfall(*gaussians, j, constraints.floor) > 1) return std::nullopt;
  }
  return gaussians;
}

/// Whether each standard deviation is more than the rounding error of the means.
bool isResolved(const Gaussians& gaussians) {
  for (int c = 0; c < gaussians.width(); ++c) {
    double error = 0;
    for (int j = 0; j < gaussians.count(); ++j)
      error = std::max(error, 4e-16 * std::abs(gaussians.means(c, j)));
    for (int j = 0; j < gaussians.count(); ++j) {
      if (gaussians.covariance(j)(c, c) <= error * error) return false;
    }
  }
  return true;
}

/// The last resort, for scatter too ill-conditioned to have axes: spheres, which every structure allows.
std::optional<Gaussians> spheres(const Moments& moments, const Vector& floor) {
  return onFloor(moments, {{Sharing::equal, Sharing::identity, Sharing::identity}, floor}, nullptr);
}

}  // namespace

std::optional<Gaussians> estimateGaussians(Moments moments, const Constraints& constraints,
                                           const Gaussians* previous) {
  const bool textbook = constraints.floor.size() == 0;
  for (int j = 0; j < moments.count(); ++j) {
    if (moments.counts[j] >= minCount) continue;
    if (textbook) return std::nullopt;
    // An empty component stays as it was.
    moments.counts[j] = 1e-30;
    moments.scatters.col(j).setZero();
    if (previous == nullptr) continue;
    moments.means.col(j) = previous->means.col(j);
    moments.scatters.col(j) = moments.counts[j] * previous->covariances.col(j);
  }
  auto gaussians = aboveFloor(moments, constraints, previous);
  if (textbook) return gaussians && isResolved(*gaussians) ? gaussians : std::nullopt;
  if (gaussians) return gaussians;

  gaussians = onFloor(moments, constraints, previous);
  if (previous == nullptr) return gaussians ? gaussians : spheres(moments, constraints.floor);
  Gaussians moved = *previous;
  moved.means = moments.means;
  if (gaussians && moments.expectedLogDensity(*gaussians) >= moments.expectedLogDensity(moved))
    return gaussians;
  if (gaussians) moved.floored = gaussians->floored;
  return moved;
}

std::optional<Gaussians> projectGaussians(Moments moments, const Constraints& constraints,
                                          const Gaussians* nearby) {
  if (std::ranges::count(nearby->floored, 1) == 0) return aboveFloor(moments, constraints, nearby);
  auto gaussians = onFloor(std::move(moments), constraints, nearby);
  for (int j = 0; gaussians && j < nearby->count(); ++j) {
    // Losing most of a volume at once is the jump's doing, not the data's.
    if (gaussians->logDeterminants[j] < nearby->logDeterminants[j] - 2) return std::nullopt;
  }
  return gaussians;
}

}  // namespace mixwell
