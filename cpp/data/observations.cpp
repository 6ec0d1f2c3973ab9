#include "data/observations.hpp"

#include <algorithm>
#include <cmath>

#include "data/tally.hpp"

namespace mixwell {
namespace {

/// A row with this share of the table, and this many copies, is a group in itself, as a flat colour is.
constexpr double groupShare = 0.05;
constexpr double groupCopies = 25;
/// Below this, as when a few rows are entered twice, the choice is hardly swayed and is left as it is.
constexpr double minInflation = 1.25;
/// Fewer lone rows than this, or than this share of the distinct ones, are only the tails of a grid.
constexpr std::size_t minLoneRows = 5;
constexpr double minLoneShare = 0.125;
/// A histogram of shares is never taken to have more observations to a bin than this.
constexpr double maxPerBin = 50;

/// Σ w² / Σ w. Weights far above nearly all the rest are left out, so that a few much-repeated rows discount
/// no others.
double kishWeight(const std::vector<double>& weights) {
  const double limit = 5 * quantile(weights, 0.95);
  double sum = 0;
  double squares = 0;
  for (const double weight : weights) {
    const double part = weight < limit ? weight / limit : 0;
    sum += part;
    squares += part * part;
  }
  return limit * squares / sum;
}

/// Each of the ascending `values`' place on its grid. Neighbours are one `step` apart, or on a grid that
/// widens smoothly, such as that of whole numbers under a logarithm, as far apart as those on each side lead
/// one to expect.
std::vector<double> placesOnGrid(const std::vector<double>& values, double step) {
  const auto gap = [&](std::size_t i) { return values[i] - values[i - 1]; };
  const auto isSmoothAt = [&](std::size_t i) {
    return std::abs(std::log(gap(i) / gap(i - 1) * gap(i) / gap(i + 1))) < 0.5;
  };
  std::vector<double> places(values.size());
  for (std::size_t i = 1; i < values.size(); ++i) {
    const bool smooth = values.size() > 3 && isSmoothAt(std::clamp<std::size_t>(i, 2, values.size() - 2));
    places[i] = places[i - 1] + (smooth || step == 0 ? 1 : gap(i) / step);
  }
  return places;
}

/// The rows, with each cell replaced by its place on its column's grid.
Records onGrid(Records rows, const Vector& steps) {
  for (int c = 0; c < rows.width; ++c) {
    const std::vector<double> values = Tally(rows, c).values;
    const std::vector<double> places = placesOnGrid(values, steps[c]);
    for (std::size_t i = c; i < rows.values.size(); i += rows.width) {
      double& cell = rows.values[i];
      if (!std::isnan(cell)) cell = places[std::ranges::upper_bound(values, cell) - values.begin() - 1];
    }
  }
  return rows;
}

bool hasNeighbour(const Records& rows, int i, double reach) {
  for (int other = 0; other < rows.size(); ++other) {
    int c = 0;
    // A comparison with NaN is false, which passes over missing cells.
    while (c < rows.width && !(std::abs(rows.row(other)[c] - rows.row(i)[c]) > reach)) ++c;
    if (c == rows.width && other != i) return true;
  }
  return false;
}

/// On a grid, a weight of 1 is an observation, unless the weights cannot be counts.
double weightOnGrid(const Survey& survey, const Records& distinct) {
  const double mean = survey.rowCount / survey.rows;
  // A histogram of shares lists each bin once, and its least share is that of about one observation.
  if (mean < 1 && survey.rows == distinct.size())
    return std::max(std::ranges::min(distinct.weights), mean / maxPerBin);
  // A survey lists each respondent, so its rows recur, and its weights are seldom whole.
  const bool whole =
      std::ranges::all_of(distinct.weights, [](double weight) { return weight == std::round(weight); });
  const bool recur = survey.rows * survey.distinct.share() >= 2 * distinct.size();
  return !whole && recur && mean >= minInflation ? mean : survey.unit();
}

}  // namespace

double weightOfObservation(const Survey& survey, const Records& distinct, const Vector& steps) {
  const double unit = survey.unit();
  const double groupWeight = std::max(groupShare * survey.rowCount, groupCopies * unit);
  double inGroups = 0;
  for (const double weight : distinct.weights) inGroups += weight >= groupWeight ? weight : 0;
  if (2 * inGroups > survey.rowCount || kishWeight(distinct.weights) < minInflation * unit) return unit;

  if (steps.size() == 0) return weightOnGrid(survey, distinct);

  // In a sample of the distinct rows, neighbours lie further apart. A grid that is many times finer still has
  // so many cells that counting each once loses nothing.
  const double reach = 1.5 * std::min(16.0, std::pow(survey.distinct.share(), -1.0 / steps.size()));
  const Records placed = onGrid(distinct.firstColumns(static_cast<int>(steps.size())), steps);
  std::vector<double> lone;
  for (int i = 0; i < distinct.size(); ++i) {
    if (distinct.weights[i] < groupWeight && !hasNeighbour(placed, i, reach))
      lone.push_back(distinct.weights[i]);
  }
  if (lone.size() < minLoneRows || static_cast<double>(lone.size()) < minLoneShare * distinct.size())
    return weightOnGrid(survey, distinct);
  const double weight = kishWeight(lone);
  return weight < minInflation * unit ? unit : weight;
}

}  // namespace mixwell
