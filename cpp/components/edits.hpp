#pragma once

#include <optional>

#include "components/settings.hpp"

// Changes to statistics, from which an M-step makes a new start.

namespace mixwell {

/// With that many more components, which are empty.
ComponentStatistics withEmptySlots(const ComponentStatistics& statistics, int count);

/// Adds component `from` to component `into`, and leaves it empty.
void merge(ComponentStatistics& statistics, int into, int from);

/// Cuts component `j` in two, and puts one half in the empty `slot`.
void split(ComponentStatistics& statistics, int j, int slot, Cut cut, const Settings& settings,
           Random& random);

/// Fills the empty `slot` with a `group` of rows, whose spread is moved that `share` of the way to the pooled
/// one.
void adopt(ComponentStatistics& statistics, int slot, const FactorStatistics& group, double share);

/// Draws every component towards the pooled statistics, as that many typical rows would.
void shrink(ComponentStatistics& statistics, double pseudoRows);

/// Two components that coincide are one, and leave a spare. It is used to cut that one in two; or, while
/// `annealing`, whichever is next to part. Nothing is returned if no two coincide.
std::optional<ComponentStatistics> partCoincident(const ComponentStatistics& statistics,
                                                  const ComponentParameters& parameters,
                                                  const Settings& settings, bool annealing);

}  // namespace mixwell
