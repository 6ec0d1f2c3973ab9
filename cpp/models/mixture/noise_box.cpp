#include "models/mixture/noise_box.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {

void NoiseBox::addTails(double rows) {
  margins.resize(logWidths.size());
  for (Index c = 0; c < margins.size(); ++c) {
    const double length = highest[c] - lowest[c];
    // A constant column's box has no length, so its tails are all that there is of it.
    margins[c] = length > 0 ? length / rows : std::exp(logWidths[c]) / 2;
    if (length > 0) logWidths[c] += std::log1p(2 / rows);
  }
}

double NoiseBox::logFalloff(const double* row) const {
  double total = 0;
  for (Index c = 0; c < lowest.size(); ++c) {
    const double beyond = std::max(lowest[c] - row[c], row[c] - highest[c]);
    // (1 + t / 2m)⁻³ integrates to m. A comparison with NaN is false, which passes over missing cells.
    if (beyond > 0) total -= margins.size() > 0 ? 3 * std::log1p(beyond / (2 * margins[c])) : infinity;
  }
  return total;
}

NoiseBox NoiseBox::select(const std::vector<int>& columns) const {
  return {lowest(columns), highest(columns), logWidths(columns),
          margins.size() > 0 ? margins(columns) : Vector()};
}

}  // namespace mixwell
