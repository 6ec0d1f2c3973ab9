#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <tuple>

#include "em/quasi_newton.hpp"
#include "em/squarem.hpp"

namespace mixwell {

/// `fastest` is quasi-Newton for a model that has a gradient, and SQUAREM for any other.
enum class Acceleration : std::uint8_t { none, fastest, squarem };

struct RunOptions {
  /// Counts every pass but the first.
  int maxIterations = 10'000;
  /// On the gain still to come. 0 never stops early.
  double tolerance = 0.01;
  Acceleration acceleration = Acceleration::fastest;

  auto fields() { return std::tie(maxIterations, tolerance, acceleration); }
};

inline double defaultTolerance(double rowCount) { return std::max(0.01, 1e-7 * rowCount); }

template <Model M>
std::unique_ptr<Accelerator<M>> makeAccelerator(Acceleration acceleration) {
  if (acceleration == Acceleration::none) return nullptr;
  if constexpr (Differentiable<M>) {
    if (acceleration == Acceleration::fastest) return std::make_unique<QuasiNewton<M>>();
  }
  return std::make_unique<Squarem<M>>();
}

}  // namespace mixwell
