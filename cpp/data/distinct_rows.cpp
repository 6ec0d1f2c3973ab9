#include "data/distinct_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numeric/random.hpp"

namespace mixwell {

double fingerprintOf(const double* cells, int width, int stride) {
  std::uint64_t hash = 0;
  for (Index c = 0; c < width; ++c) {
    // Adding 0 makes the two zeros one.
    const double cell = cells[c * stride] + 0.0;
    hash = (hash ^ std::bit_cast<std::uint64_t>(std::isnan(cell) ? infinity : cell)) * 0x9e3779b97f4a7c15ULL;
    hash ^= hash >> 32U;
  }
  return static_cast<double>(static_cast<std::int64_t>(deriveSeed(hash, 0))) * 0x1p-53;
}

void DistinctRows::add(const Block& block) {
  for (int r = 0; r < block.rows; ++r) {
    const double weight = block.weights != nullptr ? block.weights[r] : 1;
    const double fingerprint = fingerprintOf(block.cells + r, records_.width, blockRows);
    if (fingerprint < share_ && weight > 0) add(fingerprint, weight, block.cells + r, blockRows);
  }
}

void DistinctRows::add(double fingerprint, double weight, const double* cells, int stride) {
  const auto rank = std::ranges::lower_bound(fingerprints_, fingerprint) - fingerprints_.begin();
  if (rank < size() && fingerprints_[rank] == fingerprint) {
    records_.weights[places_[rank]] += weight;
    return;
  }
  int place = size();
  if (place < capacity) {
    records_.values.resize(records_.values.size() + records_.width);
    records_.weights.push_back(0);
  } else {
    share_ = std::max(fingerprint, fingerprints_.back());
    if (rank == capacity) return;
    place = places_.back();
    fingerprints_.pop_back();
    places_.pop_back();
  }
  fingerprints_.insert(fingerprints_.begin() + rank, fingerprint);
  places_.insert(places_.begin() + rank, place);
  records_.weights[place] = weight;
  for (Index c = 0; c < records_.width; ++c)
    records_.values[c + Index{place} * records_.width] = cells[c * stride];
}

DistinctRows& DistinctRows::operator+=(const DistinctRows& other) {
  for (int i = 0; i < other.size() && other.fingerprints_[i] < share_; ++i) {
    const int place = other.places_[i];
    add(other.fingerprints_[i], other.records_.weights[place], other.records_.row(place).data(), 1);
  }
  share_ = std::min(share_, other.share_);
  return *this;
}

Records DistinctRows::release() {
  Records ordered{.width = records_.width};
  for (const int place : std::exchange(places_, {})) ordered.add(records_, place);
  records_ = {};
  return ordered;
}

}  // namespace mixwell
