#pragma once

#include <vector>

#include "data/rows.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// A value that stands for a missing cell in one column.
struct MissingCode {
  int column = 0;
  double value = 0;
};

/// The piles that are no measurement of any state. `sample` holds some of the series' rows, in its numeric
/// columns and in random order.
Task<std::vector<MissingCode>> findMissingCodes(const Rows& series, Records sample);

/// `records`, with each cell that holds a code missing.
Records withoutCodes(Records records, const std::vector<MissingCode>& codes);
Task<Rows> withoutCodes(const Rows& series, const std::vector<MissingCode>& codes);

}  // namespace mixwell
