#include "data/piles.hpp"

#include <algorithm>
#include <cmath>

#include "data/tally.hpp"

namespace mixwell {
namespace {

/// A value is compared with this many others on each side.
constexpr int neighbours = 5;
/// With fewer values than this, a column has no spread to compare a pile's with.
constexpr int minValues = 5;
/// Neither chance nor a liking for round numbers makes a value this many times as common as its neighbours.
constexpr double minPileRatio = 5;

/// How often the values around value `i` recur: the second greatest count, since the greatest may be a pile
/// too.
double countAround(const Tally& tally, int i) {
  double greatest = 0;
  double second = 0;
  for (int other = std::max(0, i - neighbours); other <= i + neighbours && other < tally.size(); ++other) {
    if (other == i) continue;
    second = std::max(second, std::min(greatest, tally.weights[other]));
    greatest = std::max(greatest, tally.weights[other]);
  }
  // In a column with many ties, neighbours that each occur once have only been unlucky.
  const double elsewhere = (tally.total - tally.weights[i]) / (tally.size() - 1);
  return std::max(second, std::min(elsewhere, 2.0));
}

/// The usual distance between the `window` + 1 cells that are nearest in rank to `value`, on its denser side.
double spacingBeside(const std::vector<double>& cells, double value, Index window) {
  const Index above = std::ranges::lower_bound(cells, value) - cells.begin();
  const Index last = std::ssize(cells) - 1 - window;
  double span = infinity;
  for (const Index wanted : {above - 1 - window, above}) {
    const Index first = std::clamp<Index>(wanted, 0, last);
    span = std::min(span, cells[first + window] - cells[first]);
  }
  return span / static_cast<double>(window);
}

/// From the window at `peak`, in steps of `direction`: the last window, or the sparsest before one that is
/// `rise` times as dense.
Index endOfMode(const std::vector<double>& spans, Index peak, Index direction, double rise) {
  Index valley = peak;
  Index i = peak;
  for (; i + direction >= 0 && i + direction < std::ssize(spans); i += direction) {
    if (spans[i] > spans[valley]) valley = i;
    if (rise * spans[i] < spans[valley]) return valley;
  }
  return i;
}

/// The standard deviation of the cells between the valleys on each side of the densest window.
double spreadOfDensestMode(const std::vector<double>& cells, Index window) {
  std::vector<double> spans(cells.size() - window);
  for (std::size_t i = 0; i < spans.size(); ++i) spans[i] = cells[i + window] - cells[i];
  const Index peak = std::ranges::min_element(spans) - spans.begin();
  // The log of the ratio of two spans has a variance of 2 / window. A true valley is four deviations deep.
  const double rise = std::exp(4 * std::sqrt(2.0 / static_cast<double>(window)));
  const Index first = endOfMode(spans, peak, -1, rise);
  const Index last = endOfMode(spans, peak, 1, rise);
  // A window in a valley may reach into the next mode, so only its near end counts.
  const Index begin = first > 0 ? std::min(first + window, peak) : 0;
  const Index end = last + 1 < std::ssize(spans) ? std::max(last, peak + window) + 1 : std::ssize(cells);
  const Tally mode({1, {cells.begin() + begin, cells.begin() + end}}, 0);
  return mode.size() > 1 ? mode.spread() : 0;
}

void addPiles(const Tally& tally, int column, std::vector<Pile>& piles) {
  const std::size_t first = piles.size();
  if (std::ranges::max(tally.weights) < minPileRatio) return;
  std::vector<double> others;
  for (int i = 0; i < tally.size(); ++i) {
    const double count = tally.weights[i];
    if (count >= minPileRatio && count + 0.5 >= minPileRatio * countAround(tally, i)) {
      piles.push_back({column, tally.values[i], count / tally.total});
    } else {
      others.resize(others.size() + static_cast<std::size_t>(count), tally.values[i]);
    }
  }
  if (piles.size() == first) return;
  // A longer window measures a density more steadily, and a shorter one fits inside more clusters.
  const Index window = std::min(static_cast<Index>(1.5 * std::sqrt(others.size())), std::ssize(others) - 1);
  const double narrowest = spreadOfDensestMode(others, window);
  for (Pile& pile : std::span(piles).subspan(first)) {
    const double width = pile.share * tally.total * spacingBeside(others, pile.value, window);
    pile.spread = std::min(narrowest, 2 * width);
    pile.apart =
        std::ranges::none_of(others, [&](double cell) { return std::abs(cell - pile.value) <= narrowest; });
  }
}

}  // namespace

std::vector<Pile> findPiles(Records rows) {
  rows.weights.clear();
  std::vector<Pile> piles;
  for (int c = 0; c < rows.width; ++c) {
    if (const Tally tally(rows, c); tally.size() >= minValues) addPiles(tally, c, piles);
  }
  return piles;
}

}  // namespace mixwell
