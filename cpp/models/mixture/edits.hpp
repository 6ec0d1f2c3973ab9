#pragma once

#include "gaussian/moments.hpp"

// Changes to a mixture's moments, from which an M-step makes a new start.

namespace mixwell {

/// Adds component `from` to component `into`, and leaves it empty.
void merge(Moments& moments, int into, int from);

/// Cuts component `j` in two through its mean, and puts one half in `slot`. `axis` is one standard
/// deviation long, and says in which direction the halves move apart.
void split(Moments& moments, int j, int slot, const Vector& axis);

/// One standard deviation of component `j`, for the cut at right angles to `normal`.
Vector axisAcross(const Moments& moments, int j, const Vector& normal);

/// One standard deviation of component `j` in the direction in which it is longest, measured in `units`.
Vector longestAxis(const Moments& moments, int j, const Vector& units);

/// The component with the most scatter along its longest axis.
int widest(const Moments& moments, const Vector& units);

}  // namespace mixwell
