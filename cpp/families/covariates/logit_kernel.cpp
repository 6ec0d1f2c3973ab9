#include "families/covariates/logit.hpp"

namespace mixwell {

void Logit::evaluate(const Block& /*block*/, Work& work) const {
  Eigen::Array<double, blockRows, 1> peaks = work.predictors.col(0);
  for (int j = 1; j < count(); ++j) peaks = peaks.max(work.predictors.col(j));
  Eigen::Array<double, blockRows, 1> totals = Eigen::Array<double, blockRows, 1>::Zero();
  for (int j = 0; j < count(); ++j) {
    work.logDensities.col(j) = work.predictors.col(j) - peaks;
    work.kept.col(j) = work.logDensities.col(j).max(-500).exp();
    totals += work.kept.col(j);
  }
  peaks = totals.log();
  totals = totals.inverse();
  for (int j = 0; j < count(); ++j) {
    work.logDensities.col(j) -= peaks;
    work.kept.col(j) *= totals;
  }
}

void Logit::weigh(const Block& /*block*/, Work& work, Matrix& /*sums*/) const {
  Eigen::Array<double, blockRows, 1> totals = work.responsibilities.col(0);
  for (int j = 1; j < count(); ++j) totals += work.responsibilities.col(j);
  for (int j = 0; j < count(); ++j) work.weights.col(j) = totals * work.kept.col(j);
  work.responses = work.weights * (work.predictors - 1) + work.responsibilities;
}

}  // namespace mixwell
