#include "families/student/tails.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "numeric/special.hpp"

namespace mixwell {

double logPeakRatio(double degrees, int width) {
  return std::lgamma((degrees + width) / 2) - std::lgamma(degrees / 2) - 0.5 * width * std::log(degrees / 2);
}

double clampDegrees(double degrees, double before) {
  return std::clamp(degrees, std::min(minDegrees, before), std::max(maxDegrees, before));
}

void Tails::addPeaks(const Matrix& byMissing, const Vector& nu) {
  for (int j = 0; j < nu.size(); ++j) {
    const double half = nu[j] / 2;
    for (int missing = 0; missing < byMissing.rows(); ++missing) {
      const double rows = byMissing(missing, j);
      if (rows == 0) continue;
      const auto observed = static_cast<int>(byMissing.rows() - 1 - missing);
      const double shape = half + 0.5 * observed;
      counts[j] += rows;
      sums(degrees, j) += rows * nu[j];
      sums(level, j) += rows * logPeakRatio(nu[j], observed);
      sums(slope, j) += rows * half * (digamma(shape) - digamma(half));
      sums(curvature, j) -= rows * half * half * (trigamma(shape) - trigamma(half));
    }
    sums(curvature, j) -= sums(slope, j);
  }
}

double Tails::stiffness(int j) const {
  return std::max({sums(curvature, j), std::abs(sums(slope, j)) / std::numbers::ln2, 1e-300});
}

double Tails::newtonStep(int j) const { return sums(slope, j) / stiffness(j); }

double Tails::safeStep(int j) const { return sums(slope, j) / std::max(2 * counts[j], stiffness(j)); }

Vector Tails::expansions(const Vector& weighted, const Vector& nu, bool ownVolumes) const {
  Vector factors = Vector::Constant(nu.size(), sums.row(degrees).sum() / nu.dot(weighted));
  for (int j = 0; ownVolumes && j < nu.size(); ++j)
    factors[j] = weighted[j] > 0 ? counts[j] / weighted[j] : 1;
  return factors;
}

double Tails::levelAt(int j, double nu) const {
  const double step = std::log(nu / (sums(degrees, j) / counts[j]));
  return sums(level, j) + step * (sums(slope, j) - 0.5 * step * stiffness(j));
}

double Tails::expectedLogDensity(const Moments& moments, const Gaussians& gaussians, const Vector& nu) const {
  double total = 0;
  for (int j = 0; j < nu.size(); ++j) {
    const double rows = counts[j];
    if (!(rows > 1e-200)) continue;
    const double before = sums(degrees, j) / rows;
    const double expected = rows * (before + gaussians.width());
    const double found = moments.counts[j] * (before + gaussians.distance(j, moments.means.col(j))) +
                         gaussians.precisions.col(j).dot(moments.scatters.col(j));
    total += rows * gaussians.logPeak(j) + levelAt(j, nu[j]) - 0.5 * expected * std::log(found / expected);
  }
  return total;
}

}  // namespace mixwell
