#include "models/state_space/starts.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

/// A variance along an axis keeps its digits however small it is. One in any other direction is a difference.
double floorShareOf(const RegressionRules& rules) {
  return rules.diagonal || rules.outputScale.size() == 1 ? 1e-16 : 1e-8;
}

/// The size that each state would need to move the columns by `sizes`, directly or after some steps.
Vector stateSizes(const Matrix& transition, Matrix reach, const Vector& sizes) {
  Vector result = Vector::Zero(transition.rows());
  reach = sizes.cwiseInverse().asDiagonal() * reach;
  for (Index step = 0; step < result.size(); ++step, reach = product(reach, transition)) {
    for (Index i = 0; i < result.size(); ++i) {
      const double effect = reach.col(i).cwiseAbs().maxCoeff();
      if (result[i] == 0 && effect > 0) result[i] = 1 / effect;
    }
  }
  return (result.array() > 0).select(result, 1);
}

Matrix variances(const Vector& deviations, double share) {
  return (share * deviations.cwiseAbs2()).asDiagonal();
}

/// Two thirds of a Gaussian's values lie within about one standard deviation. Zeros are left out, since in a
/// series of counts they may be nearly all.
double typicalSquare(std::vector<double> deviations) {
  std::erase(deviations, 0);
  for (double& deviation : deviations) deviation *= deviation;
  return quantile(std::move(deviations), 2.0 / 3);
}

struct Echo {
  double persistence = 0;
  /// The signal's share of the column's variance.
  double share = 0;
};

/// A faint signal of persistence φ is best detected by regressing xₜ on sₜ = φ (sₜ₋₁ + xₜ₋₁). The slope
/// estimates its share.
Task<Echo> strongestEcho(const Records& series, int column, double mean) {
  using Grid = Eigen::Array<double, Eigen::Dynamic, 1>;
  const Grid persistences = Grid::LinSpaced(20, -3.3, 3.3).tanh();
  Grid echoes = Grid::Zero(persistences.size());
  Grid products = echoes;
  Grid squares = echoes;
  for (int t = 0, rows = series.size(); t < rows; ++t) {
    if (const double value = series.row(t)[column] - mean; !std::isnan(value)) {
      products += value * echoes;
      squares += echoes.square();
      echoes += value;
    }
    echoes *= persistences;
    co_await Checkpoint(200);
  }
  squares = squares.max(std::numeric_limits<double>::min());
  Index best = 0;
  (products / squares.sqrt()).maxCoeff(&best);
  co_return Echo{persistences[best], std::clamp(products[best] / squares[best], 1e-4, 0.9)};
}

}  // namespace

Task<SeriesScales> SeriesScales::of(const Records& series) {
  const int d = series.width;
  SeriesScales scales{Vector::Zero(d), Vector::Zero(d), Vector::Zero(d), Vector::Zero(d)};
  for (int c = 0; c < d; ++c) {
    double count = 0;
    double last = 0;
    int lastRow = 0;
    for (int t = 0, rows = series.size(); t < rows; ++t) {
      const double value = series.row(t)[c];
      co_await Checkpoint(30);
      if (std::isnan(value)) continue;
      if (count > 0) scales.change[c] += (value - last) * (value - last);
      if (count > 0 && (t - lastRow) % 2 == 0) ++scales.evenGaps[c];
      // Welford's update.
      const double deviation = value - scales.mean[c];
      scales.mean[c] += deviation / ++count;
      scales.variance[c] += deviation * (value - scales.mean[c]);
      last = value;
      lastRow = t;
    }
    scales.variance[c] /= count;
    scales.change[c] /= count - 1;
    scales.evenGaps[c] /= count - 1;
  }
  co_return scales;
}

Task<SeriesScales> SeriesScales::robust(const Records& series) {
  const int d = series.width;
  SeriesScales scales{Vector(d), Vector(d), Vector(d)};
  for (int c = 0; c < d; ++c) {
    std::vector<double> values;
    std::vector<double> changes;
    for (int t = 0, rows = series.size(); t < rows; ++t) {
      const double value = series.row(t)[c];
      co_await Checkpoint(30);
      if (std::isnan(value)) continue;
      if (!values.empty()) changes.push_back(value - values.back());
      values.push_back(value);
    }
    scales.mean[c] = quantile(values, 0.5);
    for (double& value : values) value -= scales.mean[c];
    scales.change[c] = typicalSquare(std::move(changes));
    // This keeps the correlation of neighbours, 1 − change / (2 variance), from falling below −1.
    scales.variance[c] = std::max(typicalSquare(std::move(values)), scales.change[c] / 4);
  }
  co_return scales;
}

