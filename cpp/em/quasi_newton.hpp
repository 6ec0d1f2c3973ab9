#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "em/accelerator.hpp"

namespace mixwell {

/// Limited-memory BFGS on top of EM, after Jamshidian and Jennrich (1997).
///
/// EM's step is close to P g, for the gradient g and a positive definite P. BFGS starts from P as its
/// inverse Hessian, and never needs P itself: P times a difference of gradients is the difference of
/// EM's steps. Each step costs one pass.
template <Differentiable M>
class QuasiNewton final : public Accelerator<M> {
 public:
  Task<std::optional<Point<M>>> propose(const Step<M>& step) override {
    const bool first = last_.place.size() == 0;
    // A gradient may cost more than a pass, so none is taken while plain steps do nearly all that is left.
    if (first && step.boundGain < 0.02 * step.lastGain) co_return std::nullopt;
    const Vector plain = step.model.flatten(step.plain);
    co_await this->checkpointFor(plain);
    Slope here{.place = step.model.flatten(step.current.parameters),
               .gradient = step.model.gradient(step.current.statistics, step.current.parameters)};
    here.emStep = plain - here.place;
    const bool concave = first || learn(here);
    last_ = std::move(here);
    if (first) co_return std::nullopt;

    Vector direction = newtonDirection();
    const double worth = last_.gradient.dot(direction) / last_.gradient.dot(last_.emStep);
    if (!(worth > 0)) {
      changes_.clear();
      co_return std::nullopt;
    }
    // Where the objective curves upwards there is no peak to aim for: go as far as is trusted.
    const double wanted = concave ? worth : infinity;
    this->setSlowness(wanted);
    const double length = std::min(wanted, longest_);
    direction *= length / worth;

    auto point = co_await this->evaluateToward(step, plain, last_.place + direction);
    if (!point || point->objective < step.guaranteed) {
      longest_ = std::max(1.5, length / growth);
    } else if (length == longest_) {
      longest_ *= growth;
    }
    co_return point;
  }

 private:
  static constexpr std::size_t memory = 10;
  static constexpr Index maxNumbers = 1 << 18;
  static constexpr double growth = 3;

  /// A place with its gradient and EM's step from it; or the change in those three over one move.
  struct Slope {
    Vector place;
    Vector gradient;
    Vector emStep;
    double curvature = 0;
  };

  /// Remembers the last move, if the objective was concave along it.
  bool learn(const Slope& here) {
    Slope change{here.place - last_.place, last_.gradient - here.gradient, last_.emStep - here.emStep};
    change.curvature = change.place.dot(change.gradient);
    if (!(change.curvature > 0)) return false;
    const auto held = static_cast<Index>(changes_.size()) * 3 * change.place.size();
    if (changes_.size() == memory || held > maxNumbers) changes_.erase(changes_.begin());
    changes_.push_back(std::move(change));
    return true;
  }

  /// The two-loop recursion.
  [[nodiscard]] Vector newtonDirection() const {
    Vector gradient = last_.gradient;
    Vector direction = last_.emStep;
    std::array<double, memory> alphas{};
    for (std::size_t i = changes_.size(); i-- > 0;) {
      alphas[i] = changes_[i].place.dot(gradient) / changes_[i].curvature;
      gradient -= alphas[i] * changes_[i].gradient;
      direction -= alphas[i] * changes_[i].emStep;
    }
    for (std::size_t i = 0; i < changes_.size(); ++i) {
      direction +=
          (alphas[i] - changes_[i].gradient.dot(direction) / changes_[i].curvature) * changes_[i].place;
    }
    return direction;
  }

  Slope last_;
  std::vector<Slope> changes_;
  double longest_ = growth;
};

}  // namespace mixwell
