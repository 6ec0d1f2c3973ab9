#include "families/gaussian/prior.hpp"

namespace mixwell {

Moments GaussianPrior::addedTo(Moments moments) const {
  const Moments rows{Vector::Constant(1, shrinkage), mean, scale.reshaped()};
  for (int j = 0; j < moments.count(); ++j) moments.absorb(j, rows, 0);
  return moments;
}

double GaussianPrior::logDensity(const Gaussians& gaussians) const {
  double total = 0;
  for (int j = 0; j < gaussians.count(); ++j) {
    total += (shrinkage + extraCount()) * gaussians.logDeterminants[j] +
             shrinkage * gaussians.distance(j, mean) + gaussians.precision(j).cwiseProduct(scale).sum();
  }
  return -0.5 * total;
}

}  // namespace mixwell
