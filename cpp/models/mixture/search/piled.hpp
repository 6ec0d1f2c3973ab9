#pragma once

#include "models/mixture/search/search.hpp"

namespace mixwell {

/// The search, for columns that have piles. Components would gain by parting a pile from the rest of its
/// column, so they are all kept as wide there as the pile's `spread`. The winner is then let narrow, unless
/// it would shrink all the way to the usual floor.
Task<Outcome> searchPastPiles(Crew& crew, const Plan& plan, Observer observer);

}  // namespace mixwell
