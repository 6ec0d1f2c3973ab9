#include <numbers>

#include "families/linear/distributions.hpp"

namespace mixwell {
namespace {

/// It keeps eight sums, so that no addition waits for the one before it.
double sumOverBlock(const auto& cells) {
  Eigen::Array<double, 8, 1> sums = cells.template head<8>();
  for (int r = 8; r < blockRows; r += 8) sums += cells.template segment<8>(r);
  return sums.sum();
}

/// It works in 64 bits whatever T is, and Eigen puts the rows in the SIMD lanes.
template <class T>
class LinearKernel final : public Kernel<T> {
 public:
  LinearKernel(const LinearDistributions& distributions, const Vector& logWeights)
      : distributions_(distributions),
        logWeights_(logWeights.transpose()),
        k_(distributions.count()),
        size_(distributions.design.size()),
        terms_(blockRows, size_),
        rows_(Vector::Zero(k_)),
        sums_(Matrix::Zero(Quadratic::sizeFor(size_), k_)),
        totals_(Matrix::Zero(size_, k_)) {
    for (BlockArray* array : {&work_.predictors, &work_.logDensities, &work_.kept, &work_.responsibilities,
                              &work_.weights, &work_.responses})
      array->setZero(blockRows, k_);
  }

  void evaluate(const Block& block, T* logDensities) override {
    distributions_.design.fill(block, terms_);
    for (int j = 0; j < k_; ++j) {
      work_.predictors.col(j) = distributions_.coefficients(0, j);
      for (int t = 1; t < size_; ++t)
        work_.predictors.col(j) += distributions_.coefficients(t, j) * terms_.col(t);
    }
    distributions_.evaluate(block, work_);
    Eigen::Map<Array> out(logDensities, blockRows, k_);
    for (int j = 0; j < k_; ++j)
      out.col(j) = ((work_.logDensities.col(j) + logWeights_[j]) * std::numbers::log2e)
                       .max(lowestLogDensity<T>)
                       .template cast<T>();
  }

  void accumulate(const Block& block, const T* responsibilities) override {
    work_.responsibilities = Eigen::Map<const Array>(responsibilities, blockRows, k_).template cast<double>();
    work_.responsibilities.bottomRows(blockRows - block.rows).setZero();
    for (int j = 0; j < k_; ++j) rows_[j] += sumOverBlock(work_.responsibilities.col(j));
    distributions_.weigh(block, work_, sums_);
    Eigen::Array<double, blockRows, 1> weighted;
    for (int j = 0; j < k_; ++j) {
      sums_(Quadratic::level, j) += sumOverBlock(work_.responsibilities.col(j) * work_.logDensities.col(j));
      double* const b = &sums_(Quadratic::singles, j);
      for (int t = 0; t < size_; ++t) {
        totals_(t, j) += sumOverBlock(work_.responsibilities.col(j) * terms_.col(t));
        b[t] += sumOverBlock(work_.responses.col(j) * terms_.col(t));
        weighted = work_.weights.col(j) * terms_.col(t);
        for (int other = 0; other <= t; ++other)
          b[size_ * (1 + t) + other] += sumOverBlock(weighted * terms_.col(other));
      }
    }
  }

  SharedStatistics finish() override {
    sums_.row(Quadratic::rows) = totals_.row(0);
    for (int j = 0; j < k_; ++j) {
      Quadratic own{sums_.col(j), size_};
      own.gram() = Matrix(own.gram().template selfadjointView<Eigen::Upper>());
      own[Quadratic::level] -= distributions_.varyingPartOfQ(j, own);
      sums_.col(j) = own.sums;
    }
    auto statistics = std::make_shared<SumStatistics>();
    statistics->rows = rows_;
    statistics->sums = {sums_, totals_};
    return statistics;
  }

 private:
  using Array = Eigen::Array<T, blockRows, Eigen::Dynamic>;

  const LinearDistributions& distributions_;
  Vector logWeights_;
  int k_;
  int size_;
  BlockArray terms_;
  LinearDistributions::Work work_;
  Vector rows_;
  Matrix sums_;
  Matrix totals_;
};

}  // namespace

void LinearDistributions::makeKernel(const Vector& logWeights, const KernelRules& /*rules*/,
                                     KernelSlot slot) const {
  slot.emplace<LinearKernel>(*this, logWeights);
}

}  // namespace mixwell
