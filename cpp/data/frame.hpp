#pragma once

#include <tuple>

#include "numeric/linalg.hpp"

namespace mixwell {

/// An origin and units in which the numeric columns are of order 1. Kernels work in them, and so does
/// acceleration. Parameters and statistics are always in the data's own units.
struct Frame {
  Vector centre;
  Vector scale;

  auto fields() { return std::tie(centre, scale); }
};

}  // namespace mixwell
