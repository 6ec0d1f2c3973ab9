#include "gaussian/observations.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

/// A row with this share of the table, and this many copies, is a group in itself, as a flat colour is.
constexpr double groupShare = 0.05;
constexpr double groupCopies = 10;
/// Below this, as when a few rows are entered twice, the choice is hardly swayed and is left as it is.
constexpr double leastInflation = 1.25;
/// Fewer lone rows than this, or than this share of the distinct ones, are only the tails of a grid.
constexpr std::size_t leastLoneRows = 5;
constexpr double leastLoneShare = 0.125;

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

bool hasNeighbour(const Records& rows, int i, const Vector& reach) {
  for (int other = 0; other < rows.size(); ++other) {
    int c = 0;
    // A comparison with NaN is false, which passes over missing cells.
    while (c < rows.width && !(std::abs(rows.row(other)[c] - rows.row(i)[c]) > reach[c])) ++c;
    if (c == rows.width && other != i) return true;
  }
  return false;
}

}  // namespace

double weightOfObservation(const Survey& survey, const Records& distinct, const Vector& steps) {
  const double unit = survey.unit();
  const double groupWeight = std::max(groupShare * survey.rowCount, groupCopies * unit);
  double inGroups = 0;
  for (const double weight : distinct.weights) inGroups += weight >= groupWeight ? weight : 0;
  if (2 * inGroups > survey.rowCount || kishWeight(distinct.weights) < leastInflation * unit) return unit;

  // In a sample of the distinct rows, neighbours lie further apart. A grid that is many times finer still has
  // so many cells that counting each once loses nothing.
  const double thinning = std::min(16.0, power(survey.distinct.share(), -1.0 / distinct.width));
  const Vector reach = 1.5 * thinning * steps;
  std::vector<double> lone;
  for (int i = 0; i < distinct.size(); ++i) {
    if (distinct.weights[i] < groupWeight && !hasNeighbour(distinct, i, reach))
      lone.push_back(distinct.weights[i]);
  }
  if (lone.size() < leastLoneRows || static_cast<double>(lone.size()) < leastLoneShare * distinct.size())
    return unit;
  const double weight = kishWeight(lone);
  return weight < leastInflation * unit ? unit : weight;
}

}  // namespace mixwell
