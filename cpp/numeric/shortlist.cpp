#include "numeric/shortlist.hpp"

#include <algorithm>

namespace mixwell {

Shortlist Shortlist::draw(const Rows& rows, int width, int capacity, Seed seed, bool labelledOnly) {
  Shortlist list(width, capacity);
  // Without weights the bar is known closely in advance, which spares copying rows only to drop them.
  if (!labelledOnly && rows.size() > capacity && rows.blocks().front().weights == nullptr) {
    list.bar_ = (capacity + 6 * std::sqrt(capacity)) / rows.size();
  }
  std::uint64_t index = 0;
  for (const Block& block : rows.blocks()) {
    for (int r = 0; r < block.rows; ++r) {
      if (labelledOnly && block.labels[r] < 0) continue;
      const double uniform =
          static_cast<double>(static_cast<std::int64_t>(deriveSeed(seed, index++) + 1)) * 0x1p-53;
      list.offer(block.weights != nullptr ? uniform / block.weights[r] : uniform, block, r);
    }
  }
  list.prune();
  return list;
}

void Shortlist::take(double key, const Block& block, int row) {
  block.copyRow(row, records_);
  keys_.push_back(key);
  if (std::ssize(keys_) >= 2 * capacity_) prune();
}

void Shortlist::prune() {
  Records kept{.width = records_.width};
  kept.values.reserve(records_.values.size());
  std::vector<double> keys;
  for (const int i : ascendingOrder(keys_)) {
    if (kept.size() == capacity_ || keys_[i] >= bar_) {
      bar_ = std::min(bar_, keys_[i]);
      break;
    }
    kept.add(records_, i);
    keys.push_back(keys_[i]);
  }
  records_ = std::move(kept);
  keys_ = std::move(keys);
}

Shortlist& Shortlist::operator+=(const Shortlist& other) {
  for (int i = 0; i < other.records_.size(); ++i) records_.add(other.records_, i);
  keys_.insert(keys_.end(), other.keys_.begin(), other.keys_.end());
  capacity_ += other.capacity_;
  bar_ = std::min(bar_, other.bar_);
  return *this;
}

Records Shortlist::subsample(int count) const {
  Records result = records_.first(count);
  // A row was taken with chance min(1, weight × rate), and stands for max(weight, 1 / rate) of the whole.
  const double rate = count < records_.size() ? keys_[count] : bar_;
  if (std::isinf(rate)) return result;
  for (double& weight : result.weights) weight = std::max(1.0, weight * rate) / std::max(1.0, rate);
  return result;
}

}  // namespace mixwell
