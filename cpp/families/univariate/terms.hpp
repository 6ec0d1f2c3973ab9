#pragma once

#include "numeric/linalg.hpp"

// For a distribution whose t(x) is a few numbers that do not depend on the parameters.

namespace mixwell {

/// t(x), with a column for each cell.
template <int Size>
using Terms = Eigen::Matrix<double, Size, Eigen::Dynamic>;

template <int Size>
Matrix logDensitiesOf(const Terms<Size>& terms, const Matrix& naturalParameters) {
  Matrix logs(naturalParameters.cols(), terms.cols());
  for (Index j = 0; j < logs.rows(); ++j) {
    const Eigen::Matrix<double, Size, 1> natural = naturalParameters.col(j);
    for (Index i = 0; i < logs.cols(); ++i) logs(j, i) = natural.dot(terms.col(i));
  }
  return logs;
}

template <int Size>
Matrix statisticsOf(const Terms<Size>& terms, const Matrix& responsibilities) {
  Matrix sums(Size, responsibilities.rows());
  for (Index j = 0; j < sums.cols(); ++j) {
    Eigen::Matrix<double, Size, 1> sum = Eigen::Matrix<double, Size, 1>::Zero();
    for (Index i = 0; i < terms.cols(); ++i) sum += responsibilities(j, i) * terms.col(i);
    sums.col(j) = sum;
  }
  return sums;
}

}  // namespace mixwell
