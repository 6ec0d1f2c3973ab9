#pragma once

#include <algorithm>

#include "em/accelerator.hpp"

namespace mixwell {

/// SQUAREM (Varadhan and Roland 2008, scheme S3). From θ₀ and two EM steps, with r = θ₁ − θ₀ and
/// v = θ₂ − 2θ₁ + θ₀, it proposes θ₀ + 2αr + α²v for α = ‖r‖ / ‖v‖. A plain step then steadies the jump.
template <Model M>
class Squarem final : public Accelerator<M> {
 public:
  Task<std::optional<Point<M>>> propose(const Step<M>& step) override {
    const int stage = stage_;
    stage_ = (stage_ + 1) % 3;
    if (stage == 0) origin_ = step.model.flatten(step.current.parameters);
    if (stage != 1) co_return std::nullopt;

    const Vector middle = step.model.flatten(step.current.parameters);
    const Vector plain = step.model.flatten(step.plain);
    const Vector r = middle - origin_;
    const Vector v = plain - middle - r;
    const double wanted = r.norm() / v.norm();
    if (!(wanted > 1)) co_return std::nullopt;
    this->setSlowness(wanted);

    const double alpha = std::min(wanted, longest_);
    auto point = co_await this->evaluateToward(step, plain, origin_ + 2 * alpha * r + alpha * alpha * v);
    if (!point || point->objective < step.guaranteed) {
      longest_ = std::max(2.0, alpha / growth);
      stage_ = 0;
    } else if (alpha == longest_) {
      longest_ *= growth;
    }
    co_return point;
  }

 private:
  static constexpr double growth = 4;

  Vector origin_;
  double longest_ = growth;
  int stage_ = 0;
};

}  // namespace mixwell
