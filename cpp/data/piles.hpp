#pragma once

#include <tuple>
#include <vector>

#include "data/rows.hpp"

namespace mixwell {

/// A value that recurs in a finely measured column far more often than its neighbours do, such as a
/// detector's limit, an amount of 0, or a code for a missing cell.
struct Pile {
  int column = 0;
  double value = 0;
  /// Of the rows that have a cell in the column.
  double share = 0;
  /// The standard deviation that its rows would have if they were like the others: twice the width that they
  /// would cover at their neighbours' density, but no more than the spread of the column's densest cluster.
  double spread = 0;
  /// The least standard deviation of a component in the column. It is half of `spread`, or less where the
  /// column itself varies less.
  double minSpread = 0;
  /// Whether a gap wider than that cluster's standard deviation parts it from every other value.
  bool apart = false;

  auto fields() { return std::tie(column, value, share, spread, minSpread, apart); }
};

/// The piles among the first thousand or so of `rows`, by column and then by value. Each row counts once,
/// whatever its weight.
std::vector<Pile> findPiles(Records rows);

}  // namespace mixwell
