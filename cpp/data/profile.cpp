#include "data/profile.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "data/observations.hpp"
#include "data/schema.hpp"
#include "data/tally.hpp"

namespace mixwell {
namespace {

struct SampleMoments {
  double weight = 0;
  Vector mean;
  Matrix covariance;
};

/// The moments of the sample's first rows, in the frame. With `completeOnly`, rows with a missing cell
/// are left out; otherwise such a cell counts as the median.
[[gnu::noinline]] SampleMoments sampleMoments(const Records& sample, const Frame& frame, bool completeOnly) {
  const auto d = static_cast<int>(frame.centre.size());
  Matrix rows(d, std::min(sample.size(), rowsForScales));
  Vector weights(rows.cols());
  for (int i = 0; i < rows.cols(); ++i) {
    rows.col(i) = (sample.row(i).head(d) - frame.centre).cwiseQuotient(frame.scale);
    weights[i] = completeOnly && rows.col(i).hasNaN() ? 0 : sample.weight(i);
  }
  rows = rows.array().isNaN().select(0, rows);
  SampleMoments moments{weights.sum()};
  weights /= moments.weight;
  moments.mean = product(rows, weights);
  rows.colwise() -= moments.mean;
  if (d <= maxDenseColumns) moments.covariance = compose(rows, weights);
  return moments;
}

/// Returns the most different values that any column has.
[[gnu::noinline]] int measureColumns(Profile& profile, const Records& sample) {
  const int d = sample.width - sample.independentColumns;
  profile.frame = {Vector::Zero(d), Vector::Zero(d)};
  profile.localScale = profile.step = Vector::Zero(d);
  int maxValues = 0;
  for (int c = 0; c < d; ++c) {
    const Tally tally(sample, c);
    const double range = profile.survey.highest[c] - profile.survey.lowest[c];
    maxValues = std::max(maxValues, tally.size());
    profile.frame.centre[c] = tally.size() > 0 ? tally.at(0.5) : profile.survey.lowest[c];
    profile.frame.scale[c] = tally.size() > 1 ? tally.spread() : range;
    profile.localScale[c] = tally.size() > 1 ? std::min(tally.localSpread(), profile.frame.scale[c]) : range;
    if (tally.size() > 1) profile.step[c] = tally.step();
  }
  if (d == 0) return 0;
  // A constant column has no scale of its own. The smallest other keeps it from lifting a sphere's floor.
  double smallest = (profile.localScale.array() > 0).select(profile.localScale, infinity).minCoeff();
  if (std::isinf(smallest)) smallest = 1;
  for (int c = 0; c < d; ++c) {
    if (profile.isConstant(c)) profile.frame.scale[c] = profile.localScale[c] = smallest;
  }
  return maxValues;
}

/// Completes a profile whose columns have been measured, and have at most `maxValues` different values.
void relateColumns(Profile& profile, const Records& sample, int maxValues) {
  // Two values alone are no sign of rounding. Beside richer columns they are a flag, which must not split the
  // data.
  if (maxValues <= 2) profile.step.setZero();
  const int d = profile.width();
  SampleMoments moments = sampleMoments(sample, profile.frame, true);
  if (moments.weight > d + 1 && profile.survey.distinctRows() > d + 1)
    profile.dependentColumns = findDependentColumns(moments.covariance);
  if (profile.survey.incomplete) moments = sampleMoments(sample, profile.frame, false);
  profile.mean = profile.frame.centre + profile.frame.scale.cwiseProduct(moments.mean);
  profile.covariance = std::move(moments.covariance);
}

/// Cells of a sample of one column, at evenly spaced ranks, so that its piles hardly depend on the seed. The
/// sort is spared if the first rows have no pile.
Records evenlyRanked(const Records& sample) {
  Records cells = sample.first(rowsForScales);
  if (sample.size() == cells.size() || findPiles(cells).empty()) return cells;
  std::vector<double> all = sample.values;
  std::erase_if(all, [](double cell) { return std::isnan(cell); });
  std::ranges::sort(all);
  cells.values.resize(std::min(cells.values.size(), all.size()));
  for (std::size_t i = 0; i < cells.values.size(); ++i)
    cells.values[i] = all[(2 * i + 1) * all.size() / (2 * cells.values.size())];
  return cells;
}

/// Finds the piles, and keeps the floor that each asks for from blurring how its column follows the others.
/// A group apart whose rows coincide in every column is no pile.
[[gnu::noinline]] void measurePiles(Profile& profile, Records rows) {
  rows.weights.clear();
  profile.piles = findPiles(rows);
  if (profile.piles.empty()) return;
  Matrix covariance = sampleMoments(rows, profile.frame, false).covariance;
  // The ridge leaves some floor even where two columns are copies of each other.
  covariance.diagonal().array() += 1e-3 * covariance.diagonal().array() + 1e-10;
  const auto inverse = invertPositive(covariance);
  for (Pile& pile : profile.piles) {
    const int c = pile.column;
    const double givenOthers = inverse && covariance.size() > 0
                                   ? profile.frame.scale[c] / std::sqrt(inverse->inverse(c, c))
                                   : infinity;
    // The pile itself has narrowed the column.
    pile.spread = std::min(pile.spread, givenOthers / std::sqrt(1 - pile.share));
    pile.minSpread = std::min(pile.spread / 2, givenOthers / std::numbers::sqrt2);
  }
  std::erase_if(profile.piles, [&](const Pile& pile) {
    // Within a few steps of the rounding, a pile cannot be told from a narrow cluster.
    return pile.spread < 3 * profile.step[pile.column] || (rows.width == 1 && pile.apart);
  });
}

}  // namespace

[[gnu::noinline]] std::vector<int> findDependentColumns(Matrix scatter) {
  std::vector<int> dependent;
  const Vector variances = scatter.diagonal();
  for (int c = 0; c < scatter.rows(); ++c) {
    if (!(variances[c] > 0)) continue;
    if (scatter(c, c) < 1e-10 * variances[c]) {
      dependent.push_back(c);
    } else {
      addOuterProduct({scatter.data(), scatter.rows(), scatter.cols()}, -1 / scatter(c, c), scatter.col(c));
    }
  }
  return dependent;
}

Profile Profile::of(Survey survey, const Records& sample) {
  Profile profile{.survey = std::move(survey)};
  profile.survey.distinct.release();
  profile.observationWeight = profile.survey.unit();
  relateColumns(profile, sample, measureColumns(profile, sample));
  return profile;
}

Profile Profile::inspecting(Survey survey, const Records& sample) {
  Profile profile{.survey = std::move(survey)};
  const Records distinct = profile.survey.distinct.release();
  if (sample.independentColumns > 0) profile.sample = sample.first(rowsForScales);
  const int maxValues = measureColumns(profile, sample);
  profile.observationWeight = weightOfObservation(profile.survey, distinct, profile.step);
  relateColumns(profile, sample, maxValues);
  const int d = profile.width();
  if (d == 0) return profile;
  // Copies of a whole row make no pile, unless one column is all that there is of it.
  measurePiles(profile, d > 1 ? distinct.firstColumns(d) : evenlyRanked(sample.firstColumns(1)));
  if ((profile.localScale.array() > 4 * profile.step.array() && profile.step.array() > 0).any())
    profile.repeats = Repeats::find(sample.first(rowsForScales).firstColumns(d), profile.localScale);
  return profile;
}

}  // namespace mixwell
