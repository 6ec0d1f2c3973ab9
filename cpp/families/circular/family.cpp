#include "families/circular/family.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "data/tally.hpp"
#include "families/univariate/terms.hpp"
#include "numeric/circle.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

double readPeriod(const Field& settings) {
  if (!settings.is(Value::Kind::record))
    settings.refuse({"given with its period, as in { kind: 'circular', period: 24 }"});
  return settings["period"].number(1e-100, 1e100);
}

/// The length of the mean of (cos θ, sin θ), at that concentration.
double meanLength(double concentration) {
  return scaledBesselI1(concentration) / scaledBesselI0(concentration);
}

/// With direction μ and concentration κ, the parameters are κ cos μ and κ sin μ. At the angle θ, t is (1, cos
/// θ, sin θ), and η is −log(period × I₀(κ)) and then the parameters.
class VonMises final : public Univariate {
 public:
  VonMises(const Field& settings, const Column& /*column*/) : period_(readPeriod(settings)) {}

  [[nodiscard]] Support support() const override { return {.period = period_}; }
  [[nodiscard]] int parameterCount() const override { return 2; }

  [[nodiscard]] Matrix logDensities(const Vector& cells, const Matrix& parameters) const override {
    return logDensitiesOf(termsOf(cells), naturalParameters(parameters));
  }
  [[nodiscard]] Matrix statistics(const Vector& cells, const Matrix& responsibilities,
                                  const Matrix& /*parameters*/) const override {
    return statisticsOf(termsOf(cells), responsibilities);
  }
  [[nodiscard]] Span tabulated(const Matrix& /*parameters*/) const override { return {}; }

  /// Newton's method for κ, from the approximation of Banerjee, Dhillon, Ghosh and Sra (2005).
  [[nodiscard]] Matrix estimate(const Matrix& means) const override {
    Matrix parameters = means.bottomRows(2);
    for (auto own : parameters.colwise()) {
      const double length = std::clamp(own.norm(), 1e-100, meanLength(maxConcentration()));
      double concentration = length * (2 - length * length) / (1 - length * length);
      for (int step = 0; step < 4; ++step) {
        const double found = meanLength(concentration);
        concentration -= (found - length) / (1 - found / concentration - found * found);
      }
      own *= concentration / std::max(own.norm(), 1e-100);
    }
    return parameters;
  }
  [[nodiscard]] Matrix naturalParameters(const Matrix& parameters) const override {
    Matrix natural(3, parameters.cols());
    natural << parameters.colwise().norm().unaryExpr(
        [&](double size) { return -size - std::log(period_ * scaledBesselI0(size)); }),
        parameters;
    return natural;
  }
  [[nodiscard]] Matrix meanStatistics(const Matrix& parameters) const override {
    const Vector ratios = parameters.colwise().norm().unaryExpr(
        [](double size) { return size > 0 ? meanLength(size) / size : 0; });
    Matrix means(3, parameters.cols());
    means << Matrix::Ones(1, means.cols()), parameters * ratios.asDiagonal();
    return means;
  }
  [[nodiscard]] Matrix broad() const override { return Matrix::Zero(2, 1); }

  /// The parameters over ∜(1 + κ²), which is √κ along the direction once κ is large.
  [[nodiscard]] Matrix flatten(const Matrix& parameters) const override {
    return parameters * (1 + parameters.colwise().squaredNorm().array()).pow(-0.25).matrix().asDiagonal();
  }
  [[nodiscard]] Matrix restore(const Matrix& flat) const override {
    Matrix parameters = flat;
    for (auto own : parameters.colwise()) {
      const double half = own.squaredNorm() / 2;
      own *= std::min(std::sqrt(half + std::hypot(half, 1)), maxConcentration() / own.norm());
    }
    return parameters;
  }
  [[nodiscard]] Matrix gradient(const Matrix& sums, const Matrix& parameters) const override {
    Matrix slopes = (sums - meanStatistics(parameters) * sums.row(0).asDiagonal()).bottomRows(2);
    for (Index j = 0; j < slopes.cols(); ++j) {
      const double square = parameters.col(j).squaredNorm();
      slopes.col(j) = std::pow(1 + square, 0.25) * (slopes.col(j) + parameters.col(j).dot(slopes.col(j)) /
                                                                        (2 + square) * parameters.col(j));
    }
    return slopes;
  }

