#include "models/censored/model.hpp"

namespace mixwell {
namespace {

/// The least variance, as a share of the squared range of the responses. Much below it, a residual is
/// rounding error.
constexpr double minVarianceShare = 1e-20;
constexpr int maxHalvings = 30;

/// Newton's step in (η, τ), or nothing where the likelihood does not curve down in every direction.
std::optional<Vector> newtonStep(const Curvature& curvature) {
  const auto covariance = invertPositive(curvature.information);
  if (!covariance) return std::nullopt;
  return product(covariance->inverse, curvature.gradient);
}

}  // namespace

Regression lineOf(Matrix coefficients, double variance) {
  return Regression::from(std::move(coefficients), Matrix::Constant(1, 1, variance)).value();
}

RegressionRules LimitedModel::rulesFor(const Observations& rows, double responseScale) {
  return {.inputScale = (rows.gram.diagonal() / rows.gram(0, 0)).cwiseSqrt(),
          .outputScale = Vector::Constant(1, responseScale),
          .floorShare = minVarianceShare};
}

Task<Regression> LimitedModel::start(const Observations& rows) const {
  Regression line =
      lineOf(rows.responses[0] * Matrix::Identity(1, rows.inputs.rows()), rules.outputScale.squaredNorm());
  const Limits none;
  // The first fit's residuals are small, so the second loses nothing to cancellation.
  for (int fit = 0; fit < 2; ++fit)
    line = rules.estimate((co_await fillIn(line, rows, none)).residuals, line);
  co_return line;
}

bool LimitedModel::fitsExactly(const Regression& regression) const {
  return std::pow(sigmaOf(regression) / rules.outputScale[0], 2) < 10 * minVarianceShare;
}

Vector LimitedModel::flatten(const Regression& regression) const {
  std::vector<double> flat;
  rules.flatten(regression, flat);
  return toVector(flat);
}

std::optional<Regression> LimitedModel::restore(const Vector& flat, const Regression& nearby) const {
  const double* next = flat.data();
  return rules.restore(next, nearby);
}

Task<Regression> CensoredModel::maximize(const Statistics& statistics, const Regression& regression,
                                         const Pass<CensoredModel>& /*pass*/) const {
  co_await Checkpoint(5e4 + std::pow(rules.inputScale.size(), 3));
  co_return rules.estimate(statistics.residuals, regression);
}

Vector CensoredModel::gradient(const Statistics& statistics, const Regression& regression) const {
  std::vector<double> flat;
  rules.gradient(statistics.residuals, regression, flat);
  return toVector(flat);
}

Task<Regression> TruncatedModel::maximize(const Statistics& statistics, const Regression& regression,
                                          const Pass<TruncatedModel>& pass) const {
  std::optional<Vector> step = newtonStep(statistics);
  const Index size = regression.coefficients.size();
  const double sigma = sigmaOf(regression);
  for (int halving = 0; step && halving < maxHalvings; ++halving, *step /= 2) {
    const double tightening = 1 + (*step)[size];
    const double variance = sigma * sigma / tightening;
    if (!(tightening > 0.1 && variance > minVarianceShare * rules.outputScale.squaredNorm())) continue;
    Regression next =
        lineOf(regression.coefficients + sigma / tightening * step->head(size).transpose(), variance);
    if ((co_await pass(next)).logLikelihood >= statistics.logLikelihood - statistics.rounding) co_return next;
  }
  co_return regression;
}

double TruncatedModel::expectedObjective(const Statistics& statistics, const Regression& regression) {
  const Index size = regression.coefficients.size();
  const double sigma = sigmaOf(statistics.origin);
  const double tightening = std::pow(sigma / sigmaOf(regression), 2);
  Vector step(size + 1);
  step << tightening / sigma * (regression.coefficients - statistics.origin.coefficients).transpose(),
      tightening - 1;
  return statistics.logLikelihood + statistics.gradient.dot(step) -
         quadraticForm({statistics.information.data(), size + 1, size + 1}, step) / 2;
}

bool wantsInfiniteSigma(const Curvature& curvature) {
  const std::optional<Vector> step = newtonStep(curvature);
  return !step || (*step)[step->size() - 1] <= -1;
}

Vector standardErrors(const Curvature& curvature, const Observations& rows) {
  const auto covariance = invertPositive(curvature.information);
  if (!covariance) return {};
  const Matrix root = product(rows.uncentring(), covariance->whitener.topRows(rows.centre.size()));
  return sigmaOf(curvature.origin) * root.rowwise().norm();
}

}  // namespace mixwell
