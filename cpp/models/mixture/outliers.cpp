#include "models/mixture/outliers.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

/// Some megabytes.
constexpr std::size_t maxLevelsKept = 1 << 19;

/// How many points a pattern of `observed` cells among `width` is worth: the fewer, the more such patterns
/// there are, since then nearly every row has one of its own.
int pointsFor(int observed, int width, int count) {
  double patterns = 1;
  for (int i = 0; i < std::min(observed, width - observed); ++i) patterns *= (width - i) / (i + 1.0);
  const double workPerPoint = count * (30 + observed * (8.0 + 2 * observed));
  const double most = std::clamp(3e8 / workPerPoint, 512.0, 16'384.0);
  return static_cast<int>(std::clamp(2 * most / patterns, 384.0, most));
}

}  // namespace

OutlierScorer::OutlierScorer(Density density) : density_(std::move(density)) {
  ComponentParameters& parameters = density_.parameters;
  parameters = {parameters.weights / parameters.weights.sum(), parameters.components};
}

/// Integrates over the components by points that each stand for a known mass.
Task<OutlierScorer::Scale> OutlierScorer::calibrate(const std::vector<int>& columns) {
  const Density density = marginal(density_, columns);
  const ComponentParameters& parameters = density.parameters;
  const int d = density.width();
  const int k = parameters.count();
  const int each = std::max(parameters.components->minStrata(), pointsFor(d, density_.width(), k) / k);
  // Every pattern takes its directions from the same numbers.
  while (std::ssize(normals_) < static_cast<Index>(each) * k * d) normals_.push_back(random_.normal());
  Matrix drawn(d, each * k);
  Vector masses = (parameters.weights / each).replicate(each, 1);
  Random random(0);
  co_await parameters.components->drawStrata(normals_.data(), random, drawn, masses);

  const Records points{d, {drawn.data(), drawn.data() + drawn.size()}};
  const Vector logDensities = (co_await score(density, points)).logDensities;
  Scale scale;
  double below = 1e-300;
  for (const int i : ascendingOrder(logDensities)) {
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

Task<double> OutlierScorer::rankAmongDraws(const Records& row, double logDensity) const {
  constexpr int draws = 500;
  const Vector probabilities = co_await priorProbabilities(density_, row);
  Random random(0);
  Records points;
  for (int i = 0; i < draws; ++i) {
    points.add(row, 0);
    double* const point = &points.values[points.values.size() - row.width];
    drawRow(density_, probabilities, random, point);
    for (int c = 0; c < row.width; ++c) point[c] = std::isnan(row.values[c]) ? missingCell : point[c];
  }
  co_return static_cast<double>(
      ((co_await score(density_, points)).logDensities.array() > logDensity).count()) /
      draws;
}

Task<Vector> OutlierScorer::operator()(Records rows) {
  // A cell on a pile counts as missing, since no pile is far out.
  Square(rows.values.data(), rows.width, rows.size())
      .bottomRows(rows.width - density_.schema.tableWidth())
      .setConstant(missingCell);
  Vector scores = (co_await score(density_, rows)).logDensities;
  if (density_.schema.hasGivenColumns()) {
    for (int i = 0; i < rows.size(); ++i) {
      Records row;
      row.add(rows, i);
      scores[i] = co_await rankAmongDraws(row, scores[i]);
    }
    co_return scores;
  }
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
      if (levelsKept_ > maxLevelsKept) {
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
