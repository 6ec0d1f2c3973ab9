#pragma once

#include <vector>

#include "models/hmm/parameters.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// A value that stands for a missing cell in one column.
struct MissingCode {
  int column = 0;
  double value = 0;
};

/// The piles that are no measurement of any state. `sample` holds some of the sequences' rows, in random
/// order.
Task<std::vector<MissingCode>> findMissingCodes(const Sequences& sequences, Records sample);

/// `records`, with each cell that holds a code missing.
Records withoutCodes(Records records, const std::vector<MissingCode>& codes);

}  // namespace mixwell
