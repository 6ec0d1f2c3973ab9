// One far row may be a glitch or a true jump, and only the rows that follow can tell. So the filter is split
// there into two hypotheses, of which one skips the row and the other takes it, and each is charged for the
// rows that surprise it. After a glitch, the one that took it is surprised again. After a jump, the one that
// skipped it must skip every row. Costs are on the scale of −2 × the log-likelihood.

#include "models/state_space/outliers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace mixwell {
namespace {

/// A row of d cells lies about √d standard deviations from its forecast. It is far at this many more, which
/// for one cell makes 8: Gaussian noise gets there once in 10¹⁵ rows.
constexpr double farExcess = 7;
/// What taking a far row costs beyond skipping it. A lone far row at the end of a series is then an outlier.
constexpr double jumpSurcharge = 8;
/// The weight of the latest row in the running mean of the surprises.
constexpr double latestWeight = 0.25;
/// A row is judged for good once this many more have been observed.
constexpr int lag = 63;
/// A hypothesis is dropped when it is behind by the cost of this many outliers, or by this many places.
constexpr int maxBehind = 8;

double costOfSkipping(int cells) { return std::pow(std::sqrt(cells) + farExcess, 2); }

struct Hypothesis {
  Belief belief;
  /// Bit i is set if it skipped the observed row i places before the latest.
  std::uint64_t skipped = 0;
  double cost = 0;
  /// The recent mean square of a cell's surprise. Rows are judged in this unit where it is above 1, so that
  /// neither a turbulent spell nor a filter that is catching up with a jump makes outliers.
  double turbulence = 1;
};

class Hypotheses {
 public:
  Hypotheses(const StateSpaceParameters& parameters, const Records& series)
      : step_(filterStep(parameters, series)),
        series_(series),
        states_(parameters.states()),
        ranked_{{Belief::first(parameters)}} {}

  [[nodiscard]] const Belief& bestBelief() const { return ranked_[0].belief; }
  [[nodiscard]] int size() const { return static_cast<int>(ranked_.size()); }

  void advance(int row) {
    const auto cells = static_cast<int>(series_.width - series_.row(row).array().isNaN().count());
    if (cells == 0) {
      for (Hypothesis& hypothesis : ranked_) step_(hypothesis.belief, row, false);
      return;
    }
    observed_.push_back(row);
    for (int i = 0, count = size(); i < count; ++i) extend(i, row, cells);
    prune(costOfSkipping(cells));
    if (std::ssize(observed_) > lag) settle(lag);
  }

  std::vector<int> finish() {
    for (int age = std::min(lag, static_cast<int>(observed_.size())); age-- > 0;) settle(age);
    return std::move(outliers_);
  }

 private:
  /// Hypothesis `index` takes the row. If the row may be an outlier, a new hypothesis skips it.
  void extend(int index, int row, int cells) {
    Hypothesis& taker = ranked_[index];
    const double price = costOfSkipping(cells);
    const double unit = std::max(1.0, taker.turbulence);
    // The bound keeps a row of any turbulence cheaper than an outlier.
    taker.cost += std::min(cells * std::log(unit), (price - cells) / 2);
    taker.skipped <<= 1U;
    before_ = taker;

    const double surprise = step_(taker.belief, row, true);
    taker.cost += std::isfinite(surprise) ? std::min(surprise / unit, price + jumpSurcharge) : infinity;
    taker.turbulence += latestWeight * (surprise / cells - taker.turbulence);
    // The first rows have little to be far from, and only later ones can show them up.
    const bool early = before_.belief.ignorance.rank > 0 || std::ssize(observed_) <= states_;
    if (surprise / unit <= price && !early) return;
    step_(before_.belief, row, false);
    before_.skipped |= 1U;
    before_.cost += price;
    ranked_.push_back(before_);
  }

  void prune(double price) {
    if (size() > 1) std::ranges::stable_sort(ranked_, {}, &Hypothesis::cost);
    // Each of the first rows needs a place of its own.
    while (size() > states_ + maxBehind || ranked_.back().cost > ranked_[0].cost + maxBehind * price)
      ranked_.pop_back();
  }

  /// Takes the best hypothesis's word on the observed row of that age, and drops those that disagree.
  void settle(int age) {
    const std::uint64_t bit = std::uint64_t{1} << age;
    const std::uint64_t verdict = ranked_[0].skipped & bit;
    if (verdict != 0) outliers_.push_back(observed_[observed_.size() - 1 - age]);
    std::erase_if(ranked_, [&](const Hypothesis& other) { return (other.skipped & bit) != verdict; });
  }

  FilterStep step_;
  const Records& series_;
  int states_;
  std::vector<Hypothesis> ranked_;
  /// A hypothesis as it was before the latest row. It is kept here so that a step allocates nothing.
  Hypothesis before_;
  std::vector<int> observed_;
  std::vector<int> outliers_;
};

}  // namespace

Task<std::vector<int>> findOutliers(const StateSpaceParameters& parameters, const Records& series,
                                    Track* beliefs) {
  Hypotheses hypotheses(parameters, series);
  const double work = workPerStep(parameters);
  if (beliefs != nullptr) beliefs->ignorance.clear();
  for (int t = 0, rows = series.size(); t < rows; ++t) {
    hypotheses.advance(t);
    if (beliefs != nullptr) beliefs->record(t, hypotheses.bestBelief());
    co_await Checkpoint(work * hypotheses.size());
  }
  co_return hypotheses.finish();
}

bool hasFarRow(const Track& track) { return track.greatestExcess > farExcess; }

Records withoutRows(Records series, const std::vector<int>& rows) {
  for (const Index row : rows) std::fill_n(&series.values[row * series.width], series.width, missingCell);
  return series;
}

}  // namespace mixwell
