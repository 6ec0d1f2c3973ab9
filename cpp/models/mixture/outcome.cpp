#include "models/mixture/outcome.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/error.hpp"
#include "numeric/special.hpp"

namespace mixwell {

Matrix OutcomeMeans::standardErrors() const {
  const Vector errors = covariance.diagonal().cwiseMax(0).cwiseSqrt();
  return Eigen::Map<const Matrix>(errors.data(), means.rows(), means.cols());
}

WaldTest OutcomeMeans::testEqual(const std::vector<int>& components) const {
  const Index m = means.rows();
  const int others = static_cast<int>(components.size()) - 1;
  if (others * freeFeatures == 0) return {};
  const auto block = [&](int a, int b) {
    return covariance.block(components[a] * m, components[b] * m, m, m);
  };
  Vector differences(others * m);
  Matrix spread(others * m, others * m);
  for (int a = 1; a <= others; ++a) {
    differences.segment((a - 1) * m, m) = means.col(components[a]) - means.col(components[0]);
    for (int b = 1; b <= others; ++b)
      spread.block((a - 1) * m, (b - 1) * m, m, m) = block(a, b) - block(a, 0) - block(0, b) + block(0, 0);
  }
  // Shares sum to 1, so some directions have no variance. Nor have they a difference, unless the components
  // determine the outcome.
  const auto [variances, directions] = spectrum(spread);
  const double least = 1e-12 * std::max(variances.maxCoeff(), differences.squaredNorm()) + 1e-300;
  const Vector along = product(directions.transpose(), differences);
  const double statistic = along.cwiseAbs2().cwiseQuotient(variances.cwiseMax(least)).sum();
  return {statistic, others * freeFeatures, chiSquaredTail(statistic, others * freeFeatures)};
}

OutcomeTally::OutcomeTally(int terms, int levels, bool relativeWeights)
    : levels_(levels),
      relativeWeights_(relativeWeights),
      confusion_(Matrix::Zero(terms, terms)),
      weights_(Vector::Zero(terms)),
      sums_(Matrix::Zero(std::max(1, levels), terms)),
      errorWeights_(weights_),
      errorSums_(sums_),
      errorSquares_(sums_) {}

void OutcomeTally::add(const Vector& responsibilities, double outcome, double weight) {
  Index assigned = 0;
  responsibilities.maxCoeff(&assigned);
  confusion_.col(assigned) += weight * responsibilities;
  if (std::isnan(outcome) || weight == 0) return;
  if (rowCount_ == 0 && levels_ == 0) origin_ = outcome;
  rowCount_ += relativeWeights_ ? 1 : weight;
  const Index feature = levels_ > 0 ? static_cast<Index>(outcome) : 0;
  const double value = levels_ > 0 ? 1 : outcome - origin_;
  const double errorWeight = relativeWeights_ ? weight * weight : weight;
  weights_[assigned] += weight;
  sums_(feature, assigned) += weight * value;
  errorWeights_[assigned] += errorWeight;
  errorSums_(feature, assigned) += errorWeight * value;
  errorSquares_(feature, assigned) += errorWeight * value * value;
}

Matrix OutcomeTally::correction(int k) const {
  for (int j = 0; j < k; ++j) {
    if (confusion_(j, j) > 0) continue;
    fail("invalid-data", {"Component ", fact("component", j),
                          " is the likeliest for none of these rows, so its outcome cannot be estimated. Use "
                          "more rows, or a smaller `k`."});
  }
  const Index terms = confusion_.rows() > k && confusion_(k, k) > 0 ? k + 1 : k;
  Matrix assignment = confusion_.topLeftCorner(terms, terms);
  for (Index t = 0; t < terms; ++t) assignment.row(t) /= assignment.row(t).sum();
  const auto gram = invertPositive(product(assignment.transpose(), assignment));
  if (!gram) {
    fail("invalid-data",
         {"The components overlap so far that their outcomes cannot be told apart. Use a smaller `k`."});
  }
  return product(gram->inverse, assignment.transpose());
}

OutcomeMeans OutcomeTally::correct(int k) const {
  // Column t becomes the share that a unit of weight in each assigned group has in component t's mean.
  Matrix shares = correction(k).leftCols(k);
  const Index groups = shares.rows();
  for (int t = 0; t < k; ++t) {
    const double size = shares.col(t).dot(weights_.head(groups));
    if (!(size > 0 && weights_[t] > 0)) {
      fail("invalid-data", {"Too few rows of component ", fact("component", t),
                            " have the outcome to estimate it. Use more rows, or a smaller `k`."});
    }
    shares.col(t) /= size;
  }

  const Index m = sums_.rows();
  OutcomeMeans result{product(sums_.leftCols(groups), shares), Matrix(k * m, k * m)};
  const Matrix& means = result.means;
  for (int t = 0; t < k; ++t) {
    for (int u = 0; u < k; ++u) {
      // Σ c shareₜ shareᵤ (f − meanₜ) (f − meanᵤ)ᵀ.
      const Vector both = shares.col(t).cwiseProduct(shares.col(u));
      const double total = both.dot(errorWeights_.head(groups));
      const Vector sums = product(errorSums_.leftCols(groups), both);
      const Vector squares = product(errorSquares_.leftCols(groups), both);
      for (Index a = 0; a < m; ++a) {
        for (Index b = 0; b < m; ++b) {
          result.covariance(t * m + a, u * m + b) = (a == b ? squares[a] : 0) - sums[a] * means(b, u) -
                                                    means(a, t) * (sums[b] - total * means(b, u));
        }
      }
    }
  }
  if (!std::isfinite(result.covariance.sum()))
    fail("limit-exceeded", {"The outcome's squares are too large to compute with. Change its unit."});
  result.means.array() += origin_;
  if (levels_ > 0) result.freeFeatures = static_cast<int>((sums_.rowwise().sum().array() > 0).count()) - 1;
  return result;
}

}  // namespace mixwell
