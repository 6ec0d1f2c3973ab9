#include "models/mixture/variational.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// Σᵢ f((ν − i) / 2) for i below `width`, which makes the multivariate log Γ and ψ.
double overHalves(double (*f)(double), double degrees, int width) {
  double total = 0;
  for (int i = 0; i < width; ++i) total += f((degrees - i) / 2);
  return total;
}

double logGamma(double x) { return std::lgamma(x); }

}  // namespace

Variational::Variational(const GaussianPrior& prior, const Settings& settings, const Candidate& candidate)
    : k_(candidate.k),
      width_(settings.profile.width()),
      tied_(candidate.structure.volume == Sharing::equal),
      blockWidth_(candidate.structure.diagonal() ? 1 : width_),
      pooled_((tied_ ? k_ : 1) * (candidate.structure.shape == Sharing::identity ? width_ : 1)),
      rowCount_(settings.profile.survey.rowCount),
      concentration_(settings.prior->concentration),
      shrinkage_(prior.shrinkage),
      degrees_(prior.degreesOfFreedom) {
  const Moments rows{Vector::Constant(1, degrees_), prior.mean, prior.scale.reshaped()};
  const auto typical = Gaussians::from(prior.mean, likeliestCovariances(candidate.structure, rows, nullptr));
  logDeterminant_ = typical ? typical->logDeterminants[0] : 0;
}

bool Variational::suits(const Structure& structure) {
  return !structure.has(Sharing::equal) || !structure.has(Sharing::variable);
}

Vector Variational::rowsOf(const MixtureParameters& parameters) const {
  Vector rows(k_ + (parameters.box.exists() ? 1 : 0));
  const double total = rowCount_ + concentration_ * static_cast<double>(rows.size());
  for (int j = 0; j < rows.size(); ++j)
    rows[j] = std::max(0.0, total * (j < k_ ? parameters.weights[j] : parameters.noise) - concentration_);
  return rows;
}

double Variational::degreesOf(const Vector& rows, int j) const {
  return pooled_ * (degrees_ + (tied_ ? rows.head(k_).sum() / k_ : rows[j]));
}

Vector Variational::doubts(const MixtureParameters& parameters) const {
  const Vector rows = rowsOf(parameters);
  const double whole = digamma(rows.sum() + concentration_ * static_cast<double>(rows.size()));
  Vector doubts(rows.size());
  for (int j = 0; j < rows.size(); ++j) {
    doubts[j] = digamma(concentration_ + rows[j]) - whole -
                std::log(j < k_ ? parameters.weights[j] : parameters.noise);
    if (j == k_) break;
    const double degrees = degreesOf(rows, j);
    doubts[j] += 0.5 * width_ *
                 (overHalves(digamma, degrees, blockWidth_) / blockWidth_ - std::log(degrees / 2) -
                  1 / (shrinkage_ + rows[j]));
  }
  return doubts;
}

double Variational::evidenceTerms(const MixtureParameters& parameters) const {
  const Vector rows = rowsOf(parameters);
  const double rowCount = rows.sum();
  const double priorRows = concentration_ * static_cast<double>(rows.size());
  const double priorDegrees = pooled_ * degrees_;
  double divergence =
      logGamma(priorRows + rowCount) - logGamma(priorRows) - rowCount * digamma(priorRows + rowCount);
  for (int j = 0; j < rows.size(); ++j) {
    const double alpha = concentration_ + rows[j];
    divergence += logGamma(concentration_) - logGamma(alpha) + rows[j] * digamma(alpha);
    if (j == k_) break;
    const double ratio = shrinkage_ / (shrinkage_ + rows[j]);
    const double degrees = degreesOf(rows, j);
    const double wishart =
        (degrees - priorDegrees) / 2 * (overHalves(digamma, degrees, blockWidth_) - blockWidth_) +
        priorDegrees / 2 * blockWidth_ * (std::log(degrees / priorDegrees) - 1) +
        overHalves(logGamma, priorDegrees, blockWidth_) - overHalves(logGamma, degrees, blockWidth_);
    divergence += 0.5 * width_ * (ratio - 1 - std::log(ratio)) + wishart * width_ / (blockWidth_ * pooled_) -
                  0.5 * degrees_ * logDeterminant_;
  }
  return -divergence;
}

}  // namespace mixwell
