// Variational Bayes for Gaussians (Bishop 2006, section 10.2). The posterior of a component with n rows is
// normal-Wishart, with κ + n and ν + n. Ordinary parameters hold the rest of it: the expected means, and the
// inverses of the expected precisions.

#include <algorithm>
#include <cmath>

#include "families/gaussian/factor.hpp"
#include "form/notices.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// How the precisions divide into Wishart distributions. A diagonal precision is d Wisharts of one column.
/// A spherical or tied one pools their rows and their priors.
struct Wisharts {
  bool tied;
  /// The columns in one Wishart, and how many such blocks of all the components share one.
  int width;
  int pooled;

  Wisharts(const Structure& structure, int columns, Index k)
      : tied(structure.volume == Sharing::equal),
        width(structure.diagonal() ? 1 : columns),
        pooled(static_cast<int>(tied ? k : 1) * (structure.shape == Sharing::identity ? columns : 1)) {}

  /// The posterior's degrees of freedom, in the Wishart that covers component `j`.
  [[nodiscard]] double degrees(double prior, const Vector& counts, Index j) const {
    return pooled * (prior + (tied ? counts.mean() : counts[j]));
  }

  /// Σᵢ f((ν − i) / 2), which makes the multivariate log Γ and ψ.
  [[nodiscard]] double sumOver(double (*f)(double), double nu) const {
    double total = 0;
    for (int i = 0; i < width; ++i) total += f((nu - i) / 2);
    return total;
  }
};

}  // namespace

void GaussianFactor::useConjugatePrior(const Field& options) {
  const auto dropped = std::erase_if(forms_, [](Form form) {
    return Structure::of(form).has(Sharing::equal) && Structure::of(form).has(Sharing::variable);
  });
  if (dropped > 0 && !options["covariance"].is("auto")) {
    clash(
        {"`algorithm: 'variational'` cannot be used with this `covariance`: only EII, VII, EEI, VVI, EEE and "
         "VVV have a conjugate prior."});
  }
  if (!prior_) prior_.emplace();
  variational_ = true;
}

Vector GaussianFactor::logDensityOffsets(const Vector& counts, Form form) const {
  const GaussianPrior& prior = prior_.value();
  const Wisharts wisharts(Structure::of(form), width(), counts.size());
  Vector offsets(counts.size());
  for (Index j = 0; j < counts.size(); ++j) {
    const double degrees = wisharts.degrees(prior.degreesOfFreedom, counts, j);
    offsets[j] = 0.5 * width() *
                 (wisharts.sumOver(digamma, degrees) / wisharts.width - std::log(degrees / 2) -
                  1 / (prior.shrinkage + counts[j]));
  }
  return offsets;
}

double GaussianFactor::divergenceFromPrior(const Vector& counts, Form form) const {
  const GaussianPrior& prior = prior_.value();
  const Structure structure = Structure::of(form);
  const Wisharts wisharts(structure, width(), counts.size());
  // log |Λ / ν|, for the prior's scale in this structure.
  const Moments rows{Vector::Constant(1, prior.degreesOfFreedom), prior.mean, prior.scale.reshaped()};
  const auto typical = Gaussians::from(prior.mean, likeliestCovariances(structure, rows, nullptr));
  const double logDeterminant = typical ? typical->logDeterminants[0] : 0;

  const double before = wisharts.pooled * prior.degreesOfFreedom;
  double total = 0;
  for (Index j = 0; j < counts.size(); ++j) {
    const double ratio = prior.shrinkage / (prior.shrinkage + counts[j]);
    const double after = wisharts.degrees(prior.degreesOfFreedom, counts, j);
    const double wishart = (after - before) / 2 * (wisharts.sumOver(digamma, after) - wisharts.width) +
                           before / 2 * wisharts.width * (std::log(after / before) - 1) +
                           wisharts.sumOver(logGamma, before) - wisharts.sumOver(logGamma, after);
    total += 0.5 * width() * (ratio - 1 - std::log(ratio)) +
             wishart * width() / (wisharts.width * wisharts.pooled) -
             0.5 * prior.degreesOfFreedom * logDeterminant;
  }
  return total;
}

}  // namespace mixwell
