#pragma once

#include <utility>

#include "em/accelerator.hpp"

namespace mixwell {

/// α-EM in its causal, first-order form (Matsuyama 2003): the results of the last two passes are
/// extrapolated by (1 + α) / 2. Where EM crawls, that goes 2 / (1 − α) times as fast.
template <Model M>
class Alpha final : public Accelerator<M> {
 public:
  explicit Alpha(double alpha) : momentum_((1 + alpha) / 2) {}

  Task<std::optional<Point<M>>> propose(const Step<M>& step) override {
    const Vector place = step.model.flatten(step.current.parameters);
    const Vector plain = step.model.flatten(step.plain);
    const Vector lastPlace = std::exchange(place_, place);
    const Vector lastPlain = std::exchange(plain_, plain);
    if (lastPlace.size() == 0) co_return std::nullopt;

    // EM's map shrinks a move by λ, so the move is 1 / (1 − λ) times what it takes off.
    const Vector move = place - lastPlace;
    const Vector stride = plain - lastPlain;
    const double lost = Vector(move - stride).norm();
    if (lost > 0) this->setSlowness(move.norm() / lost);
    co_return co_await this->evaluateToward(step, plain, plain + momentum_ * stride);
  }

 private:
  double momentum_;
  Vector place_;
  Vector plain_;
};

}  // namespace mixwell
