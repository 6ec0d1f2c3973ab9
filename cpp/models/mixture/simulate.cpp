#include "models/mixture/simulate.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {

Records simulate(const Density& density, const Records& rows, Random& random) {
  const ComponentParameters& parameters = density.parameters;
  const int k = parameters.count();
  Vector probabilities(k + 1);
  probabilities << parameters.weights, parameters.noise;
  Records drawn = rows;
  Vector row(rows.width);
  for (int i = 0; i < rows.size(); ++i) {
    // A family may read the cells that it does not draw.
    for (int c = 0; c < rows.width; ++c) row[c] = applyTransform(density.schema[c].transform, rows.row(i)[c]);
    const int j = std::min(random.choose(probabilities), k - (parameters.box.exists() ? 0 : 1));
    if (j == k) {
      parameters.components->drawNoise(parameters.box, random, row.data());
    } else {
      parameters.components->draw(j, random, row.data());
    }
    for (int c = 0; c < rows.width; ++c) {
      double& cell = drawn.values[static_cast<std::size_t>(i) * rows.width + c];
      if (!std::isnan(cell)) cell = undoTransform(density.schema[c].transform, row[c]);
    }
    if (!rows.labels.empty() && rows.labels[i] >= 0) drawn.labels[i] = j == k ? -1 : j;
  }
  return drawn;
}

}  // namespace mixwell
