#include "families/noise_box.hpp"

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

void NoiseBox::logDensities(const Block& block, double* out) const {
  std::fill_n(out, blockRows, -logWidths.sum());
  for (Index c = 0; block.incomplete && c < logWidths.size(); ++c) {
    for (int r = 0; r < block.rows; ++r) out[r] += std::isnan(block.column(c)[r]) ? logWidths[c] : 0;
  }
}

NoiseBox NoiseBox::read(const Field& field, int width) {
  NoiseBox box{field["lowest"].vector(width), field["highest"].vector(width), Vector(width)};
  const Vector densities = field["densities"].vector(width, 1e-300);
  for (int c = 0; c < width; ++c) {
    if (box.highest[c] < box.lowest[c]) field["highest"].refuse({"no lower than `lowest`"});
    box.logWidths[c] = -std::log(densities[c]);
  }
  if (field["margins"].exists()) box.margins = field["margins"].vector(width, minMargin);
  return box;
}

Value NoiseBox::describe() const {
  Value box = Value::record();
  box.set("lowest", lowest);
  box.set("highest", highest);
  box.set("densities", Vector(logWidths.unaryExpr([](double logWidth) { return std::exp(-logWidth); })));
  if (margins.size() > 0) box.set("margins", margins);
  return box;
}

NoiseBox NoiseBox::select(const std::vector<int>& columns) const {
  return {lowest(columns), highest(columns), logWidths(columns),
          margins.size() > 0 ? margins(columns) : Vector()};
}

}  // namespace mixwell
