#pragma once

#include <tuple>
#include <vector>

#include "data/rows.hpp"
#include "form/field.hpp"

namespace mixwell {

/// Where the noise component lies. Its density is even inside the box, and falls away in tails outside.
/// Responsibilities take the inner density everywhere, so that a row further out than any yet seen is noise.
struct NoiseBox {
  /// That of a column with next to no tails.
  static constexpr double minMargin = 1e-300;

  Vector lowest;
  Vector highest;
  /// The inner density is 1 / Π widths over the observed columns. A width is highest − lowest plus two
  /// margins, except in a column that follows from others.
  Vector logWidths;
  /// For each column, the length of box that would hold as much as one tail does. Empty if there are no
  /// tails.
  Vector margins;

  [[nodiscard]] bool exists() const { return logWidths.size() > 0; }

  /// Gives each tail about the probability that the next row lies past an end of a box around `rows` others.
  void addTails(double rows);
  /// The log of the density at `row`, less that of the inner density.
  [[nodiscard]] double logFalloff(const double* row) const;
  /// Writes the log of the inner density at the observed cells of each of a block's `blockRows` rows.
  void logDensities(const Block& block, double* out) const;
  /// The box of the listed columns alone.
  [[nodiscard]] NoiseBox select(const std::vector<int>& columns) const;

  static NoiseBox read(const Field& field, int width);
  [[nodiscard]] Value describe() const;

  auto fields() { return std::tie(lowest, highest, logWidths, margins); }
};

}  // namespace mixwell
