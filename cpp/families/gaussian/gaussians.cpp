#include "families/gaussian/gaussians.hpp"

#include <cmath>
#include <utility>

namespace mixwell {
namespace {

bool allDiagonal(const Matrix& stack, int d) {
  for (Index j = 0; j < stack.cols(); ++j) {
    for (int c = 1; c < d; ++c) {
      for (int r = 0; r < c; ++r) {
        if (stack(c * d + r, j) != 0) return false;
      }
    }
  }
  return true;
}

/// `invertPositive` for a diagonal matrix, writing into zeros.
std::optional<double> invertDiagonal(const double* matrix, Index d, double* whitener, double* inverse) {
  double logDeterminant = 0;
  for (Index i = 0; i < d * d; i += d + 1) {
    if (!(matrix[i] > 0) || !std::isnormal(matrix[i])) return std::nullopt;
    inverse[i] = 1 / matrix[i];
    whitener[i] = std::sqrt(inverse[i]);
    logDeterminant += std::log(matrix[i]);
  }
  return logDeterminant;
}

}  // namespace

std::optional<Gaussians> Gaussians::from(Matrix means, Matrix covariances) {
  const auto d = static_cast<int>(means.rows());
  const Index k = means.cols();
  const Index cells = covariances.rows();
  const bool diagonal = allDiagonal(covariances, d);
  Gaussians result{std::move(means),
                   std::move(covariances),
                   Matrix::Zero(cells, k),
                   Matrix::Zero(cells, k),
                   Vector(k),
                   std::vector<int>(k),
                   diagonal};
  for (Index j = 0; j < k; ++j) {
    const double* covariance = result.covariances.col(j).data();
    double* whitener = result.whiteners.col(j).data();
    double* precision = result.precisions.col(j).data();
    if (j > 0 && std::equal(covariance, covariance + cells, covariance - cells)) {
      std::copy_n(whitener - cells, cells, whitener);
      std::copy_n(precision - cells, cells, precision);
      result.logDeterminants[j] = result.logDeterminants[j - 1];
      continue;
    }
    const auto logDeterminant = diagonal ? invertDiagonal(covariance, d, whitener, precision)
                                         : invertPositive(covariance, d, whitener, precision);
    if (!logDeterminant) return std::nullopt;
    result.logDeterminants[j] = *logDeterminant;
  }
  return result;
}

Gaussians Gaussians::alike(const Matrix& means, const Matrix& covariance) {
  return from(means, covariance.reshaped().replicate(1, means.cols())).value();
}

bool Gaussians::areTied() const {
  const double* const first = covariances.data();
  return count() > 1 && std::equal(first + covariances.rows(), first + covariances.size(), first);
}

double Gaussians::logDensityError() const {
  constexpr double rounding = 16 * std::numeric_limits<double>::epsilon();
  double error = 0;
  for (int c = 0; c < width(); ++c) {
    const double farthest = means.row(c).cwiseAbs().maxCoeff();
    double worst = 0;
    for (int j = 0; j < count(); ++j) {
      // Inverting loses the factor by which a column's variance exceeds its variance given the others.
      // Subtracting a mean loses its distance from the origin, in standard deviations.
      const double own = precision(j)(c, c);
      worst = std::max(worst, covariance(j)(c, c) * own + farthest * std::sqrt(own));
    }
    error += rounding * worst;
  }
  return error;
}

double Gaussians::divergence(int i, const Gaussians& other, int j) const {
  return 0.5 * (other.distance(j, means.col(i)) + other.precisions.col(j).dot(covariances.col(i)) - width() +
                other.logDeterminants[j] - logDeterminants[i]);
}

void Gaussians::colour(int j, double* z) const {
  // Uᵀ (x − μ) = z, by forward substitution.
  const ConstSquare u = whitener(j);
  for (int c = 0; c < width(); ++c) z[c] = (z[c] - (diagonal ? 0 : dot(u.col(c).data(), z, c))) / u(c, c);
  for (int c = 0; c < width(); ++c) z[c] += means(c, j);
}

Matrix Gaussians::pooledCovariance(const Vector& weights) const {
  Matrix pooled = Matrix::Zero(width(), width());
  for (int j = 0; j < count(); ++j) pooled += weights[j] * covariance(j);
  return pooled / weights.sum();
}

Gaussians Gaussians::select(const std::vector<int>& which) const {
  Gaussians result{selectColumns(means, which),
                   selectColumns(covariances, which),
                   selectColumns(whiteners, which),
                   selectColumns(precisions, which),
                   logDeterminants(which),
                   {},
                   diagonal};
  for (const int j : which) result.floored.push_back(floored[j]);
  return result;
}

}  // namespace mixwell
