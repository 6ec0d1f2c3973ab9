#include "gaussian/profile.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gaussian/estimate.hpp"

namespace mixwell {
namespace {

/// Scales are order statistics of about this many rows.
constexpr int rowsForScales = 1024;
/// The floor, as a share of a cluster's typical variance: a standard deviation 100,000 times smaller.
constexpr double floorShare = 1e-10;
/// Collinear columns put every component on the floor, where sums need more room for their rounding errors.
constexpr double collinearFloorShare = 1e-8;
/// With fewer rows than columns, most directions have no data, and the floor is all that is known of them.
constexpr double scarceFloorShare = 0.05;

/// A column's values in order, each once, with the weight of the rows that have it.
struct Tally {
  std::vector<double> values;
  std::vector<double> weights;
  double total = 0;

  [[gnu::noinline]] Tally(const Records& sample, int column) {
    std::vector<double> cells(std::min(sample.size(), rowsForScales));
    std::vector<int> rows;
    for (int i = 0; i < sample.size() && rows.size() < cells.size(); ++i) {
      cells[rows.size()] = sample.row(i)[column];
      if (!std::isnan(cells[rows.size()])) rows.push_back(i);
    }
    cells.resize(rows.size());
    for (const int place : ascendingOrder(cells)) {
      const double value = cells[place];
      const double weight = sample.weight(rows[place]);
      // Values that differ only by the rounding of arithmetic, as 0.1 + 0.2 does from 0.3, are one value.
      if (values.empty() || value - values.back() > 4e-16 * std::abs(value)) {
        values.push_back(value);
        weights.push_back(0);
      }
      weights.back() += weight;
      total += weight;
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(values.size()); }

  [[nodiscard]] double at(double share) const {
    int i = 0;
    for (double below = weights[0]; below < share * total && i + 1 < size();) below += weights[++i];
    return values[i];
  }

  /// The standard deviation, with far values pulled in.
  [[nodiscard]] double spread() const {
    const double reach = at(0.9) > at(0.1) ? at(0.9) - at(0.1) : infinity;
    const double median = at(0.5);
    const Vector offsets =
        (Eigen::Map<const Vector>(values.data(), size()).array() - median).min(2 * reach).max(-2 * reach);
    const Vector shares = Eigen::Map<const Vector>(weights.data(), size()) / total;
    const double unit = offsets.cwiseAbs().maxCoeff();
    return unit * std::sqrt(shares.dot(((offsets.array() - shares.dot(offsets)) / unit).square().matrix()));
  }

  /// The width that the values would cover at their median density, as a Gaussian's standard deviation.
  /// The space between clusters does not count, however great.
  [[nodiscard]] double localSpread() const {
    const int span = std::max(1, size() / 32);
    std::vector<double> widths;
    for (int i = 0; i + span < size(); ++i) widths.push_back(values[i + span] - values[i]);
    return quantile(widths, 0.5) * size() / span / 3;
  }

  /// The gap between the values that recur, if it is regular; or else the least gap.
  [[nodiscard]] double step() const {
    double least = infinity;
    std::vector<double> gaps;
    for (int i = 0, recurring = -1; i < size(); ++i) {
      if (i > 0) least = std::min(least, values[i] - values[i - 1]);
      if (weights[i] < 2) continue;
      if (recurring >= 0) gaps.push_back(values[i] - values[recurring]);
      recurring = i;
    }
    if (gaps.size() < 3 || 2 * (std::ssize(gaps) + 1) < size()) return least;
    const double typical = quantile(gaps, 0.5);
    const auto regular =
        std::ranges::count_if(gaps, [&](double gap) { return std::abs(gap / typical - 1) < 0.05; });
    return 3 * regular >= 2 * std::ssize(gaps) ? typical : least;
  }
};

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

[[gnu::noinline]] void measureColumns(Profile& profile, const Records& sample) {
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

}  // namespace

Profile Profile::of(Survey survey, const Records& sample) {
  const int d = sample.width;
  Profile profile{.survey = std::move(survey)};
  measureColumns(profile, sample);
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
  const Vector rounding = step.cwiseAbs2() / (2 * std::numbers::pi);
  const double share =
      isScarce() ? scarceFloorShare : (dependentColumns.empty() ? floorShare : collinearFloorShare);
  return rounding.cwiseMax(share * localScale.cwiseAbs2());
}

}  // namespace mixwell
