#include "data/pile_columns.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

const std::vector<double>& pilesOf(const Column& column) { return column.settings.find("piles")->numbers(); }

}  // namespace

Records withPileColumns(Records rows, const Schema& schema) {
  const int own = rows.width;
  if (own == schema.width()) return rows;
  rows = rows.widened(schema.width(), indicesBelow(own));
  for (int c = own; c < rows.width; ++c) {
    const std::vector<double>& piles = pilesOf(schema[c]);
    const int source = schema.find(schema[c].name);
    for (std::size_t first = 0; first < rows.values.size(); first += rows.width) {
      double& cell = rows.values[first + source];
      if (std::isnan(cell)) continue;
      const auto pile = std::ranges::find(piles, cell);
      rows.values[first + c] = pile == piles.end() ? 0 : static_cast<double>(1 + (pile - piles.begin()));
      if (pile != piles.end()) cell = missingCell;
    }
  }
  return rows;
}

std::vector<double> withoutPileColumns(std::vector<double> cells, const Schema& schema) {
  const int own = schema.tableWidth();
  if (own == schema.width()) return cells;
  Square rows(cells.data(), schema.width(), std::ssize(cells) / schema.width());
  for (int c = own; c < schema.width(); ++c) {
    const std::vector<double>& piles = pilesOf(schema[c]);
    const int source = schema.find(schema[c].name);
    for (Index i = 0; i < rows.cols(); ++i) {
      if (rows(c, i) > 0) rows(source, i) = piles[static_cast<std::size_t>(rows(c, i)) - 1];
    }
  }
  const Matrix kept = rows.topRows(own);
  return {kept.data(), kept.data() + kept.size()};
}

}  // namespace mixwell
