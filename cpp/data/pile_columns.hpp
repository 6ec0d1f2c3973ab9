#pragma once

#include "data/rows.hpp"
#include "data/schema.hpp"

// A numeric column with piles is modelled as two. One has the cells that are on no pile, and the others
// missing. The other is 0 for a cell that is on no pile, and otherwise counts the piles from 1.

namespace mixwell {

/// The caller's rows, in all the schema's columns.
Records withPileColumns(Records rows, const Schema& schema);

/// The caller's columns of rows that have all the schema's, with each cell put back on its pile.
std::vector<double> withoutPileColumns(std::vector<double> cells, const Schema& schema);

}  // namespace mixwell
