#include "api/mixture/bootstrap.hpp"

#include <cmath>

#include "api/chunks.hpp"
#include "api/runs.hpp"

namespace mixwell {
namespace {

/// Each component's weight, mean, covariance and degrees of freedom, as one column.
Matrix estimatesOf(const MixtureParameters& parameters) {
  const Gaussians& gaussians = parameters.gaussians;
  Matrix estimates(
      1 + gaussians.means.rows() + gaussians.covariances.rows() + (parameters.hasTails() ? 1 : 0),
      parameters.count());
  estimates.row(0) = parameters.weights;
  estimates.middleRows(1, parameters.width()) = gaussians.means;
  estimates.middleRows(1 + parameters.width(), gaussians.covariances.rows()) = gaussians.covariances;
  if (parameters.hasTails()) estimates.row(estimates.rows() - 1) = parameters.degreesOfFreedom;
  return estimates;
}

Value describe(const Matrix& estimates, int d) {
  Value record = Value::record();
  record.set("weights", Vector(estimates.row(0)));
  record.set("means", Value::ofColumns(estimates.middleRows(1, d)));
  record.set("covariances", Value::ofSquares(estimates.middleRows(1 + d, d * d), d));
  if (const int last = 1 + d + d * d; last < estimates.rows())
    record.set("degreesOfFreedom", Vector(estimates.row(last)));
  return record;
}

/// The components of `refit` in the order of those of `original` that are nearest by Kullback-Leibler
/// divergence.
MixtureParameters matched(const MixtureParameters& refit, const Gaussians& original) {
  const Gaussians& gaussians = refit.gaussians;
  Matrix costs(original.count(), original.count());
  for (int a = 0; a < original.count(); ++a) {
    for (int b = 0; b < original.count(); ++b) costs(a, b) = gaussians.divergence(b, original, a);
  }
  return refit.select(cheapestPairing(costs));
}

Task<Value> summarize(const std::vector<Matrix>& draws, double level, int d) {
  Matrix errors = draws[0];
  Matrix lower = draws[0];
  Matrix upper = draws[0];
  std::vector<double> values(draws.size());
  const Eigen::Map<const Vector> spread(values.data(), std::ssize(values));
  for (Index i = 0; i < errors.size(); ++i) {
    for (std::size_t b = 0; b < draws.size(); ++b) values[b] = draws[b](i);
    const Vector offsets = spread.array() - spread[0];
    const double unit = std::max(offsets.cwiseAbs().maxCoeff(), leastWeight);
    errors(i) =
        unit * ((offsets.array() - offsets.mean()) / unit).matrix().norm() / std::sqrt(spread.size() - 1);
    lower(i) = quantile(values, (1 - level) / 2);
    upper(i) = quantile(values, (1 + level) / 2);
    co_await Checkpoint(500.0 * static_cast<double>(values.size()));
  }
  Value result = Value::record();
  result.setNumber("resamples", static_cast<double>(draws.size()));
  result.setNumber("level", level);
  result.set("standardErrors", describe(errors, d));
  result.set("lower", describe(lower, d));
  result.set("upper", describe(upper, d));
  co_return result;
}

}  // namespace

BootstrapRequest BootstrapRequest::read(const Field& options) {
  options.allow("resamples level seed rowWeights sampleWeights labels workers signal onProgress");
  BootstrapRequest request{.seed = readSeed(options)};
  if (options["resamples"].exists()) request.resamples = options["resamples"].integer(2, 100'000);
  if (const Field level = options["level"]; level.exists()) {
    request.level = level.number();
    if (request.level <= 0 || request.level >= 1) level.refuse({"between 0 and 1, such as 0.95"});
  }
  return request;
}

Task<Value> bootstrap(const BootstrapRequest& request, const Entry& fit, const RunOptions& options,
                      Crew& crew, Channel& channel) {
  const MixtureParameters& original = fit.parameters();
  const double values = request.resamples * static_cast<double>(estimatesOf(original).size());
  if (values > mostValues) {
    fail("limit-exceeded",
         {"The resamples' parameters come to ", fact("count", values), " values, and the limit is ",
          fact("limit", mostValues), ". Use fewer `resamples`."});
  }
  const Settings& settings = crew.store().settings;
  if (settings.profile.survey.unit() < 0.5) {
    fail("invalid-option", {"`rowWeights` are frequencies, and these average less than 1. Pass relative "
                            "weights as `sampleWeights`."});
  }
  std::vector<Matrix> draws;
  for (int b = 0; b < request.resamples; ++b) {
    if (co_await crew.onShards(ResampleJob{deriveSeed(request.seed, b), request.relativeWeights}) == 0)
      continue;
    const Ground ground{settings, crew.passes(fit.candidate.structure)};
    const Entry refit = co_await advance(fit, ground, {.run = options}, options.maxIterations);
    if (refit.stage == Entry::Stage::running)
      draws.push_back(estimatesOf(matched(refit.parameters(), original.gaussians)));
    if (channel.progressIsDue()) channel.report(static_cast<double>(b) / request.resamples);
  }
  if (draws.size() < 2)
    fail("collapsed", {"The model collapsed in the resamples. There are too few rows for it."});
  co_return co_await summarize(draws, request.level, original.width());
}

}  // namespace mixwell
