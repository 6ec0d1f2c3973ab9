#include "models/regression/regression.hpp"

#include <cmath>

namespace mixwell {
namespace {

/// The objective is flat in the logarithm of a variance that is far too small, so a jump must not land there.
constexpr double longestLogJump = 1.5;

Moments centred(const Matrix& scatter, double count) {
  return {Vector::Constant(1, count), Matrix::Zero(scatter.rows(), 1), scatter.reshaped()};
}

}  // namespace

Matrix masked(const Matrix& matrix, const Vector& kept, double diagonal) {
  return Matrix::NullaryExpr(matrix.rows(), matrix.cols(), [&](Index r, Index c) {
    if (kept[r] != 0 && kept[c] != 0) return (matrix(r, c) + matrix(c, r)) / 2;
    return r == c ? diagonal : 0;
  });
}

std::optional<Regression> Regression::from(Matrix coefficients, const Matrix& covariance) {
  Vector noisy = (covariance.diagonal().array() != 0).cast<double>();
  auto noise = Gaussians::from(Matrix::Zero(covariance.rows(), 1), masked(covariance, noisy, 1).reshaped());
  if (!noise) return std::nullopt;
  return Regression{std::move(coefficients), std::move(*noise), std::move(noisy)};
}

Matrix Regression::covariance() const { return masked(noise.covariance(0), noisy); }

Residuals Residuals::zero(const Matrix& origin) {
  return {origin,
          0,
          Matrix::Zero(origin.rows(), origin.rows()),
          Matrix::Zero(origin.rows(), origin.cols()),
          Matrix::Zero(origin.cols(), origin.cols()),
          Matrix::Zero(origin.rows(), origin.rows())};
}

Moments Residuals::from(const Regression& regression) const {
  // With Δ = B − origin, the scatter gains Δ inputs Δᵀ − 2 cross Δᵀ. `masked` makes it symmetric.
  const Matrix shift = regression.coefficients - origin;
  const Matrix scatter = squares + product(product(shift, inputs) - 2 * cross, shift.transpose());
  return centred(masked(scatter, regression.noisy, count), count);
}

Constraints RegressionRules::constraints(const Regression& regression) const {
  const Structure structure = Structure::named(diagonal ? "diag" : "full").value();
  return {structure.forWidth(regression.noise.width()),
          (regression.noisy.array() != 0).select(floorShare * outputScale.cwiseAbs2(), floorShare)};
}

Regression RegressionRules::estimate(const Residuals& residuals, const Regression& previous) const {
  Regression next = previous;
  if (const auto inputs = learnsCoefficients ? invertPositive(residuals.inputs) : std::nullopt) {
    next.coefficients =
        residuals.origin + next.noisy.asDiagonal() * product(residuals.cross, inputs->inverse);
  }
  if (learnsNoise)
    next.noise = estimateGaussians(residuals.from(next), constraints(next), &previous.noise).value();
  return next;
}

int RegressionRules::parameterCount(const Regression& regression) const {
  const auto outputs = static_cast<int>(regression.noisy.sum());
  const int noise = diagonal ? outputs : outputs * (outputs + 1) / 2;
  return (learnsCoefficients ? outputs * static_cast<int>(inputScale.size()) : 0) + (learnsNoise ? noise : 0);
}

/// Such a variance lies on a plateau, which EM would take for the top. In its own units, `shown` counts the
/// rows' worth that the data says of it, and grows in proportion to it.
bool RegressionRules::revive(const Residuals& residuals, Regression& regression) const {
  if (!learnsNoise) return false;
  Matrix u = regression.noise.whitener(0);
  const Matrix scatter = congruence(residuals.from(regression).scatter(0), u);
  const Matrix shown = congruence(residuals.shown, u);
  bool lifted = false;
  for (Index c = 0; c < u.cols(); ++c) {
    const double room = std::pow(u(c, c) * outputScale[c], 2);
    if (regression.noisy[c] == 0 || shown(c, c) > 0.1 || scatter(c, c) <= residuals.count || room < 100)
      continue;
    u.col(c) /= std::sqrt(std::min(room, std::sqrt(residuals.count) / shown(c, c)));
    lifted = true;
  }
  const auto covariance = lifted ? invertPositive(product(u, u.transpose())) : std::nullopt;
  if (!covariance) return false;
  regression.noise = estimateGaussians(centred(masked(covariance->inverse, regression.noisy, 1), 1),
                                       constraints(regression), nullptr)
                         .value();
  return true;
}

/// Calls `coefficient(r, c, unit)`, `logDiagonal(c)` and `ratio(r, c, unit)` in the order of the coordinates.
void RegressionRules::forEachCoordinate(const auto& coefficient, const auto& logDiagonal,
                                        const auto& ratio) const {
  for (int c = 0; learnsCoefficients && c < inputScale.size(); ++c) {
    for (int r = 0; r < outputScale.size(); ++r) coefficient(r, c, outputScale[r] / inputScale[c]);
  }
  for (int c = 0; learnsNoise && c < outputScale.size(); ++c) {
    logDiagonal(c);
    for (int r = 0; !diagonal && r < c; ++r) ratio(r, c, outputScale[c] / outputScale[r]);
  }
}

void RegressionRules::flatten(const Regression& regression, std::vector<double>& flat) const {
  const ConstSquare u = regression.noise.whitener(0);
  forEachCoordinate([&](int r, int c, double unit) { flat.push_back(regression.coefficients(r, c) / unit); },
                    [&](int c) { flat.push_back(std::log(u(c, c))); },
                    [&](int r, int c, double unit) { flat.push_back(u(r, c) / u(c, c) / unit); });
}

/// Q = n Σ log Uᵢᵢ − ½ tr(Uᵀ S U), for the whitener U and the scatter S.
void RegressionRules::gradient(const Residuals& residuals, const Regression& regression,
                               std::vector<double>& flat) const {
  const ConstSquare u = regression.noise.whitener(0);
  const Matrix cross =
      residuals.cross - product(regression.coefficients - residuals.origin, residuals.inputs);
  const Matrix pull = product(regression.noise.precision(0), cross);
  const Matrix spread = product(residuals.from(regression).scatter(0), u);
  forEachCoordinate(
      [&](int r, int c, double unit) { flat.push_back(regression.noisy[r] * pull(r, c) * unit); },
      [&](int c) { flat.push_back(residuals.count - u.col(c).dot(spread.col(c))); },
      [&](int r, int c, double unit) { flat.push_back(-spread(r, c) * u(c, c) * unit); });
}

std::optional<Regression> RegressionRules::restore(const double*& next, const Regression& nearby) const {
  Regression result = nearby;
  Matrix u = nearby.noise.whitener(0);
  bool close = true;
  forEachCoordinate([&](int r, int c, double unit) { result.coefficients(r, c) = *next++ * unit; },
                    [&](int c) {
                      close = close && std::abs(*next - std::log(u(c, c))) < longestLogJump;
                      u(c, c) = std::exp(*next++);
                    },
                    [&](int r, int c, double unit) { u(r, c) = *next++ * u(c, c) * unit; });
  if (!close || !std::isfinite(result.coefficients.sum())) return std::nullopt;
  if (!learnsNoise) return result;

  const auto covariance = invertPositive(product(u, u.transpose()));
  if (!covariance) return std::nullopt;
  auto noise = projectGaussians(centred(masked(covariance->inverse, result.noisy, 1), 1), constraints(result),
                                &nearby.noise);
  if (!noise) return std::nullopt;
  result.noise = std::move(*noise);
  return result;
}

}  // namespace mixwell
