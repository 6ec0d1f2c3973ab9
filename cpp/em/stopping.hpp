#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/linalg.hpp"

namespace mixwell {

/// Estimates the gain still to come.
///
/// Near a maximum, EM's distance to it shrinks by a factor λ each step. If an M-step raises the bound
/// by g, the next raises it by λ² g, and g / (1 − λ) is left to gain. The bound's gains come from the
/// statistics in 64 bits, so they stay exact when differences of the objective drown in rounding.
class GainForecast {
 public:
  /// `boundGain` is this M-step's. `slowness` is an accelerator's own estimate of 1 / (1 − λ).
  void observe(double boundGain, double objectiveGain, double slowness, bool accelerated) {
    if (previousGain_ > 0 && boundGain > 0) {
      // Gains that do not shrink mean a plateau or a saddle, where nothing can be forecast.
      const double rate = std::sqrt(boundGain / previousGain_);
      slowness = std::max(slowness, rate < 1 ? 1 / (1 - rate) : infinity);
    }
    if (std::isfinite(slowness)) slowest_ = std::max(slowness, fading * slowest_);
    // One step alone says nothing about λ.
    const double multiple =
        steps_++ == 0 ? maxSlowness : std::min(std::max({slowness, slowest_, minSlowness}), maxSlowness);
    latest_[steps_ % latest_.size()] = std::max(caution * boundGain * multiple, objectiveGain);
    // On a slow ridge, the gains of an accelerated run come in bursts, and one small gain proves little.
    remaining_ = slowest_ > slow ? std::ranges::max(latest_) : latest_[steps_ % latest_.size()];
    previousGain_ = accelerated ? 0 : boundGain;
  }

  [[nodiscard]] double remaining() const { return remaining_; }

 private:
  /// The estimates of λ tend to be low, since it grows as the fast directions die away.
  static constexpr double caution = 3;
  /// A slow direction hides behind fast ones until they have died away, so never assume less than this.
  static constexpr double minSlowness = 40;
  /// Beyond this, a gain is rounding error, and its failure to shrink means nothing.
  static constexpr double maxSlowness = 1e7;
  /// A jump stirs up the fast directions again. The slowest seen is remembered across it.
  static constexpr double fading = 0.9;
  static constexpr double slow = 8;

  std::array<double, 3> latest_{};
  std::size_t steps_ = 0;
  double previousGain_ = 0;
  double slowest_ = 0;
  double remaining_ = infinity;
};

}  // namespace mixwell
