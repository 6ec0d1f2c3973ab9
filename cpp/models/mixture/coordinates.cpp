// The mixture's parameters as one vector, for acceleration.

#include <cmath>

#include "models/mixture/model.hpp"

namespace mixwell {
namespace {

/// Calls `visit(row, column, unit)` for each free entry in the upper half of a covariance.
void forEachEntry(const Structure& structure, const Vector& scale, const auto& visit) {
  for (int c = 0; c < scale.size(); ++c) {
    for (int r = structure.diagonal() ? c : 0; r <= c; ++r) visit(r, c, scale[r] * scale[c]);
  }
}

}  // namespace

Index MixtureModel::flatSize() const {
  const int d = settings_.profile.width();
  const int tail = settings_.variant.estimatesDegrees() ? 1 : 0;
  return terms() + candidate_.k * (d + tail + (candidate_.structure.diagonal() ? d : d * (d + 1) / 2));
}

Vector MixtureModel::flatten(const Parameters& parameters) const {
  const auto& [centre, scale] = settings_.profile.frame;
  Vector flat(flatSize());
  double* next = flat.data();
  for (const double weight : parameters.weights) *next++ = std::log(weight);
  if (candidate_.noise) *next++ = std::log(parameters.noise);
  for (int j = 0; j < candidate_.k; ++j) {
    for (int c = 0; c < scale.size(); ++c)
      *next++ = (parameters.gaussians.means(c, j) - centre[c]) / scale[c];
    const ConstSquare covariance = parameters.gaussians.covariance(j);
    forEachEntry(candidate_.structure, scale,
                 [&](int r, int c, double unit) { *next++ = covariance(r, c) / unit; });
  }
  for (int j = 0; settings_.variant.estimatesDegrees() && j < candidate_.k; ++j)
    *next++ = std::log(parameters.degreesOfFreedom[j]);
  return flat;
}

std::optional<MixtureParameters> MixtureModel::restore(const Vector& flat, const Parameters& nearby) const {
  if (!std::isfinite(flat.sum())) return std::nullopt;
  const auto& [centre, scale] = settings_.profile.frame;
  const double greatest = flat.head(terms()).maxCoeff();
  Vector counts = flat.head(terms()).unaryExpr([&](double x) { return std::exp(x - greatest); });
  Moments moments = Moments::zero(nearby.width(), candidate_.k);
  const double* next = flat.data() + terms();
  for (int j = 0; j < candidate_.k; ++j) {
    const double count = moments.counts[j] = std::max(counts[j], 1e-30);
    for (int c = 0; c < scale.size(); ++c) moments.means(c, j) = centre[c] + scale[c] * *next++;
    Square scatter = moments.scatter(j);
    forEachEntry(candidate_.structure, scale,
                 [&](int r, int c, double unit) { scatter(r, c) = scatter(c, r) = count * unit * *next++; });
  }
  for (const int j : settings_.fixed.means) moments.means.col(j) = nearby.gaussians.means.col(j);
  auto gaussians = fitFree(std::move(moments), &nearby, projectGaussians);
  if (!gaussians) return std::nullopt;
  Parameters restored = withWeights(std::move(counts), std::move(*gaussians), &nearby);
  restored.degreesOfFreedom = nearby.degreesOfFreedom;
  for (double& degrees : restored.degreesOfFreedom) {
    if (settings_.variant.estimatesDegrees())
      degrees = clampDegrees(degrees * std::exp(*next++ - std::log(degrees)), degrees);
  }
  return complete(std::move(restored));
}

/// With δ = x̄ − μ: ∂Q/∂μ = n Σ⁻¹ δ, and ∂Q/∂Σ = ½ Σ⁻¹ (S + n δ δᵀ − n Σ) Σ⁻¹.
Vector MixtureModel::gradient(const Statistics& statistics, const Parameters& parameters) const {
  const Vector& scale = settings_.profile.frame.scale;
  const Moments withPrior = prior_ ? prior_->addedTo(statistics.moments) : Moments{};
  const Moments& moments = prior_ ? withPrior : statistics.moments;
  Vector flat(flatSize());
  const Vector counts = weightCounts(statistics);
  flat.head(candidate_.k) = counts.head(candidate_.k) - counts.sum() * parameters.weights;
  if (candidate_.noise) flat[candidate_.k] = counts[candidate_.k] - counts.sum() * parameters.noise;

  double* next = flat.data() + terms();
  Vector offset;
  Matrix excess;
  Matrix scratch;
  for (int j = 0; j < candidate_.k; ++j) {
    const ConstSquare precision = parameters.gaussians.precision(j);
    const double count = moments.counts[j];
    offset = moments.means.col(j) - parameters.gaussians.means.col(j);
    for (int c = 0; c < scale.size(); ++c) *next++ = count * precision.col(c).dot(offset) * scale[c];
    excess = moments.scatter(j) - (count + (statistics.count(j) - statistics.moments.counts[j]) +
                                   (prior_ ? prior_->extraCount() : 0)) *
                                      parameters.gaussians.covariance(j);
    addOuterProduct({excess.data(), excess.rows(), excess.cols()}, count, offset);
    if (candidate_.structure.diagonal()) {
      for (int c = 0; c < scale.size(); ++c) excess(c, c) = excess(c, c) * precision(c, c) * precision(c, c);
    } else {
      sandwich(precision, excess, scratch);
    }
    forEachEntry(candidate_.structure, scale,
                 [&](int r, int c, double unit) { *next++ = (r == c ? 0.5 : 1) * excess(r, c) * unit; });
  }
  for (int j = 0; settings_.variant.estimatesDegrees() && j < candidate_.k; ++j) {
    // At the end of its range, ν has nothing to gain beyond it.
    const double slope = statistics.tails.sums(Tails::slope, j);
    const double degrees = parameters.degreesOfFreedom[j];
    *next++ = (slope > 0 ? degrees < mostDegrees : degrees > leastDegrees) ? slope : 0;
  }
  return flat;
}

}  // namespace mixwell
