#include "models/hmm/missing_codes.hpp"

#include <algorithm>
#include <cmath>

#include "data/piles.hpp"
#include "data/tally.hpp"

namespace mixwell {
namespace {

/// A pile persists if it is this much likelier after itself than after another value.
constexpr double minPersistence = 0.2;
/// Runs of this mean length are a state of their own, such as a machine that is off.
constexpr double longRun = 5;
/// The commonest value of a coarsely rounded hump has at least this share of its count in the two next to it.
constexpr double minShoulder = 0.02;
/// With this share there, a value is only a step on a slope, and does not stand out.
constexpr double slopeShoulder = 0.4;
/// A column with more piles than this has round numbers that are favoured, and not codes.
constexpr int maxCodes = 3;

/// How a pile lies in time, and among the other values of its column.
struct Surroundings {
  /// Of the pile's cells, the other cells, and the unbroken runs of the pile.
  double count = 0;
  double others = 0;
  double runs = 0;
  /// The distance to the nearest other value, and the number of cells at that distance.
  double gap = infinity;
  double nearest = 0;
  /// Of the other cells that are within a quarter of the column's standard deviation.
  double nearby = 0;

  /// P(pile | pile before) − P(pile | another value before).
  [[nodiscard]] double persistence() const { return 1 - runs / count - runs / others; }
};

Task<Surroundings> surroundingsOf(const Pile& pile, double spread, const Rows& series) {
  Surroundings found;
  bool inRun = false;
  for (const Block& block : series.blocks()) {
    for (int r = 0; r < block.rows; ++r) {
      const double distance = std::abs(block.column(pile.column)[r] - pile.value);
      if (std::isnan(distance)) continue;
      if (distance == 0 && !inRun) ++found.runs;
      inRun = distance == 0;
      ++(inRun ? found.count : found.others);
      if (!inRun && distance < spread / 4) ++found.nearby;
      if (inRun || distance > found.gap) continue;
      found.nearest = distance < found.gap ? 1 : found.nearest + 1;
      found.gap = distance;
    }
    co_await Checkpoint(20.0 * blockRows);
  }
  co_return found;
}

/// By convention ±999, ±9999 and so on are codes, also where an outage has left a long run of them.
bool isAllNines(double value) {
  double nines = 999;
  while (nines < std::abs(value)) nines = 10 * nines + 9;
  return nines == std::abs(value);
}

bool isMeasurement(double value, const Surroundings& around, const Tally& column) {
  const bool atEnd = value == column.values.front() || value == column.values.back();
  const double shoulder = around.gap < 1.5 * column.step() ? around.nearest / around.count : 0;
  // A step of a coarse scale, such as the 0 or the 1 of a series of counts.
  if (shoulder >= (atEnd ? minShoulder : slopeShoulder)) return true;
  // A detector's limit, which holds the tail of the values beside it.
  if (atEnd && around.nearby >= around.count) return true;
  if (isAllNines(value) || around.persistence() < minPersistence) return false;
  // Short runs are a state only if the other values lead up to it, as rainfall does to a dry day.
  const bool approached = shoulder >= minShoulder || (atEnd && around.nearby > 0);
  return approached || around.count >= longRun * around.runs;
}

/// The values of one column that may be codes.
std::vector<double> suspects(const std::vector<Pile>& piles, int c, const Tally& column) {
  std::vector<double> values;
  for (const Pile& pile : piles) {
    if (pile.column == c) values.push_back(pile.value);
  }
  if (std::ssize(values) > maxCodes) values.clear();
  // Among counts every value recurs, so a code there makes no pile. Nines far beyond the rest are one even
  // so.
  const int last = column.size() - 1;
  if (last < 2) return values;
  const double range = column.values[last] - column.values[0];
  for (const auto& [end, next] : {std::pair{0, 1}, {last, last - 1}}) {
    const bool remote = std::abs(column.values[end] - column.values[next]) > range / 2;
    if (remote && column.weights[end] >= 5 && isAllNines(column.values[end]))
      values.push_back(column.values[end]);
  }
  return values;
}

/// In each column that has any, the code that is farthest from the other values.
Task<std::vector<MissingCode>> remotestCodes(const Rows& series, const Records& sample) {
  const std::vector<Pile> piles = findPiles(sample);
  std::vector<MissingCode> codes;
  for (int c = 0; c < sample.width; ++c) {
    const Tally column(sample, c);
    MissingCode remotest{c};
    double widestGap = 0;
    for (const double value : suspects(piles, c, column)) {
      const Surroundings around = co_await surroundingsOf({c, value}, column.spread(), series);
      if (around.gap <= widestGap || isMeasurement(value, around, column)) continue;
      remotest.value = value;
      widestGap = around.gap;
    }
    if (widestGap > 0) codes.push_back(remotest);
  }
  co_return codes;
}

}  // namespace

/// A remote code distorts its column's range and spread, and can hide a smaller pile. So the others are
/// judged again without it.
Task<std::vector<MissingCode>> findMissingCodes(const Rows& series, Records sample) {
  std::vector<MissingCode> codes;
  for (int round = 0; round < maxCodes; ++round) {
    const std::vector<MissingCode> found = co_await remotestCodes(series, sample);
    if (found.empty()) break;
    codes.insert(codes.end(), found.begin(), found.end());
    sample = withoutCodes(std::move(sample), found);
  }
  co_return codes;
}

Records withoutCodes(Records records, const std::vector<MissingCode>& codes) {
  for (const auto& [column, value] : codes) {
    for (std::size_t cell = column; cell < records.values.size(); cell += records.width) {
      if (records.values[cell] == value) records.values[cell] = missingCell;
    }
  }
  return records;
}

Task<Rows> withoutCodes(const Rows& series, const std::vector<MissingCode>& codes) {
  Rows cleaned;
  for (const Block& block : series.blocks()) {
    Records records{.width = series.width()};
    for (int r = 0; r < block.rows; ++r) block.copyRow(r, records);
    cleaned.append(withoutCodes(std::move(records), codes), Rows::Order::asGiven);
    co_await Checkpoint(50.0 * blockRows * series.width());
  }
  co_return cleaned;
}

}  // namespace mixwell
