#pragma once

#include "models/mixture/search/arena.hpp"

namespace mixwell {

/// Fills the board from fresh starts, with an entry for every candidate that the rows can support.
/// Returns the share of the starts that agreed with the best, where there was only one k and structure.
Task<double> open(Arena& arena, const Plan& plan, const Store& store, Random& random);

/// `count` fresh starts for one candidate, from recipe `first` on.
std::vector<Entry> freshStarts(const Candidate& candidate, int first, int count, Random& random);

/// Whether `rows` rows are enough to try a candidate.
bool supports(int rows, const Candidate& candidate, int width);

}  // namespace mixwell
