#include "gaussian/frame.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

/// A cell is rounded by 6e-8 of its distance from the centre. At 500 standard deviations of its Gaussian
/// that moves the row by 3e-5 of one, and the log-likelihood by well under 1e-7 a row once errors average.
constexpr double farthest = 500;
/// The variance of a column, over its variance given the others. Sums lose that factor of their accuracy.
constexpr double mostInflation = 1000;

}  // namespace

Frame Frame::around(const Gaussians& gaussians, const Vector& weights) {
  Index heaviest = 0;
  weights.maxCoeff(&heaviest);
  return {gaussians.means.col(heaviest),
          gaussians.covariance(static_cast<int>(heaviest)).diagonal().cwiseSqrt()};
}

double Frame::remoteness(const Gaussians& gaussians) const {
  double squared = 0;
  for (int j = 0; j < gaussians.count(); ++j) {
    for (int c = 0; c < gaussians.width(); ++c) {
      const double offset = gaussians.means(c, j) - centre[c];
      squared = std::max(squared, offset * offset * gaussians.precision(j)(c, c));
    }
  }
  return std::sqrt(squared);
}

bool Frame::suitsSinglePrecision(const Gaussians& gaussians) const {
  for (int j = 0; j < gaussians.count(); ++j) {
    for (int c = 0; c < gaussians.width(); ++c) {
      const double precision = gaussians.precision(j)(c, c);
      const double variance = gaussians.covariance(j)(c, c);
      const double relative = variance / (scale[c] * scale[c]);
      if (variance * precision > mostInflation || relative < 1e-12 || relative > 1e12) {
        return false;
      }
    }
  }
  return remoteness(gaussians) <= farthest;
}

}  // namespace mixwell
