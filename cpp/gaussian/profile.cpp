#include "gaussian/profile.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gaussian/estimate.hpp"
#include "gaussian/observations.hpp"
#include "gaussian/tally.hpp"
#include "numeric/edition.hpp"

namespace mixwell {
namespace {

/// The floor, as a share of a cluster's typical variance: a standard deviation 100,000 times smaller.
constexpr double floorShare = 1e-10;
/// Collinear columns put every component on the floor, where sums need more room for their rounding errors.
constexpr double collinearFloorShare = 1e-8;
/// With fewer rows than columns, most directions have no data, and the floor is all that is known of them.
constexpr double scarceFloorShare = 0.05;

/// The moments of the sample's first rows, in the frame. With `completeOnly`, rows with a missing cell
/// are left out; otherwise such a cell counts as the median.
[[gnu::noinline]] Moments sampleMoments(const Records& sample, const Frame& frame, bool completeOnly) {
  const int d = sample.width;
  Matrix rows(d, std::min(sample.size(), std::max(rowsForScales, 4 * d)));
  Vector weights(rows.cols());
  for (int i = 0; i < rows.cols(); ++i) {
    rows.col(i) = (sample.row(i) - frame.centre).cwiseQuotient(frame.scale);
    weights[i] = completeOnly && rows.col(i).hasNaN() ? 0 : sample.weight(i);
  }
  rows = rows.array().isNaN().select(0, rows);
  Moments moments{Vector::Constant(1, weights.sum()), product(rows, weights / weights.sum()), {}};
  rows.colwise() -= moments.means.col(0);
  moments.scatters = compose(rows, weights).reshaped();
  return moments;
}

/// Columns with next to no variance left once the earlier ones are known, by Gaussian elimination.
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

[[gnu::noinline]] void measureColumns(Profile& profile, const Records& sample, const Records& distinct) {
  const int d = sample.width;
  profile.frame = {Vector::Zero(d), Vector::Zero(d)};
  profile.localScale = profile.step = Vector::Zero(d);
  int mostValues = 0;
  for (int c = 0; c < d; ++c) {
    const Tally tally(sample, c);
    const double range = profile.survey.highest[c] - profile.survey.lowest[c];
    mostValues = std::max(mostValues, tally.size());
    profile.frame.centre[c] = tally.size() > 0 ? tally.at(0.5) : profile.survey.lowest[c];
    profile.frame.scale[c] = tally.size() > 1 ? tally.spread() : range;
    profile.localScale[c] = tally.size() > 1 ? std::min(tally.localSpread(), profile.frame.scale[c]) : range;
    if (tally.size() > 1) profile.step[c] = tally.step();
  }
  profile.observationWeight =
      wholeLibrary ? weightOfObservation(profile.survey, distinct, profile.step) : profile.survey.unit();
  // Two values alone are no sign of rounding. Beside richer columns they are a flag, which must not split the
  // data.
  if (mostValues <= 2) profile.step.setZero();
  // A constant column has no scale of its own. The smallest other keeps it from lifting a sphere's floor.
  double smallest = (profile.localScale.array() > 0).select(profile.localScale, infinity).minCoeff();
  if (std::isinf(smallest)) smallest = 1;
  for (int c = 0; c < d; ++c) {
    if (profile.isConstant(c)) profile.frame.scale[c] = profile.localScale[c] = smallest;
  }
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
  const Moments moments = sampleMoments(rows, profile.frame, false);
  Matrix covariance = moments.scatter(0) / moments.counts[0];
  // The ridge leaves some floor even where two columns are copies of each other.
  covariance.diagonal().array() += 1e-3 * covariance.diagonal().array() + floorShare;
  const auto inverse = invertPositive(covariance);
  for (Pile& pile : profile.piles) {
    const int c = pile.column;
    const double givenOthers =
        inverse ? profile.frame.scale[c] / std::sqrt(inverse->inverse(c, c)) : infinity;
    // The pile itself has narrowed the column.
    pile.spread = std::min(pile.spread, givenOthers / std::sqrt(1 - pile.share));
    pile.leastSpread = std::min(pile.spread / 2, givenOthers / std::numbers::sqrt2);
  }
  std::erase_if(profile.piles, [&](const Pile& pile) {
    // Within a few steps of the rounding, a pile cannot be told from a narrow cluster.
    return pile.spread < 3 * profile.step[pile.column] || (rows.width == 1 && pile.apart);
  });
}

}  // namespace

Profile Profile::of(Survey survey, const Records& sample) {
  const int d = sample.width;
  Profile profile{.survey = std::move(survey)};
  Records distinct = profile.survey.distinct.release();
  measureColumns(profile, sample, distinct);
  // Copies of a whole row make no pile, unless one column is all that there is of it.
  if (wholeLibrary) measurePiles(profile, d > 1 ? std::move(distinct) : evenlyRanked(sample));
  if ((profile.localScale.array() > 4 * profile.step.array() && profile.step.array() > 0).any())
    profile.repeats = Repeats::find(sample.first(rowsForScales), profile.localScale);

  Moments moments = sampleMoments(sample, profile.frame, true);
  if (moments.counts[0] > d + 1 && profile.survey.distinctRows() > d + 1) {
    profile.dependentColumns = findDependentColumns(moments.scatter(0));
  }
  if (profile.survey.incomplete) moments = sampleMoments(sample, profile.frame, false);
  const Vector& scale = profile.frame.scale;
  const Constraints raised{Structure{}.forWidth(d), profile.floor().cwiseQuotient(scale.cwiseAbs2())};
  profile.mean = profile.frame.centre + scale.cwiseProduct(moments.means.col(0));
  profile.covariance = estimateGaussians(moments, raised, nullptr).value().covariance(0);
  profile.covariance.array() *= scale.lazyProduct(scale.transpose()).array();
  return profile;
}

std::vector<int> Profile::orderOf(const Gaussians& gaussians) const {
  int column = 0;
  while (column + 1 < width() && isConstant(column)) ++column;
  const Vector means = gaussians.means.row(column);
  return ascendingOrder({means.begin(), means.end()});
}

Vector Profile::floor() const {
  // At step² / 2π a component's density is at most 1 / step, so a spike on a rounded value gains nothing.
  Vector least = step.cwiseAbs2() / (2 * std::numbers::pi);
  for (const Pile& pile : piles)
    least[pile.column] = std::max(least[pile.column], pile.leastSpread * pile.leastSpread);
  const double share =
      isScarce() ? scarceFloorShare : (dependentColumns.empty() ? floorShare : collinearFloorShare);
  return least.cwiseMax(share * localScale.cwiseAbs2());
}

}  // namespace mixwell
