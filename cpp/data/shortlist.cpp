#include "data/shortlist.hpp"

#include <algorithm>
#include <numbers>

namespace mixwell {
namespace {

template <class T>
std::vector<T> select(const std::vector<T>& items, const std::vector<int>& which) {
  std::vector<T> selected(which.size());
  for (std::size_t i = 0; i < which.size(); ++i) selected[i] = items[which[i]];
  return selected;
}

}  // namespace

Shortlist Shortlist::draw(const Rows& rows, int width, int capacity, Seed seed, Unit unit) {
  const bool labelledOnly = unit == Unit::labelledRow;
  Shortlist list(width, capacity);
  // Without weights the bar is known closely in advance, which spares copying rows only to drop them.
  if (!labelledOnly && rows.size() > capacity && rows.blocks().front().weights == nullptr) {
    list.bar_ = (capacity + 6 * std::sqrt(capacity)) / rows.size();
  }
  std::uint64_t index = 0;
  double blockKey = static_cast<double>(seed) * 0x1p-53;
  for (const Block& block : rows.blocks()) {
    // Multiples of the golden ratio are evenly spread, however many of the least are taken.
    blockKey += std::numbers::phi;
    blockKey -= std::floor(blockKey);
    for (int r = 0; r < block.rows; ++r) {
      if (labelledOnly && block.labels[r] < 0) continue;
      const double uniform =
          static_cast<double>(static_cast<std::int64_t>(deriveSeed(seed, index++) + 1)) * 0x1p-53;
      list.offer(unit == Unit::block ? blockKey : uniform / block.weightOf(r), block, r);
    }
  }
  list.prune();
  return list;
}

void Shortlist::take(double key, const Block& block, int row) {
  offers_.push_back({&block, row});
  keys_.push_back(key);
  if (std::ssize(keys_) >= 2 * capacity_) offers_ = select(offers_, cut());
}

std::vector<int> Shortlist::cut() {
  std::vector<int> order = ascendingOrder(keys_);
  int kept = 0;
  while (kept < std::min<int>(std::ssize(order), capacity_) && keys_[order[kept]] < bar_) ++kept;
  if (kept < std::ssize(order)) bar_ = std::min(bar_, keys_[order[kept]]);
  order.resize(kept);
  keys_ = select(keys_, order);
  return order;
}

void Shortlist::prune() {
  const std::vector<int> order = cut();
  Records kept{.width = records_.width};
  kept.values.reserve(order.size() * kept.width);
  for (const int i : order) {
    if (offers_.empty()) {
      kept.add(records_, i);
    } else {
      offers_[i].block->copyRow(offers_[i].row, kept);
    }
  }
  records_ = std::move(kept);
  offers_ = {};
}

Shortlist& Shortlist::operator+=(const Shortlist& other) {
  records_.values.reserve(records_.values.size() + other.records_.values.size());
  for (int i = 0; i < other.records_.size(); ++i) records_.add(other.records_, i);
  keys_.insert(keys_.end(), other.keys_.begin(), other.keys_.end());
  capacity_ += other.capacity_;
  bar_ = std::min(bar_, other.bar_);
  return *this;
}

Records Shortlist::subsample(int count, double unit) const {
  Records result = records_.first(count);
  // A row was taken with probability min(1, weight × rate), and stands for max(weight, 1 / rate) of the
  // whole.
  const double rate = count < records_.size() ? keys_[count] : bar_;
  if (std::isinf(rate)) return result;
  for (double& weight : result.weights) weight = std::max(1.0, weight * rate) / std::max(1 / unit, rate);
  return result;
}

}  // namespace mixwell
