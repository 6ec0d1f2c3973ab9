// What a user should be told of a Gaussian fit.

#include <algorithm>
#include <cmath>

#include "families/gaussian/factor.hpp"
#include "form/notices.hpp"

namespace mixwell {

void GaussianFactor::warnOfColumns(Value& warnings) const {
  warnOfCollinearity(warnings);
  if (scarce_) {
    warn(warnings, "few-rows",
         {"There are only ", profile().survey.rows, " rows for ", width(),
          " columns, too few to estimate how the columns vary together.",
          " Use fewer columns, or diagonal covariances."});
  }
}

void GaussianFactor::warnOfComponents(const FitView& fit, Value& warnings) const {
  const Gaussians& gaussians = gaussiansOf(fit.distributions);
  const std::vector<Health> health = diagnose(fit);
  // The first column whose rounding is what holds a component up, or −1.
  const auto roundedColumn = [&](int j) {
    for (int c = 0; c < width() && !regularization_; ++c) {
      const double step = profile().step[c];
      if (floor_[c] < step * step && gaussians.precision(j)(c, c) * floor_[c] > 0.5) return c;
    }
    return -1;
  };
  // A fault of the data puts every component on the floor, and has been named already.
  const bool explained = !warnings.items().empty();
  std::vector<int> reported;
  for (int j = 0; j < gaussians.count() && !scarce_; ++j) {
    const double rows = std::round(10 * fit.statistics.counts()[j]) / 10;
    const bool floored = gaussians.floored[j] != 0;
    const Phrase component = fact("component", j);
    if (variational_ && profile().survey.isNoRow(rows)) continue;
    if (warnOfHealth(fit, j, health[j], floored, warnings)) continue;
    if (floored && !explained && std::ranges::count(reported, roundedColumn(j)) == 0) {
      if (const int column = reported.emplace_back(roundedColumn(j)); column < 0) {
        warn(warnings, "variance-floor",
             {"Component ", component,
              " is held at the variance floor in some direction. Some columns may nearly follow from "
              "others."});
      } else {
        warn(warnings, "rounded-column",
             {"Column '", fact("column", schema()[column].name),
              "' is rounded coarsely for the size of the clusters, so its variance is held at a floor."});
      }
    }
  }
}

/// A state that is constant in a column may be a machine that is off, or a stretch that was filled in.
void GaussianFactor::warnOfState(const Distributions& distributions, int j, Value& warnings) const {
  const Gaussians& gaussians = gaussiansOf(distributions);
  if (gaussians.floored[j] == 0) return;
  const Phrase state = fact("component", j);
  for (int c = 0; c < floor_.size(); ++c) {
    if (profile().isConstant(c) || gaussians.covariance(j)(c, c) > 1.01 * floor_[c]) continue;
    const double unit = std::pow(10, -std::floor(std::log10(floor_[c]) / 2));
    warn(warnings, "variance-floor",
         {"State ", state, " is held at the variance floor, since column '", fact("column", schema()[c].name),
          "' stays at ", fact("value", std::round(gaussians.means(c, j) * unit) / unit + 0.0),
          " in it. If that value fills gaps, use null."});
    return;
  }
  warn(warnings, "variance-floor", {"State ", state, " is held at the variance floor in some direction."});
}

}  // namespace mixwell
