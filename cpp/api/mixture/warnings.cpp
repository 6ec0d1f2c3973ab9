#include "api/mixture/warnings.hpp"

#include <algorithm>
#include <cmath>

#include "models/mixture/health.hpp"

namespace mixwell {
namespace {

void warnOfData(Value& warnings, const MixtureRequest& request, const Profile& profile) {
  for (int c = 0; c < request.width(); ++c) {
    if (!profile.isConstant(c)) continue;
    warn(warnings, "constant-column",
         {"Column '", fact("column", request.columns[c]),
          "' is constant, so it says nothing about the clusters. Leave it out."});
  }
  for (const int c : profile.dependentColumns) {
    warn(warnings, "collinear-columns",
         {"Column '", fact("column", request.columns[c]),
          "' is collinear: it follows from the columns before it. Leave it out."});
  }
  if (profile.isScarce()) {
    warn(warnings, "few-rows",
         {"There are only ", profile.survey.rows, " rows for ", request.width(),
          " columns, too few to estimate how the columns vary together.",
          " Use fewer columns, or diagonal covariances."});
  }
  if (!request.hasStart() && !request.counts.empty() && request.counts[0] > profile.survey.distinctRows()) {
    warn(warnings, "few-distinct-rows",
         {"There are only ", fact("limit", profile.survey.distinctRows()),
          " distinct rows, so the model has fewer components than the ", request.counts[0], " asked for."});
  }
}

/// The first column whose rounding is what holds component `j` up, or −1.
int roundedColumn(const Gaussians& gaussians, int j, const Settings& settings) {
  for (int c = 0; c < gaussians.width(); ++c) {
    const double step = settings.profile.step[c];
    if (settings.floor[c] < step * step && gaussians.precision(j)(c, c) * settings.floor[c] > 0.5) return c;
  }
  return -1;
}

void warnOfComponents(Value& warnings, const Entry& fit, const MixtureRequest& request,
                      const Settings& settings) {
  const Profile& profile = settings.profile;
  const Gaussians& gaussians = fit.parameters().gaussians;
  const std::vector<Health> health =
      diagnose(fit.parameters(), fit.statistics(), fit.candidate.structure, settings);
  // A fault of the data puts every component on the floor, and has been named already.
  const bool explained = !warnings.items().empty();
  std::vector<int> reported;
  for (int j = 0; j < gaussians.count() && !profile.isScarce(); ++j) {
    const double rows = std::round(10 * fit.statistics().moments.counts[j]) / 10;
    const bool held = gaussians.held[j] != 0;
    if (settings.variant.is(Algorithm::variational) && isEmpty(rows, settings)) continue;
    if (gaussians.count() > 1 && health[j] == Health::collapsed &&
        std::ranges::count(request.fixed.covariances, j) == 0) {
      warn(
          warnings, "collapsed-component",
          {"Component ", fact("component", j), " collapsed onto ", rows,
           " rows: too few, or too much alike, to estimate it. Use a smaller k, a prior, or another start."});
    } else if (health[j] == Health::isolated) {
      warn(warnings, "small-cluster",
           {"Component ", fact("component", j), " is a small group or a repeated value (", rows,
            " rows) far from the rest. Its spread is ", held ? "held at the variance floor." : "uncertain."});
    } else if (held && !explained) {
      const int column = request.regularization ? -1 : roundedColumn(gaussians, j, settings);
      if (std::ranges::count(reported, column) > 0) continue;
      reported.push_back(column);
      if (column < 0) {
        warn(warnings, "variance-floor",
             {"Component ", fact("component", j),
              " is held at the variance floor in some direction. Some columns may nearly follow from "
              "others."});
        continue;
      }
      warn(warnings, "rounded-column",
           {"Column '", fact("column", request.columns[column]),
            "' is rounded coarsely for the size of the clusters, so its variance is held at a floor."});
    }
  }
}

}  // namespace

Value warningsFor(const Entry& fit, const MixtureRequest& request, const Settings& settings,
                  const RunOptions& run) {
  Value warnings = Value::list();
  warnOfData(warnings, request, settings.profile);
  warnOfComponents(warnings, fit, request, settings);
  if (settings.variant.is(Algorithm::variational) && !request.hasStart() && !request.stepped &&
      !request.openCount && fit.candidate.k >= usualUpperBound && fit.candidate.k == request.counts.back()) {
    warn(warnings, "no-spare-component",
         {"All ", fact("limit", fit.candidate.k),
          " components are in use, so there may be more clusters. Raise `k`, which is an upper bound."});
  }
  warnOfStop(warnings, fit.state.stopReason, fit.state.iterations, run);
  return warnings;
}

}  // namespace mixwell
