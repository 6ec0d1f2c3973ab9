#include "data/tally.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {

Tally::Tally(const Records& sample, int column) {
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

double Tally::at(double share) const {
  int i = 0;
  for (double below = weights[0]; below < share * total && i + 1 < size();) below += weights[++i];
  return values[i];
}

double Tally::spread() const {
  const double reach = at(0.9) > at(0.1) ? at(0.9) - at(0.1) : infinity;
  const double median = at(0.5);
  const Vector offsets =
      (Eigen::Map<const Vector>(values.data(), size()).array() - median).min(2 * reach).max(-2 * reach);
  const Vector shares = Eigen::Map<const Vector>(weights.data(), size()) / total;
  const double unit = offsets.cwiseAbs().maxCoeff();
  return unit * std::sqrt(shares.dot(((offsets.array() - shares.dot(offsets)) / unit).square().matrix()));
}

double Tally::localSpread() const {
  const int span = std::max(1, size() / 32);
  std::vector<double> widths;
  for (int i = 0; i + span < size(); ++i) widths.push_back(values[i + span] - values[i]);
  return quantile(widths, 0.5) * size() / span / 3;
}

double Tally::step() const {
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

}  // namespace mixwell
