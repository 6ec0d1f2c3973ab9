#pragma once

#include <gtest/gtest.h>

#include "models/mixture/queries.hpp"

namespace mixwell {

inline Matrix randomCovariance(int d, Random& random) {
  const Matrix root = random.normals(static_cast<Index>(d) * d).reshaped(d, d);
  return (root * root.transpose() / d + 0.3 * Matrix::Identity(d, d)).selfadjointView<Eigen::Lower>();
}

/// Components whose means lie about `spread` apart.
inline MixtureParameters randomMixture(int d, int k, double spread, Random& random) {
  Matrix covariances(d * d, k);
  Vector weights(k);
  for (int j = 0; j < k; ++j) {
    square(covariances, j, d) = randomCovariance(d, random);
    weights[j] = 1 + random.uniform();
  }
  const Matrix means = spread * random.normals(static_cast<Index>(d) * k).reshaped(d, k);
  return {weights / weights.sum(), Gaussians::from(means, covariances).value()};
}

/// Rows drawn from the mixture, with about that share of their cells missing.
inline Records drawRows(const MixtureParameters& parameters, int count, double missing, Random& random) {
  Records rows{.width = parameters.width()};
  sample({parameters, std::vector(parameters.width(), Transform::none)}, count, random, rows);
  rows.labels.clear();
  for (double& cell : rows.values) cell = random.uniform() < missing ? missingCell : cell;
  return rows;
}

/// Wandering columns, with a tenth of the cells missing.
inline Records wanderingSeries(int rows, int width) {
  Random random(1);
  Records series{.width = width};
  Vector level = Vector::Zero(width);
  for (int t = 0; t < rows; ++t) {
    level = 0.8 * level + random.normals(width);
    for (const double cell : level)
      series.values.push_back(random.uniform() < 0.1 ? missingCell : cell + random.normal());
  }
  return series;
}

inline double largestDifference(const Matrix& a, const Matrix& b) { return (a - b).cwiseAbs().maxCoeff(); }

}  // namespace mixwell
