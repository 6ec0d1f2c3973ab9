#pragma once

#include <cmath>
#include <optional>

#include "families/gaussian/block_moments.hpp"
#include "families/gaussian/distributions.hpp"
#include "families/gaussian/statistics.hpp"

namespace mixwell {

template <class T>
class GaussianKernel : public Kernel<T> {
 public:
  GaussianKernel(const Gaussians& gaussians, const Vector& logWeights, const KernelRules& rules)
      : gaussians_(gaussians),
        rules_(rules),
        ownFrame_(rules.frame.centre.size() > 0 ? Frame{} : frameAround(gaussians, logWeights)),
        densities_(gaussians, logWeights, frame()) {
    this->baseline = densities_.baseline();
  }

  void evaluate(const Block& block, T* logDensities) override {
    densities_.evaluate(block, logDensities);
    this->shifts = block.gaps.empty() ? nullptr : densities_.integrateOutMissing(block, logDensities);
  }
  void revisit(const Block& block, T* /*scratch*/) override { densities_.take(block); }
  void accumulate(const Block& block, const T* responsibilities) override {
    moments().add(block, densities_, responsibilities);
  }
  SharedStatistics finish() override {
    auto statistics = std::make_shared<GaussianStatistics>(moments().finish());
    return hasOverflowed(statistics->moments.scatters.sum()) ? nullptr : statistics;
  }
  [[nodiscard]] double bias(const Vector& counts) const override { return counts.dot(densities_.biases()); }

 protected:
  /// Only a row so far out that its square overflows can spoil the sums.
  static bool hasOverflowed(double sum) { return std::is_same_v<T, float> && !std::isfinite(sum); }

  BlockDensities<T>& densities() { return densities_; }
  /// A pass that only scores the rows never needs them.
  BlockMoments<T>& moments() {
    if (!moments_) moments_.emplace(gaussians_, frame(), rules_.crossProducts, rules_.spared);
    return *moments_;
  }

 private:
  [[nodiscard]] const Frame& frame() const { return ownFrame_.centre.size() > 0 ? ownFrame_ : rules_.frame; }

  const Gaussians& gaussians_;
  const KernelRules& rules_;
  Frame ownFrame_;
  BlockDensities<T> densities_;
  std::optional<BlockMoments<T>> moments_;
};

}  // namespace mixwell
