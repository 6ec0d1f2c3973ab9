#pragma once

#include "models/mixture/search/arena.hpp"

namespace mixwell {

/// Fills the board from fresh starts, with an entry for every candidate that the rows can support.
/// Returns whether most starts agreed on the best maximum. A choice has too few starts of each candidate to
/// tell.
Task<bool> open(Arena& arena, const Plan& plan, const Store& store, Random& random);

/// `count` fresh starts for one candidate, from recipe `first` on.
std::vector<Entry> freshStarts(const Candidate& candidate, int first, int count, Random& random);

/// The structure in which to look for the clusters. With few rows for the columns, EM on free covariances
/// never leaves its start, and their likelihood favours any partition that is singular. Diagonal ones are not
/// misled.
Structure scoutFor(const Structure& structure, int k, int rows, int width);

/// Whether `rows` rows are enough to try a candidate.
bool supports(int rows, const Candidate& candidate, int width);

}  // namespace mixwell
