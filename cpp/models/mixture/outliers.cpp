#include "models/mixture/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// Some megabytes.
constexpr std::size_t mostLevelsKept = 1 << 19;

struct Shell {
  double radius = 0;
  double mass = 0;
};

/// `count` shells of a Gaussian in d columns. They are thinnest where its mass is.
std::vector<Shell> gaussianShells(int count, int d) {
  const double middle = std::sqrt(d - 0.5);
  const double inner = std::asinh(-std::min(middle, 5.0));
  const auto radiusAt = [&](double shell) {
    return middle + std::sinh(std::lerp(inner, std::asinh(8.8), shell / count));
  };
  std::vector<Shell> shells(count);
  double outside = 1;
  for (int s = 0; s < count; ++s) {
    const double beyond = chiSquaredTail(radiusAt(s + 1) * radiusAt(s + 1), d);
    shells[s] = {radiusAt(s + 0.5), std::max(0.0, std::exchange(outside, beyond) - beyond)};
  }
  return shells;
}

/// How many points a pattern of `observed` cells among `width` is worth: the fewer, the more such patterns
/// there are, since then nearly every row has one of its own.
int pointsFor(int observed, int width, int count) {
  double patterns = 1;
  for (int i = 0; i < std::min(observed, width - observed); ++i) patterns *= (width - i) / (i + 1.0);
  const double most = std::clamp(3e8 / workPerRow(observed, count, false), 512.0, 16'384.0);
  return static_cast<int>(std::clamp(2 * most / patterns, 384.0, most));
}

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
Task<OutlierScorer::Scale> OutlierScorer::calibrate(const std::vector<int>& columns) {
  const Density density = marginal(density_, columns);
  const int d = density.width();
  const int k = density.parameters.count();
  const MixtureParameters& parameters = density.parameters;
  // Heavy tails spread the shells more thinly.
  const int count = k * std::max(parameters.hasTails() ? 128 : 32, pointsFor(d, density_.width(), k) / k);
  const std::vector<Shell> gaussian = gaussianShells(parameters.hasTails() ? 0 : count, d);
  // Every pattern takes its directions from the same numbers.
  while (std::ssize(normals_) < static_cast<Index>(count) * d) normals_.push_back(random_.normal());

  Records points{.width = d};
  points.values.reserve(static_cast<std::size_t>(count) * d);
  std::vector<double> masses;
  Vector z(d);
  // The components take the shells in turn, so that their levels interleave.
  for (int s = 0; s < count; ++s) {
    const int j = s % k;
    std::copy_n(&normals_[points.values.size()], d, z.data());
    if (d == 1) z[0] = 1 - 2 * (s / k % 2);
    const Shell shell = parameters.hasTails()
                            ? studentShell((s + 0.5) / count, 1.0 / count, parameters.degreesOfFreedom[j], d)
                            : gaussian[s];
    z *= shell.radius / z.norm();
    parameters.gaussians.colour(j, z);
    points.values.insert(points.values.end(), z.begin(), z.end());
    masses.push_back(parameters.weights[j] * k * shell.mass);
    co_await Checkpoint((500.0 + d) * d);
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
      if (levelsKept_ > mostLevelsKept) {
        scales_.clear();
        levelsKept_ = 0;
      }
      Scale scale = co_await calibrate(columns);
      levelsKept_ += scale.levels.size();
      scales_.emplace(columns, std::move(scale));
    }
    const Scale* scale = columns.empty() ? nullptr : &scales_[columns];
    for (const int i : members) scores[i] = scale != nullptr ? scale->scoreOf(scores[i]) : 0;
  }
  co_return scores;
}

}  // namespace mixwell
