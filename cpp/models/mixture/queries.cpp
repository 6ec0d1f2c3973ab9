#include "models/mixture/queries.hpp"

#include <cmath>
#include <numeric>

#include "gaussian/completion.hpp"

namespace mixwell {
namespace {

/// The mean in the original units of a cell that is N(mean, variance) on the transformed scale.
double originalMean(Transform transform, double mean, double variance) {
  if (transform == Transform::asinh) return std::sinh(mean) * std::exp(variance / 2);
  return undoTransform(transform, transform == Transform::none ? mean : mean + variance / 2);
}

}  // namespace

double Density::logJacobianOf(const double* row) const {
  double total = 0;
  for (int c = 0; c < width(); ++c) total += logJacobian(transforms[c], row[c]);
  return total;
}

Task<Posterior> score(const Density& density, const Records& rows) {
  Rows blocks;
  const std::vector<int> origins = blocks.append(rows);
  Posterior result = co_await posterior(density.parameters, blocks);
  if (!origins.empty()) {
    const Posterior stored = result;
    for (int i = 0; i < rows.size(); ++i) {
      result.responsibilities.col(origins[i]) = stored.responsibilities.col(i);
      result.logDensities[origins[i]] = stored.logDensities[i];
    }
  }
  if (std::ranges::count(density.transforms, Transform::none) < density.width()) {
    for (int i = 0; i < rows.size(); ++i) result.logDensities[i] += density.logJacobianOf(rows.row(i).data());
  }
  co_return result;
}

Task<Vector> logDensities(const Density& density, const Records& rows) {
  Vector result = (co_await score(density, rows)).logDensities;
  const MixtureParameters& parameters = density.parameters;
  const NoiseBox& box = parameters.box;
  Records outside;
  std::vector<int> places;
  for (int i = 0; box.exists() && i < rows.size(); ++i) {
    if (box.logFalloff(rows.row(i).data()) == 0) continue;
    outside.add(rows, i);
    places.push_back(i);
  }
  if (places.empty()) co_return result;
  Density components = density;
  components.parameters.box = {};
  const Vector own = (co_await score(components, outside)).logDensities;
  for (int i = 0; i < outside.size(); ++i) {
    const double* const row = outside.row(i).data();
    double noise = std::log(parameters.noise) + box.logFalloff(row) + density.logJacobianOf(row);
    for (int c = 0; c < rows.width; ++c) noise -= std::isnan(row[c]) ? 0 : box.logWidths[c];
    result[places[i]] = logSum(own[i], noise);
  }
  co_return result;
}

Task<std::vector<double>> expectMissing(const Density& density, const Records& rows) {
  // The middle of the noise's box says nothing about a cell, and one far outlier puts it anywhere.
  MixtureParameters parameters = density.parameters;
  parameters.box = {};
  std::vector<double> cells(rows.values.size());
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = std::isnan(rows.values[i]) ? 0 : missingCell;
  Rows blocks;
  const std::vector<int> origins = blocks.append(rows);
  if (origins.empty()) co_return cells;

  const Matrix shares = (co_await posterior(parameters, blocks)).responsibilities;
  Completion completion(parameters.gaussians);
  // A Student-t has no mean once a logarithm is undone, so its centre stands in.
  const double spread = parameters.hasTails() ? 0 : 1;
  int first = 0;
  for (const Block& block : blocks.blocks()) {
    completion.prepare(block);
    for (std::size_t g = 0; g < block.gaps.size(); ++g) {
      const Gap& gap = block.gaps[g];
      for (int a = 0; a < std::ssize(gap.columns); ++a) {
        const int c = gap.columns[a];
        const double* variances = completion.covariance(g, a, a);
        for (int r = gap.first; r < gap.last; ++r) {
          double& cell = cells[static_cast<std::size_t>(origins[first + r]) * rows.width + c];
          for (int j = 0; j < shares.rows(); ++j) {
            if (shares(j, first + r) == 0) continue;
            cell += shares(j, first + r) *
                    originalMean(density.transforms[c], completion.expected(r, c)[j], spread * variances[j]);
          }
        }
      }
    }
    first += block.rows;
    co_await Checkpoint(blockRows * workPerRow(rows.width, parameters.count(), false));
  }
  co_return cells;
}

void sample(const Density& density, int count, Random& random, Records& rows) {
  const MixtureParameters& parameters = density.parameters;
  const int d = density.width();
  Vector chances(parameters.count() + 1);
  chances << parameters.weights, parameters.noise;
  Vector row(d);
  for (int i = 0; i < count; ++i) {
    const int j = std::min(random.choose(chances), parameters.count() - (parameters.box.exists() ? 0 : 1));
    if (j == parameters.count()) {
      for (int c = 0; c < d; ++c)
        row[c] = std::lerp(parameters.box.lowest[c], parameters.box.highest[c], random.uniform());
    } else {
      for (double& cell : row) cell = random.normal();
      if (parameters.hasTails()) {
        const double half = parameters.degreesOfFreedom[j] / 2;
        row *= std::sqrt(half / std::max(random.gamma(half), 1e-200));
      }
      parameters.gaussians.colour(j, row);
    }
    for (int c = 0; c < d; ++c) rows.values.push_back(undoTransform(density.transforms[c], row[c]));
    rows.labels.push_back(j == parameters.count() ? -1 : j);
  }
}

Task<Density> condition(const Density& density, const Records& row) {
  const Rows blocks(row);
  const Block& block = blocks.blocks()[0];
  Density result = marginal(density, block.gaps[0].columns);
  MixtureParameters& parameters = result.parameters;
  const Vector shares = (co_await posterior(density.parameters, blocks)).responsibilities;
  parameters.weights = shares.head(parameters.count());
  if (parameters.box.exists()) parameters.noise = shares[parameters.count()];

  Completion completion(density.parameters.gaussians);
  completion.prepare(block);
  Gaussians& gaussians = parameters.gaussians;
  for (int j = 0; j < parameters.count(); ++j) {
    for (int a = 0, m = result.width(); a < m; ++a) {
      gaussians.means(a, j) = completion.expected(0, block.gaps[0].columns[a])[j];
      for (int b = 0; b < m; ++b) gaussians.covariances(a * m + b, j) = completion.covariance(0, a, b)[j];
    }
    if (!parameters.hasTails()) continue;
    // Given p cells at a squared distance δ, a Student-t has ν + p degrees of freedom, and (ν + δ) / (ν + p)
    // of the Gaussian's spread.
    Vector cells = row.row(0);
    for (int a = 0; a < result.width(); ++a) cells[block.gaps[0].columns[a]] = gaussians.means(a, j);
    double& degrees = parameters.degreesOfFreedom[j];
    const double reach = degrees + density.parameters.gaussians.distance(j, cells);
    degrees += row.width - result.width();
    gaussians.covariances.col(j) *= reach / degrees;
  }
  gaussians = Gaussians::from(gaussians.means, gaussians.covariances).value();
  co_return result;
}

Density marginal(const Density& density, const std::vector<int>& columns) {
  const MixtureParameters& whole = density.parameters;
  const Index m = std::ssize(columns);
  Matrix means(m, whole.count());
  Matrix covariances(m * m, whole.count());
  Density result{{whole.weights, {}, whole.noise, {}, whole.degreesOfFreedom}};
  for (Index a = 0; a < m; ++a) {
    result.transforms.push_back(density.transforms[columns[a]]);
    means.row(a) = whole.gaussians.means.row(columns[a]);
    for (Index b = 0; b < m; ++b)
      covariances.row(a * m + b) = whole.gaussians.covariances.row(columns[a] * whole.width() + columns[b]);
  }
  result.parameters.gaussians = Gaussians::from(means, covariances).value();
  if (whole.box.exists()) result.parameters.box = whole.box.select(columns);
  return result;
}

std::optional<MixtureParameters> project(const MixtureParameters& parameters, const Vector& origin,
                                         const Matrix& axes) {
  Matrix covariances(axes.cols() * axes.cols(), parameters.count());
  for (int j = 0; j < parameters.count(); ++j) {
    const Matrix covariance = congruence(parameters.gaussians.covariance(j), axes);
    square(covariances, j, axes.cols()) = (covariance + covariance.transpose()) / 2;
  }
  auto gaussians =
      Gaussians::from(product(axes.transpose(), parameters.gaussians.means.colwise() - origin), covariances);
  if (!gaussians) return std::nullopt;
  MixtureParameters result{
      parameters.weights, std::move(*gaussians), parameters.noise, {}, parameters.degreesOfFreedom};
  if (!parameters.box.exists()) return result;
  const Vector middle =
      product(axes.transpose(), (parameters.box.lowest + parameters.box.highest) / 2 - origin);
  const Vector widths =
      product(axes.transpose().cwiseAbs(), (parameters.box.highest - parameters.box.lowest)
                                               .cwiseMax(parameters.box.logWidths.array().exp().matrix()));
  result.box = {middle - widths / 2, middle + widths / 2, widths.array().log()};
  if (parameters.box.margins.size() > 0)
    result.box.addTails(std::exp(parameters.box.logWidths[0]) / parameters.box.margins[0]);
  return result;
}

}  // namespace mixwell
