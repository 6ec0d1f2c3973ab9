#include "models/mixture/simulate.hpp"

#include <cmath>

#include "data/pile_columns.hpp"

namespace mixwell {

Task<Records> simulate(const Density& density, const Records& rows, Random& random) {
  const Schema& schema = density.schema;
  const Matrix probabilities = co_await priorProbabilities(density, rows);
  Records drawn = rows;
  for (int i = 0; i < rows.size(); ++i) {
    double* const row = &drawn.values[static_cast<std::size_t>(i) * rows.width];
    const int j = drawRow(density, probabilities.col(i), random, row);
    if (!rows.labels.empty() && rows.labels[i] >= 0) drawn.labels[i] = j;
    for (int c = 0; c < rows.width; ++c) row[c] = undoTransform(schema[c].transform, row[c]);
  }
  // A cell on a pile is no missing cell, so the pattern is that of the caller's columns.
  const std::vector<double> before = withoutPileColumns(rows.values, schema);
  drawn.values = withoutPileColumns(std::move(drawn.values), schema);
  drawn.width = schema.tableWidth();
  for (std::size_t i = 0; i < before.size(); ++i)
    drawn.values[i] = std::isnan(before[i]) ? missingCell : drawn.values[i];
  co_return withPileColumns(std::move(drawn), schema);
}

}  // namespace mixwell
