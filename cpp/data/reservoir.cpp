#include "data/reservoir.hpp"

#include <algorithm>
#include <utility>

namespace mixwell {

Reservoir::Reservoir(int width, int capacity, Seed seed)
    : capacity_(capacity),
      random_(seed),
      kept_{.width = width},
      extremes_(2 * static_cast<std::size_t>(width)) {
  // With room for the batch that fills it, growth never copies the rows.
  kept_.values.reserve(static_cast<std::size_t>(capacity + capacity / 3) * width);
}

double Reservoir::draw(double weight) {
  if (weight >= stride_) return weight;
  double drawn = 0;
  for (ahead_ -= weight; ahead_ < 0; drawn += stride_) {
    const double previous = std::exchange(offset_, random_.uniform());
    ahead_ += stride_ * (1 - previous + offset_);
  }
  return drawn;
}

void Reservoir::keep(const Records& from, int row, double weight) {
  if (weight != 1 || !kept_.weights.empty()) {
    kept_.weights.resize(kept_.size(), 1);
    kept_.weights.push_back(weight);
  }
  kept_.values.insert(kept_.values.end(), from.row(row).data(), from.row(row).data() + from.width);
}

void Reservoir::add(const Records& batch) {
  if (kept_.size() >= capacity_) thin();
  const int rows = batch.size();
  for (int i = 0; i < rows; ++i) {
    rowCount_ += batch.weight(i);
    if (const double weight = draw(batch.weight(i)); weight > 0) keep(batch, i, weight);
  }
  noteExtremes(batch);
  seen_ += rows;
}

void Reservoir::widen(int width, int capacity, const std::vector<int>& places) {
  capacity_ = capacity;
  while (kept_.size() >= 2 * capacity_) thin();
  kept_ = kept_.widened(width, places);
  std::vector<Extreme> moved(2 * static_cast<std::size_t>(width));
  for (std::size_t e = 0; e < extremes_.size(); ++e) {
    const auto& [value, place, row] = extremes_[e];
    moved[2 * static_cast<std::size_t>(places[e / 2]) + e % 2] = {value, place, row.widened(width, places)};
  }
  extremes_ = std::move(moved);
}

void Reservoir::noteExtremes(const Records& batch) {
  const int rows = batch.size();
  for (int e = 0; e < std::ssize(extremes_); ++e) {
    Extreme& extreme = extremes_[e];
    const double sign = e % 2 == 0 ? 1 : -1;
    int found = -1;
    for (int i = 0; i < rows; ++i) {
      const double value = sign * batch.row(i)[e / 2];
      // A comparison with NaN is false, which passes over missing cells.
      if (value < extreme.value && batch.weight(i) > 0) std::tie(extreme.value, found) = std::pair(value, i);
    }
    if (found < 0) continue;
    extreme.place = seen_ + found;
    extreme.row = {};
    extreme.row.add(batch, found);
  }
}

void Reservoir::thin() {
  const int rows = kept_.size();
  kept_.weights.resize(rows, 1);
  // Half the rows then have at most an even chance.
  stride_ = 2 * quantile(kept_.weights, 0.5);
  offset_ = random_.uniform();
  ahead_ = stride_ * offset_;
  Eigen::Map<Matrix> cells(kept_.values.data(), kept_.width, rows);
  std::size_t left = 0;
  for (int i = 0; i < rows; ++i) {
    const double weight = draw(kept_.weights[i]);
    if (weight == 0) continue;
    cells.col(static_cast<Index>(left)) = cells.col(i);
    kept_.weights[left++] = weight;
  }
  kept_.weights.resize(left);
  kept_.values.resize(left * kept_.width);
}

Records Reservoir::release() {
  std::vector<std::int64_t> added;
  for (const auto& [value, place, row] : extremes_) {
    if (place < 0 || row.weight(0) >= stride_ || std::ranges::count(added, place) > 0) continue;
    added.push_back(place);
    keep(row, 0, row.weight(0));
  }
  for (double& weight : kept_.weights) weight /= std::max(1.0, stride_);
  return std::move(kept_);
}

}  // namespace mixwell
