// The regressions' M-step, and their flat coordinates.

#include <algorithm>
#include <cmath>

#include "families/regression/factor.hpp"
#include "families/student/tails.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// The derivative of Q in ν / 2.
double slopeInHalfDegrees(const Quadratic& sums, double degrees) {
  return sums[Quadratic::rows] * (std::log(degrees / 2) + 1 - digamma(degrees / 2)) + sums[Quadratic::tails];
}

/// The slope falls as ν rises, so bisection finds its root.
double likeliestDegrees(const Quadratic& sums, double before) {
  double low = clampDegrees(0, before);
  double high = clampDegrees(infinity, before);
  while (high > low * (1 + 1e-10)) {
    const double middle = std::sqrt(low * high);
    (slopeInHalfDegrees(sums, middle) > 0 ? low : high) = middle;
  }
  return low;
}

}  // namespace

double RegressionFactor::sigmaAt(const Quadratic& sums, const Vector& beta) const {
  if (!(sums[Quadratic::rows] > 1e-200)) return pooledSigma_;
  return std::sqrt(std::max(residualSquares(sums, beta) / sums[Quadratic::rows], minSigma_ * minSigma_));
}

SharedDistributions RegressionFactor::estimate(const FactorStatistics& statistics, Form /*form*/,
                                               const Distributions* like) const {
  Matrix coefficients(design_.size(), statistics.count());
  Vector sigmas(statistics.count());
  for (int j = 0; j < statistics.count(); ++j) {
    const Quadratic sums = posteriorOf(statistics, j);
    coefficients.col(j) =
        like != nullptr && isFixed(j) ? regressionsOf(*like).coefficients.col(j) : solve(sums);
    sigmas[j] = like != nullptr && hasFixedSigma(j) ? regressionsOf(*like).errors.sigmas[j]
                                                    : sigmaAt(sums, coefficients.col(j));
  }
  return regressionsWith(std::move(coefficients), sigmas);
}

SharedDistributions RegressionFactor::maximize(const FactorStatistics& statistics,
                                               const Distributions& previous, Form /*form*/,
                                               const StepRules& rules) const {
  auto next = std::make_shared<Regressions>(regressionsOf(previous));
  for (int j = 0; j < statistics.count(); ++j) {
    const Quadratic sums = posteriorOf(statistics, j);
    // In online EM a component moves by its batch's share of all the rows that it has had.
    const double fresh = rules.stepSize * statistics.counts()[j];
    const double share = rules.stepSize < 1 ? fresh / (fresh + rules.earlierCounts[j] + 1e-300) : 1;
    auto beta = next->coefficients.col(j);
    if (!isFixed(j)) {
      const Vector step = sums.stepFrom(beta);
      beta += share *
              (response_.isNumeric() ? 1 : dampingOf(step, sums, rules.cautious ? &reach_ : nullptr)) * step;
    }
    if (!response_.isNumeric() || !(sums[Quadratic::rows] > 1e-200)) continue;
    if (double& sigma = next->errors.sigmas[j]; !hasFixedSigma(j))
      sigma = std::sqrt(std::lerp(sigma * sigma, std::pow(sigmaAt(sums, beta), 2), share));
    if (!estimatesDegrees_) continue;
    double& degrees = next->errors.degrees[j];
    degrees = std::lerp(degrees, likeliestDegrees(sums, degrees), share);
  }
  return next;
}

void RegressionFactor::flatten(const Distributions& distributions, Form /*form*/, double* flat) const {
  const Regressions& own = regressionsOf(distributions);
  Square places(flat, flatRows(), own.count());
  places.topRows(design_.size()) = own.coefficients;
  if (response_.isNumeric()) places.row(design_.size()) = own.errors.sigmas.array().log();
  if (estimatesDegrees_) places.row(design_.size() + 1) = own.errors.degrees.array().log();
}

SharedDistributions RegressionFactor::restore(const double* flat, const Vector& /*weights*/,
                                              const Distributions& nearby, Form /*form*/) const {
  auto own = std::make_shared<Regressions>(regressionsOf(nearby));
  const ConstSquare places(flat, flatRows(), nearby.count());
  for (int j = 0; j < nearby.count(); ++j) {
    if (!isFixed(j)) own->coefficients.col(j) = places.col(j).head(design_.size());
    if (response_.isNumeric() && !hasFixedSigma(j))
      own->errors.sigmas[j] = std::clamp(std::exp(places(design_.size(), j)), minSigma_, 1e100);
    if (estimatesDegrees_)
      own->errors.degrees[j] = clampDegrees(std::exp(places(design_.size() + 1, j)), own->errors.degrees[j]);
  }
  return own;
}

void RegressionFactor::gradient(const FactorStatistics& statistics, const Distributions& distributions,
                                Form /*form*/, double* flat) const {
  const Regressions& own = regressionsOf(distributions);
  Square slopes(flat, flatRows(), own.count());
  slopes.setZero();
  for (int j = 0; j < own.count(); ++j) {
    const Quadratic sums = posteriorOf(statistics, j);
    const double variance = response_.isNumeric() ? std::pow(own.errors.sigmas[j], 2) : 1;
    if (!isFixed(j)) slopes.col(j).head(design_.size()) = sums.slopeAt(own.coefficients.col(j)) / variance;
    if (response_.isNumeric() && !hasFixedSigma(j))
      slopes(design_.size(), j) =
          residualSquares(sums, own.coefficients.col(j)) / variance - sums[Quadratic::rows];
    if (estimatesDegrees_)
      slopes(design_.size() + 1, j) =
          own.errors.degrees[j] / 2 * slopeInHalfDegrees(sums, own.errors.degrees[j]);
  }
}

}  // namespace mixwell
