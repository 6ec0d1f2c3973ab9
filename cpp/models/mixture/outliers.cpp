#include "models/mixture/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/special.hpp"

namespace mixwell {
namespace {

constexpr std::size_t mostScalesKept = 512;

struct Shell {
  double radius = 0;
  double mass = 0;
};

/// The shell from `place` − ½ `share` to `place` + ½ `share`, as fractions of the way out, of a Student-t
/// in d columns. Its tail falls as a power, so the shells are even in the logarithm of the radius.
Shell studentShell(double place, double share, double degrees, int d) {
  const double inner = 1 + 10.0 / d + 2 / std::sqrt(degrees);
  const double span = inner + 2 + 20 / std::max(degrees, 0.2);
  const double radius = std::sqrt(d) * std::exp(place * span - inner);
  const double logDensity = logPeakRatio(degrees, d) + 0.5 * d * std::log(radius * radius / 2) -
                            std::lgamma(0.5 * d) -
                            0.5 * (degrees + d) * std::log(1 + radius * radius / degrees);
  return {radius, 2 * share * span * std::exp(logDensity)};
}

}  // namespace

OutlierScorer::OutlierScorer(Density density) : density_(std::move(density)) {
  MixtureParameters& parameters = density_.parameters;
  parameters = {parameters.weights / parameters.weights.sum(),
                parameters.gaussians,
                0,
                {},
                parameters.degreesOfFreedom};
}

/// Each component is cut into thin shells, whose masses are known, with a point in a random direction
/// standing for each. That is exact for one Gaussian, and reaches far further into the tails than plain
/// draws.
Task<OutlierScorer::Scale> OutlierScorer::calibrate(const std::vector<int>& columns) const {
  const Density density = marginal(density_, columns);
  const int d = density.width();
  const int k = density.parameters.count();
  const double affordable = (d == density_.width() ? 3e8 : 2e7) / workPerRow(d, k, false);
  const int shells = std::max(
      32, static_cast<int>(std::clamp(affordable, 512.0, d == density_.width() ? 16'384.0 : 2048.0)) / k);
  const double inner = std::max(0.0, std::sqrt(d) - 5);
  const double thickness = (std::sqrt(d) + 8.5 - inner) / shells;

  Random random(0);
  Records points{.width = d};
  std::vector<double> masses;
  Vector z(d);
  double outside = 1;
  for (int s = 0; s < shells; ++s) {
    const double beyond = chiSquaredTail(std::pow(inner + (s + 1) * thickness, 2), d);
    const double mass = std::max(0.0, std::exchange(outside, beyond) - beyond);
    for (int j = 0; j < k; ++j) {
      for (double& cell : z) cell = d == 1 ? 1 - 2 * (s % 2) : random.normal();
      const Shell shell =
          density.parameters.hasTails()
              ? studentShell((s + 0.5) / shells, 1.0 / shells, density.parameters.degreesOfFreedom[j], d)
              : Shell{inner + (s + 0.5) * thickness, mass};
      z *= shell.radius / z.norm();
      density.parameters.gaussians.colour(j, z);
      points.values.insert(points.values.end(), z.begin(), z.end());
      masses.push_back(density.parameters.weights[j] * shell.mass);
    }
    co_await Checkpoint(k * (500.0 + d) * d);
  }

  const Vector logDensities = (co_await score(density, points)).logDensities;
  Scale scale;
  double below = 1e-300;
  for (const int i : ascendingOrder({logDensities.begin(), logDensities.end()})) {
    scale.levels.push_back(logDensities[i]);
    scale.logTails.push_back(std::log(below + masses[i] / 2));
    below += masses[i];
  }
  co_return scale;
}

double OutlierScorer::Scale::scoreOf(double logDensity) const {
  const auto above = std::ranges::upper_bound(levels, logDensity) - levels.begin();
  if (above == 0) return 1;
  if (above == std::ssize(levels)) return 0;
  const double along = (logDensity - levels[above - 1]) / (levels[above] - levels[above - 1]);
  return std::max(0.0, -std::expm1(std::lerp(logTails[above - 1], logTails[above], along)));
}

Task<Vector> OutlierScorer::operator()(const Records& rows) {
  Vector scores = (co_await score(density_, rows)).logDensities;
  std::map<std::vector<int>, std::vector<int>> patterns;
  std::vector<int> observed;
  for (int i = 0; i < rows.size(); ++i) {
    observed.clear();
    for (int c = 0; c < rows.width; ++c) {
      if (!std::isnan(rows.row(i)[c])) observed.push_back(c);
    }
    patterns[observed].push_back(i);
  }
  for (const auto& [columns, members] : patterns) {
    if (!columns.empty() && !scales_.contains(columns)) {
      if (scales_.size() == mostScalesKept) scales_.clear();
      scales_[columns] = co_await calibrate(columns);
    }
    const Scale* scale = columns.empty() ? nullptr : &scales_[columns];
    for (const int i : members) scores[i] = scale != nullptr ? scale->scoreOf(scores[i]) : 0;
  }
  co_return scores;
}

}  // namespace mixwell
