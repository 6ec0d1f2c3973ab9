#pragma once

#include <tuple>
#include <vector>

#include "data/rows.hpp"

namespace mixwell {

/// Rows that recur many times in the midst of others, as a default value or a copied record does.
struct Repeats {
  /// Each is weighted by its share of all the rows.
  Records rows;
  /// Those of them that recur far more than their neighbours do, which rounding cannot explain.
  std::vector<int> surplus;

  /// Distances are measured in `units`.
  static Repeats find(const Records& sample, const Vector& units);

  auto fields() { return std::tie(rows, surplus); }
};

}  // namespace mixwell
