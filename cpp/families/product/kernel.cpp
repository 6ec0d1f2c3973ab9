#include <array>

#include "families/product/distributions.hpp"
#include "numeric/simd.hpp"

namespace mixwell {
namespace {

/// The first part's kernel writes the weights and its densities, and those of the others are added to them.
template <class T>
class ProductKernel final : public Kernel<T> {
 public:
  ProductKernel(const ProductDistributions& product, const Vector& logWeights, const KernelRules& rules)
      : scratch_(static_cast<std::size_t>(product.count()) * blockRows) {
    for (const SharedDistributions& part : product.parts) {
      parts_.push_back(part->kernel<T>(parts_.empty() ? logWeights : Vector::Zero(product.count()), rules));
      this->baseline += parts_.back()->baseline;
    }
  }

  void evaluate(const Block& block, T* logDensities) override {
    this->shifts = nullptr;
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      parts_[p]->evaluate(block, p == 0 ? logDensities : scratch_.data());
      for (std::size_t i = 0; p > 0 && i < scratch_.size(); i += lanes<T>)
        store(logDensities + i, load(logDensities + i) + load(&scratch_[i]));
      if (parts_[p]->shifts == nullptr) continue;
      if (std::exchange(this->shifts, shifts_.data()) == nullptr) shifts_.fill(0);
      for (int r = 0; r < blockRows; ++r) shifts_[r] += parts_[p]->shifts[r];
    }
  }
  void revisit(const Block& block, T* scratch) override {
    for (const auto& part : parts_) part->revisit(block, scratch);
  }
  void accumulate(const Block& block, const T* responsibilities) override {
    for (const auto& part : parts_) part->accumulate(block, responsibilities);
  }
  SharedStatistics finish() override {
    auto statistics = std::make_shared<ProductStatistics>();
    for (const auto& part : parts_) {
      if (!statistics->parts.emplace_back(part->finish())) return {};
    }
    return statistics;
  }
  [[nodiscard]] double bias(const Vector& counts) const override {
    return sumOverParts(parts_.size(), [&](std::size_t p) { return parts_[p]->bias(counts); });
  }
  [[nodiscard]] double rounding(double rows) const override {
    return sumOverParts(parts_.size(), [&](std::size_t p) { return parts_[p]->rounding(rows); });
  }

 private:
  std::vector<std::unique_ptr<Kernel<T>>> parts_;
  Aligned<T> scratch_;
  std::array<double, blockRows> shifts_{};
};

}  // namespace

void ProductDistributions::makeKernel(const Vector& logWeights, const KernelRules& rules,
                                      KernelSlot slot) const {
  slot.emplace<ProductKernel>(*this, logWeights, rules);
}

}  // namespace mixwell
