#include "families/low_rank/prior.hpp"

namespace mixwell {

Matrix LowRankPrior::scaled(const Matrix& a) const {
  return scale != nullptr ? product(*scale, a) : Matrix(variances.asDiagonal() * a);
}

LatentMoments LowRankPrior::momentsAt(const LowRank& component) const {
  const int d = component.width();
  const int q = component.rank();
  // A row's expected factors are its offset from the mean, multiplied by these.
  const Matrix coefficients = product(component.directions, component.posterior.whitener.transpose());
  const Matrix shared = scaled(coefficients);
  LatentMoments rows{count, shrinkage, Vector(d + q), variances, Matrix(d + q, q)};
  rows.mean.head(d) = mean;
  rows.mean.tail(q) = crossProduct(coefficients, mean - component.mean);
  rows.cross.topRows(d) = shared;
  rows.cross.bottomRows(q) = crossProduct(coefficients, shared) + count * component.posterior.inverse;
  return rows;
}

double LowRankPrior::logDensity(const LowRank& component) const {
  const double trace = variances.cwiseQuotient(component.uniquenesses).sum() -
                       scaled(component.directions).cwiseProduct(component.directions).sum();
  return -0.5 * (count * component.logDeterminant + shrinkage * component.distance(mean) + trace);
}

}  // namespace mixwell
