#include "families/gaussian/kernel.hpp"

namespace mixwell {

void GaussianDistributions::makeKernel(const Vector& logWeights, const KernelRules& rules,
                                       KernelSlot slot) const {
  slot.emplace<GaussianKernel>(gaussians, logWeights, rules);
}

}  // namespace mixwell
