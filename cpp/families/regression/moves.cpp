// What starts and moves need of regressions.

#include <cmath>

#include "families/regression/factor.hpp"
#include "numeric/special.hpp"

namespace mixwell {

std::pair<double, double> RegressionFactor::saturated(const double* row) const {
  const double y = row[columns().first];
  if (response_.isNumeric()) return {1, (y - response_.centre) / response_.scale};
  // Half a count keeps the mean off its boundary.
  if (response_.link == Response::Link::log) return {y + 0.5, std::log(y + 0.5)};
  const double p = (y + 0.5) / (response_.trials + 1);
  return {response_.trials * p * (1 - p), std::log(p / (1 - p))};
}

SharedStatistics RegressionFactor::summarize(const Records& rows, const std::vector<int>& labels,
                                             int k) const {
  const auto statistics = leastSquares(rows, labels, k, [this](const double* row) { return saturated(row); });
  Matrix& sums = statistics->sums[0];
  sums.row(Quadratic::tails) =
      (digamma(degrees_ / 2) - std::log(degrees_ / 2) - 1) * sums.row(Quadratic::rows);
  return statistics;
}

/// Each row's residual from the pooled regression. In the overall metric, it is the response itself.
Matrix RegressionFactor::coordinates(const Records& rows, Metric metric) const {
  Vector points = product(design_.termsOf(rows), pooled_);
  if (metric == Metric::overall) points.setConstant(pooled_[0]);
  for (int i = 0; i < rows.size(); ++i) {
    const double working = saturated(rows.row(i).data()).second;
    points[i] = std::isnan(working) ? 0 : working - points[i];
  }
  return points * (response_.isNumeric() ? 2 / pooledSigma_
                                         : std::sqrt(Quadratic{typical_, design_.size()}.gram()(0, 0)));
}

/// One seed does not fix a regression, so each also has a few typical rows. In the local metric they keep its
/// slopes to those of the pooled regression, and in the overall one to 0. In the whitened one they also hold
/// its intercept, so that it turns towards the seed.
SharedDistributions RegressionFactor::centredOn(const FactorStatistics& statistics, Metric metric) const {
  Quadratic anchor{0.1 * profile().survey.unit() * typical_, design_.size()};
  if (metric != Metric::whitened) {
    anchor.gram().row(0).setZero();
    anchor.gram().col(0).setZero();
  }
  anchor.b() = anchor.gram().lazyProduct(pooled_) * (metric == Metric::overall ? 0 : 1);
  Matrix coefficients(design_.size(), statistics.count());
  for (int j = 0; j < statistics.count(); ++j)
    coefficients.col(j) = solve({anchor.sums + sumsOf(statistics)[0].col(j), design_.size()});
  return regressionsWith(std::move(coefficients), Vector::Constant(statistics.count(), pooledSigma_ / 2));
}

Vector RegressionFactor::logWidths(Metric /*metric*/) const {
  Vector logs = noiseBox().logWidths;
  if (response_.isNumeric()) logs[0] = logTwoPi / 2 + std::log(response_.scale * pooledSigma_ / 2);
  return logs;
}

double RegressionFactor::greatestQ(const Quadratic& sums) const {
  const Vector beta = solve(sums);
  return response_.isNumeric() ? -sums[Quadratic::rows] * std::log(sigmaAt(sums, beta))
                               : sums[Quadratic::level] + sums.valueAt(beta);
}

Matrix RegressionFactor::mergeCosts(const FactorStatistics& statistics) const {
  const Matrix& sums = sumsOf(statistics)[0];
  const Vector apart =
      Vector::NullaryExpr(sums.cols(), [&](int j) { return greatestQ(ownSums(statistics, j)); });
  Matrix costs = Matrix::Zero(sums.cols(), sums.cols());
  for (Index b = 0; b < sums.cols(); ++b) {
    for (Index a = 0; a < b; ++a)
      costs(a, b) = apart[a] + apart[b] - greatestQ({sums.col(a) + sums.col(b), design_.size()});
  }
  return costs;
}

Vector RegressionFactor::heterogeneity(const FactorStatistics& statistics) const {
  Vector each = Vector::NullaryExpr(statistics.count(), [&](int j) {
    const Quadratic sums = ownSums(statistics, j);
    return response_.isNumeric() ? sums[Quadratic::rows] * std::pow(sigmaAt(sums, solve(sums)), 2)
                                 : -greatestQ(sums);
  });
  if (response_.isNumeric())
    each *= sumsOf(statistics)[0].row(Quadratic::rows).sum() / std::max(2 * each.sum(), 1e-300);
  return each;
}

/// The halves move apart in their intercepts, or in a random direction, by most of a standard deviation at a
/// typical row.
void RegressionFactor::separate(FactorStatistics& statistics, int a, int b, Cut cut, Random& random) const {
  const Quadratic whole = ownSums(statistics, a);
  const Vector beta = solve(whole);
  const double scatter =
      whole[Quadratic::rows] * (response_.isNumeric() ? std::pow(sigmaAt(whole, beta), 2) : 1);
  const bool narrows = cut == Cut::core && response_.isNumeric();
  const double length = narrows ? 0 : (cut == Cut::slight ? 0.3 : 0.8);
  Vector step = cut == Cut::random ? random.normals(design_.size()) : Vector(Vector::Unit(design_.size(), 0));
  step *= length * std::sqrt(scatter / std::max(quadraticForm(whole.gram(), step), 1e-300));
  for (const auto& [half, sign] : {std::pair(a, 1), std::pair(b, -1)}) {
    Quadratic own = whole;
    const Vector moved = beta + sign * step;
    own.b() = whole.gram().lazyProduct(moved);
    own[Quadratic::squares] =
        own.b().dot(moved) + scatter * (narrows ? 1 + 0.85 * sign : 1 - length * length);
    own[Quadratic::level] += whole.valueAt(beta) - own.valueAt(moved);
    as<SumStatistics>(statistics).sums[0].col(half) = own.sums;
  }
}

/// A line passes close to a few rows by chance. So a component needs several rows for each parameter, and
/// more if it is far narrower than the others.
std::vector<Health> RegressionFactor::diagnose(const FitView& fit) const {
  std::vector health(fit.distributions.count(), Health::sound);
  if (!response_.isNumeric()) return health;
  const Vector& sigmas = regressionsOf(fit.distributions).errors.sigmas;
  const double usual = std::exp(fit.weights.dot(sigmas.array().log().matrix()) / fit.weights.sum());
  const double unit = profile().observationWeightIn(fit.rowCount());
  for (int j = 0; j < sigmas.size(); ++j) {
    const double rowsEach = ownSums(fit.statistics, j)[Quadratic::rows] / unit / (design_.size() + 1);
    if (!hasFixedSigma(j) && rowsEach < (sigmas[j] < usual / 5 ? 5 : 2)) health[j] = Health::collapsed;
  }
  return health;
}

void RegressionFactor::warnOfComponents(const FitView& fit, Value& warnings) const {
  warnOfCollapses(fit, warnings);
  if (response_.link == Response::Link::logit)
    warnOfSeparation(regressionsOf(fit.distributions).coefficients, warnings);
}

}  // namespace mixwell
