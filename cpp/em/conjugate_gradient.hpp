#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "em/accelerator.hpp"

namespace mixwell {

/// Conjugate gradients, with EM's step g̃ as a generalised gradient (Jamshidian and Jennrich 1993).
/// With y the change in the gradient over the last move d, it searches along g̃ − (g̃ᵀy / dᵀy) d.
template <Differentiable M>
class ConjugateGradient final : public Accelerator<M> {
 public:
  Task<std::optional<Point<M>>> propose(const Step<M>& step) override {
    const Vector place = step.model.flatten(step.current.parameters);
    const Vector plain = step.model.flatten(step.plain);
    const Vector gradient = step.model.gradient(step.current.statistics, step.current.parameters);
    const Vector emStep = plain - place;
    const double emSlope = gradient.dot(emStep);
    // Plain steps are the better buy for as long as each does most of what is left.
    slow_ = slow_ || emSlope > 0.5 * lastSlope_;
    lastSlope_ = emSlope;
    if (!slow_ || !(emSlope > 0)) co_return std::nullopt;

    Vector move = length_ * direction(gradient, emStep);
    std::optional<Point<M>> best;
    for (int trial = 0; trial < maxTrials; ++trial) {
      auto point = co_await this->evaluateToward(step, plain, place + move);
      if (!point) break;
      // The model may have had to stop short.
      move = step.model.flatten(point->parameters) - place;
      const double slope = gradient.dot(move);
      const double left = step.model.gradient(point->statistics, point->parameters).dot(move) / slope;
      if (point->objective >= (best ? best->objective : step.guaranteed)) {
        best = std::move(point);
        move_ = move;
        length_ = std::clamp(slope / emSlope, 1.0, longestFirstTrial);
        this->setSlowness(slope / emSlope);
        if (std::abs(left) < flatEnough) break;
      }
      // The secant through the two slopes says where the line peaks.
      move *= 1 / std::max(1 - left, 1 / maxGrowth);
    }
    if (!best) move_.resize(0);
    co_return best;
  }

 private:
  static constexpr int maxTrials = 4;
  static constexpr double flatEnough = 0.1;
  static constexpr double maxGrowth = 30;
  static constexpr double longestFirstTrial = 10;

  /// It starts again from EM's own step where the conjugate one would not climb.
  Vector direction(const Vector& gradient, const Vector& emStep) {
    const Vector last = std::exchange(gradient_, gradient);
    if (move_.size() == 0) return emStep;
    const Vector change = gradient - last;
    const double share = std::max(0.0, -emStep.dot(change) / move_.dot(change));
    Vector conjugate = emStep + share * move_;
    return gradient.dot(conjugate) > 0 && std::isfinite(share) ? conjugate : emStep;
  }

  Vector gradient_;
  Vector move_;
  double length_ = 2;
  double lastSlope_ = infinity;
  bool slow_ = false;
};

}  // namespace mixwell
