#include "families/gaussian/kernel.hpp"

#include "families/student/block_tails.hpp"
#include "families/student/distributions.hpp"

namespace mixwell {
namespace {

template <class T>
class StudentKernel final : public GaussianKernel<T> {
 public:
  StudentKernel(const StudentDistributions& own, const Vector& logWeights, const KernelRules& rules)
      : GaussianKernel<T>(own.gaussians, logWeights, rules),
        own_(own),
        tails_(own.degrees, own.gaussians.width()) {}

  void evaluate(const Block& block, T* logDensities) override {
    BlockDensities<T>& densities = this->densities();
    densities.evaluate(block, logDensities);
    for (int j = 0; j < own_.count(); ++j)
      tails_.widen(block, j, densities.peak(j), logDensities + j * blockRows);
    this->shifts = block.gaps.empty() ? nullptr : densities.integrateOutMissing(block, logDensities);
  }
  void revisit(const Block& block, T* scratch) override { evaluate(block, scratch); }
  void accumulate(const Block& block, const T* responsibilities) override {
    this->moments().add(block, this->densities(), responsibilities, tails_.weigh(block, responsibilities));
  }
  SharedStatistics finish() override {
    auto statistics = std::make_shared<StudentStatistics>(this->moments().finish(), tails_.finish());
    return this->hasOverflowed(statistics->moments.scatters.sum() + statistics->tails.sums.sum())
               ? nullptr
               : statistics;
  }
  /// A logarithm's bias is multiplied by about half the columns, and its noise by half of ν.
  [[nodiscard]] double rounding(double rows) const override {
    return 2.5e-8 * own_.gaussians.width() * rows + 1e-7 * maxDegrees * std::sqrt(rows);
  }

 private:
  const StudentDistributions& own_;
  BlockTails<T> tails_;
};

}  // namespace

void StudentDistributions::makeKernel(const Vector& logWeights, const KernelRules& rules,
                                      KernelSlot slot) const {
  slot.emplace<StudentKernel>(*this, logWeights, rules);
}

}  // namespace mixwell
