// The ways in which any elliptical components can earn a likelihood that they do not deserve, and what a user
// should be told of them.

#include <algorithm>
#include <cmath>

#include "families/gaussian/elliptical.hpp"
#include "form/notices.hpp"
#include "numeric/special.hpp"

namespace mixwell {

/// Over the points of a grid, a narrow component's density sums to more than 1, so that a comb of such
/// components would outdo the smooth truth.
double EllipticalFactor::gainFromRounding(const FitView& fit) const {
  double gain = 0;
  for (int c = 0; c < floor_.size(); ++c) {
    const double squaredStep = profile().step[c] * profile().step[c];
    // A floor of the user's own may be lower, and then spikes are meant.
    if (squaredStep == 0 || floor_[c] < 0.15 * squaredStep) continue;
    for (int j = 0; j < fit.distributions.count(); ++j)
      gain += fit.statistics.counts()[j] * roundingGain(precisionOf(fit.distributions, j, c) * squaredStep);
  }
  return gain;
}

/// The copies of rows that recur far more than their neighbours count for nothing in a choice. Otherwise
/// components would be cut up until one was narrow enough for each such row.
double EllipticalFactor::gainFromRepeats(const FitView& fit) const {
  const auto& [repeats, surplus] = profile().repeats;
  double gain = 0;
  for (const int i : surplus) {
    double logDensity = fit.noise > 0 ? std::log(fit.noise) - noiseBox().logWidths.sum() : -infinity;
    for (int j = 0; j < fit.distributions.count(); ++j) {
      logDensity =
          logSum(logDensity, std::log(fit.weights[j]) + logDensityOf(fit.distributions, j, repeats.row(i)));
    }
    gain +=
        (repeats.weights[i] * fit.rowCount() - profile().observationWeightIn(fit.rowCount())) * logDensity;
  }
  return gain;
}

/// Whether some component's variance in a piled column, given the other columns, is at or near the floor.
bool EllipticalFactor::restsOnPile(const Distributions& distributions, Form form) const {
  for (const Pile& pile : profile().piles) {
    for (int j = 0; j < distributions.count(); ++j) {
      if (precisionOf(distributions, j, pile.column) * floorOf(form)[pile.column] > 0.9) return true;
    }
  }
  return false;
}

/// By their means in the first column that varies.
std::vector<int> EllipticalFactor::orderOf(const Distributions& distributions,
                                           const Vector& /*weights*/) const {
  int column = 0;
  while (column + 1 < width() && profile().isConstant(column)) ++column;
  return ascendingOrder(meansIn(distributions, column));
}

void EllipticalFactor::warnOfCollinearity(Value& warnings) const {
  for (const int c : profile().dependentColumns) {
    warn(warnings, "collinear-columns",
         {"Column '", fact("column", schema()[c].name),
          "' is collinear: it follows from the columns before it. Leave it out."});
  }
}

bool EllipticalFactor::warnOfHealth(const FitView& fit, int j, Health health, bool floored,
                                    Value& warnings) const {
  const double rows = std::round(10 * fit.statistics.counts()[j]) / 10;
  const Phrase component = fact("component", j);
  if (fit.distributions.count() > 1 && health == Health::collapsed &&
      std::ranges::count(fixedCovariances_, j) == 0) {
    warn(warnings, "collapsed-component",
         {"Component ", component, " collapsed onto ", rows,
          " rows: too few, or too much alike, to estimate it. Use a smaller k, a prior, or another start."});
  } else if (health == Health::isolated) {
    warn(
        warnings, "small-cluster",
        {"Component ", component, " is a small group or a repeated value (", rows,
         " rows) far from the rest. Its spread is ", floored ? "held at the variance floor." : "uncertain."});
  } else {
    return false;
  }
  return true;
}

}  // namespace mixwell