  /// They suit components about a radian wide.
  [[nodiscard]] Matrix coordinates(const Vector& cells) const override {
    return 2 * pointsOnCircle(cells / period_);
  }
  /// Components that are narrower than the rounding, such as to whole hours, would gain by sitting on its
  /// values. At the bound, the greatest density puts all of a component on one value.
  [[nodiscard]] SharedUnivariate boundedFor(const Records& sample, int column) const override {
    const Tally tally(sample, column);
    const double step = tally.size() > 1 ? std::min(tally.step() / period_, 0.25) * fullTurn : 0;
    auto bounded = std::make_shared<VonMises>(*this);
    bounded->squaredStep_ = step * step;
    return bounded;
  }
  /// A narrow component is a Gaussian of variance 1 / κ.
  [[nodiscard]] double gainFromRounding(const Vector& parameters) const override {
    return roundingGain(parameters.norm() * squaredStep_);
  }

  /// Best and Fisher (1979).
  [[nodiscard]] double draw(const Vector& parameters, Random& random) const override {
    const double concentration = std::max(parameters.norm(), 1e-6);
    const double tau = 1 + std::hypot(1, 2 * concentration);
    const double rho = (tau - std::sqrt(2 * tau)) / (2 * concentration);
    const double r = (1 + rho * rho) / (2 * rho);
    while (true) {
      const double angle = fullTurn * (random.uniform() - 0.5);
      const double cosine = (1 + r * std::cos(angle)) / (r + std::cos(angle));
      const double c = concentration * (r - cosine);
      if (std::log(c / (1 - random.uniform())) + 1 < c) continue;
      return cellAt(std::atan2(parameters[1], parameters[0]) +
                    std::copysign(std::acos(std::clamp(cosine, -1.0, 1.0)), angle));
    }
  }
  /// The mean direction.
  [[nodiscard]] double guess(const Vector& mean) const override {
    return cellAt(std::atan2(mean[2], mean[1]));
  }

  void describe(const Matrix& parameters, Value& record) const override {
    Vector directions(parameters.cols());
    const Value* const old = record.find("directions");
    for (Index j = 0; j < directions.size(); ++j) {
      directions[j] = cellAt(std::atan2(parameters(1, j), parameters(0, j)));
      if (old != nullptr)
        directions[j] += period_ * std::round((old->numbers()[j] - directions[j]) / period_);
    }
    record.set("directions", directions);
    record.set("concentrations", Vector(parameters.colwise().norm()));
  }
  [[nodiscard]] Matrix read(const Field& record) const override {
    const int k = record["directions"].size();
    const Vector concentrations = record["concentrations"].vector(k, 0, 2 * greatestConcentration);
    return termsOf(record["directions"].vector(k)).bottomRows(2) * concentrations.asDiagonal();
  }

 private:
  static constexpr double greatestConcentration = 1e6;

  [[nodiscard]] double maxConcentration() const {
    return std::min(greatestConcentration, fullTurn / squaredStep_);
  }
  [[nodiscard]] Terms<3> termsOf(const Vector& cells) const {
    Terms<3> terms(3, cells.size());
    terms << Matrix::Ones(1, cells.size()), pointsOnCircle(cells / period_).transpose();
    return terms;
  }
  /// From 0 up to the period.
  [[nodiscard]] double cellAt(double angle) const { return period_ * std::fmod(angle / fullTurn + 2, 1); }

  double period_;
  double squaredStep_ = 0;
};

}  // namespace

constinit const UnivariateFamily circularFamily("circular", "period", UnivariateFamily::make<VonMises>);

}  // namespace mixwell
