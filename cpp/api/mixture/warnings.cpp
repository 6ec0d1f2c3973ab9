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

/// A cell as it was before its transform, without the last digits that the way there and back has spoilt.
double originalValue(Transform transform, double cell) {
  const double value = undoTransform(transform, cell);
  if (transform == Transform::none || value == 0) return value;
  const double scale = std::pow(10, std::max(0.0, 11 - std::floor(std::log10(std::abs(value)))));
  return std::round(value * scale) / scale;
}

/// Names the greatest pile of each column that has one.
void warnOfPiles(Value& warnings, const MixtureRequest& request, const Profile& profile,
                 const Prepared& prepared) {
  for (int c = 0; c < request.width(); ++c) {
    Pile greatest;
    for (const Pile& pile : profile.piles) {
      if (pile.column == c && pile.share > greatest.share) greatest = pile;
    }
    if (greatest.share == 0) continue;
    const double value = originalValue(prepared.transforms[c], greatest.value);
    warn(warnings, "piled-column",
         {"Column '", fact("column", request.columns[c]), "' has the value ", fact("value", value),
          " in about ", std::max(1.0, std::round(100 * greatest.share)),
          "% of its rows, which no Gaussian describes. If that is a code for a missing cell, use null."});
  }
}

void warnOfObservations(Value& warnings, const MixtureRequest& request, const Profile& profile,
                        const Prepared& prepared) {
  if (request.hasStart() || request.stepped || request.relativeWeights ||
      std::abs(prepared.rowCount / profile.observations() - 1) < 0.25)
    return;
  const Phrase count = fact("count", std::round(profile.observations()));
  if (profile.survey.weighted) {
    warn(warnings, "weights-not-counts",
         {"`rowWeights` do not look like counts of separate observations, so in a choice of model they count "
          "as ",
          count, " rows. Pass relative weights, such as a survey's, as `sampleWeights`."});
  } else {
    warn(warnings, "repeated-rows",
         {"Many rows are exact copies of others, so in a choice of model they count as ", count,
          ". A join, or uneven rounding, may have repeated them."});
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

Value warningsFor(const Outcome& outcome, const MixtureRequest& request, const Settings& settings,
                  const Prepared& prepared) {
  const Entry& fit = outcome.winner;
  Value warnings = Value::list();
  warnOfData(warnings, request, settings.profile);
  warnOfPiles(warnings, request, settings.profile, prepared);
  warnOfComponents(warnings, fit, request, settings);
  warnOfObservations(warnings, request, settings.profile, prepared);
  if (settings.variant.is(Algorithm::variational) && !request.hasStart() && !request.stepped &&
      !request.openCount && fit.candidate.k >= usualUpperBound && fit.candidate.k == request.counts.back()) {
    warn(warnings, "no-spare-component",
         {"All ", fact("limit", fit.candidate.k),
          " components are in use, so there may be more clusters. Raise `k`, which is an upper bound."});
  }
  if (outcome.cutShort) {
    warn(warnings, "search-budget",
         {"The search spent its budget while it was still finding slightly better fits.",
          " The data may be no mixture of a few such components, and then components are not clusters."});
  }
  warnOfStop(warnings, fit.state.stopReason, fit.state.iterations, prepared.plan.run);
  return warnings;
}

}  // namespace mixwell