Blueprint Blueprint::of(Preset preset, int width) {
  const int m = preset == Preset::trend ? 2 * width : width;
  Blueprint blueprint{preset, Matrix::Identity(m, m), Matrix::Identity(width, m)};
  if (preset == Preset::trend) blueprint.transition.diagonal(width).setOnes();
  blueprint.model.process.learnsCoefficients = preset == Preset::ar1;
  blueprint.model.process.diagonal = blueprint.model.sensor.diagonal = preset == Preset::trend;
  blueprint.model.sensor.learnsCoefficients = false;
  return blueprint;
}

void Blueprint::fitTo(const SeriesScales& scales) {
  if (preset == Preset::ar1) {
    offset = scales.mean;
    initialCovariance = scales.variance.asDiagonal();
    // The correlation of neighbours.
    transition.diagonal() = 1 - scales.change.array() / (2 * scales.variance.array());
  }
  if (offset.size() == 0) offset.setZero(observation.rows());
  if (initialMean.size() == 0) initialMean.setZero(transition.rows());

  const Vector level = (scales.variance + (scales.mean - offset).cwiseAbs2()).cwiseSqrt();
  model.sensor.outputScale = scales.change.cwiseSqrt();
  model.process.outputScale = stateSizes(transition, observation, model.sensor.outputScale);
  model.process.inputScale = model.sensor.inputScale = stateSizes(transition, observation, level);
  for (RegressionRules* rules : {&model.process, &model.sensor}) rules->floorShare = floorShareOf(*rules);

  if (processCovariance.size() == 0) {
    processCovariance = variances(model.process.outputScale, 1.0 / 3);
    if (preset == Preset::trend) processCovariance.rightCols(observation.rows()) /= 30;
  }
  if (observationCovariance.size() == 0) observationCovariance = variances(model.sensor.outputScale, 1.0 / 3);
  // After a diffuse start, the likelihood grows without bound as the coefficients hide a state from the rows.
  if (initialCovariance.size() == 0 &&
      (model.process.learnsCoefficients || model.sensor.learnsCoefficients)) {
    initialCovariance = variances(model.process.inputScale, 100);
  }
}

StateSpaceParameters Blueprint::parameters() const {
  return {Regression::from(transition, processCovariance).value(),
          Regression::from(observation, observationCovariance).value(), offset, initialMean,
          initialCovariance};
}

Task<StateSpaceParameters> Blueprint::scanned(const Records& series) const {
  Blueprint other = *this;
  for (int c = 0; c < series.width; ++c) {
    const auto [persistence, share] = co_await strongestEcho(series, c, offset[c]);
    const double variance = initialCovariance(c, c);
    other.transition(c, c) = persistence;
    other.processCovariance(c, c) = share * variance * (1 - persistence * persistence);
    other.observationCovariance(c, c) = (1 - share) * variance;
  }
  co_return other.parameters();
}

std::optional<StateSpaceParameters> Blueprint::positiveTwin(StateSpaceParameters fitted,
                                                            const SeriesScales& scales) {
  auto persistences = fitted.process.coefficients.diagonal().array();
  const auto doubtful = persistences < 0 && scales.evenGaps.array() > 0.5;
  if (!doubtful.any()) return std::nullopt;
  persistences = doubtful.select(-persistences, persistences);
  return fitted;
}

StateSpaceParameters Blueprint::shaken(Seed seed) const {
  Random random(seed);
  const auto shake = [&](Matrix& covariance) {
    const Vector factors =
        Vector::NullaryExpr(covariance.rows(), [&] { return std::exp(0.5 - 3.5 * random.uniform()); });
    covariance = congruence(covariance, factors.asDiagonal());
  };
  Blueprint other = *this;
  if (model.process.learnsNoise) shake(other.processCovariance);
  if (model.sensor.learnsNoise) shake(other.observationCovariance);
  if (preset == Preset::ar1 && model.process.learnsCoefficients) {
    for (double& persistence : other.transition.diagonal())
      persistence = std::tanh(1 + 1.5 * random.normal());
  }
  return other.parameters();
}

}  // namespace mixwell
