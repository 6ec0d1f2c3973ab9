#pragma once

#include <cmath>
#include <numbers>

#include "models/hmm/passes.hpp"
#include "numeric/simd.hpp"

namespace mixwell {

inline double workPerBlock(const ComponentParameters& parameters) {
  return parameters.workPerBlock() + 6.0 * blockRows * parameters.count() * parameters.count();
}

/// A log density below this has overflowed, and stands for a density of 0.
inline constexpr double vanishingLogDensity = lowestLogDensity<double> / 2;

/// The densities of a block's rows under each state, relative to each row's greatest. With noise of weight
/// ε and uniform density u, a state's density is (1 − ε) f(x) + ε u.
class Emissions {
 public:
  using Columns = Eigen::Matrix<double, blockRows, Eigen::Dynamic>;

  /// Plain ratios are faster to work with. Their logarithms to base 2 cannot underflow.
  enum class Scale : std::uint8_t { ratios, bits };

  Emissions(const ComponentParameters& parameters, const KernelRules& rules, Scale scale)
      : parameters_(parameters),
        scale_(scale),
        k_(parameters.count()),
        kernel_(parameters.components->kernel<double>(Vector::Zero(k_), rules)),
        values_(Matrix::Zero(blockRows, k_ + (hasNoise() ? 1 : 0))) {}

  /// Finds them, and returns the sum of the logarithms of what they are relative to.
  [[gnu::noinline]] double evaluate(const Block& block) {
    const double logPeaks = evaluateTerms(block);
    if (scale_ == Scale::bits) {
      if (hasNoise()) addNoiseInBits();
      return logPeaks;
    }
    double* const end = values_.data() + values_.size();
    for (double* at = values_.data(); at != end; at += lanes<double>) store(at, powerOfTwo(load(at)));
    if (hasNoise()) values_.leftCols(k_).colwise() += values_.col(k_);
    return logPeaks;
  }

  /// Goes back to a block, for no more than `accumulate` needs.
  void revisit(const Block& block) {
    if (hasNoise()) {
      evaluate(block);
    } else {
      kernel_->revisit(block, values_.data());
    }
  }

  /// Adds the last block to the statistics. Of the states' `posteriors`, what is not noise is left there.
  void accumulate(const Block& block, Columns& posteriors, ComponentStatistics& statistics) {
    Eigen::Matrix<double, blockRows, 1, Eigen::DontAlign> greatest = posteriors.col(0);
    for (int j = 1; j < k_; ++j) greatest = greatest.cwiseMax(posteriors.col(j));
    greatest.tail(blockRows - block.rows).setOnes();
    statistics.ambiguity -= std::log(greatest.prod());
    for (int r = 0; hasNoise() && r < blockRows; ++r) {
      if (scale_ == Scale::ratios && values_(r, k_) == 0) continue;
      double noise = 0;
      for (int j = 0; j < k_; ++j) {
        const double share =
            posteriors(r, j) * (scale_ == Scale::ratios ? values_(r, k_) / values_(r, j)
                                                        : std::exp2(values_(r, k_) - values_(r, j)));
        posteriors(r, j) -= share;
        noise += share;
      }
      statistics.noiseCount += noise;
      statistics.noiseSquares += noise * noise;
    }
    kernel_->accumulate(block, posteriors.data());
  }
  SharedStatistics finish() { return kernel_->finish(); }

  [[nodiscard]] double operator()(int row, int state) const { return values_(row, state); }
  /// What a row's densities are relative to, in bits, less a constant of ordinary size.
  [[nodiscard]] double peak(int row) const { return peaks_[row]; }

 private:
  [[nodiscard]] bool hasNoise() const { return parameters_.box.exists(); }

  /// The states' terms and then the noise's, in bits.
  [[gnu::noinline]] double evaluateTerms(const Block& block) {
    kernel_->evaluate(block, values_.data());
    if (hasNoise()) evaluateNoise(block);
    const Batch<double> lowest(lowestLogDensity<double>);
    double* const end = values_.data() + values_.size();
    for (int r = 0; r < blockRows; r += lanes<double>) {
      Batch<double> peak = lowest;
      for (const double* at = &values_(r, 0); at < end; at += blockRows) peak = xsimd::max(peak, load(at));
      for (double* at = &values_(r, 0); at < end; at += blockRows)
        store(at, xsimd::max(load(at), lowest) - peak);
      store(&peaks_[r], peak);
    }
    double total = std::numbers::ln2 * peaks_.head(block.rows).sum() + block.rows * kernel_->baseline;
    if (kernel_->shifts != nullptr) total += Eigen::Map<const Vector>(kernel_->shifts, block.rows).sum();
    return hasNoise() ? total + block.rows * std::log1p(-parameters_.noise) : total;
  }

  void addNoiseInBits() {
    for (int j = 0; j < k_; ++j) {
      values_.col(j) = values_.col(j).binaryExpr(values_.col(k_), [](double own, double noise) {
        return std::max(own, noise) + std::log2(1 + std::exp2(-std::abs(own - noise)));
      });
    }
  }

  void evaluateNoise(const Block& block) {
    auto noise = values_.col(k_);
    parameters_.box.logDensities(block, noise.data());
    if (kernel_->shifts != nullptr) noise -= Eigen::Map<const Vector>(kernel_->shifts, blockRows);
    const double logOdds = std::log(parameters_.noise / (1 - parameters_.noise));
    noise = (noise.array() + logOdds - kernel_->baseline) * std::numbers::log2e;
  }

  const ComponentParameters& parameters_;
  Scale scale_;
  int k_;
  std::unique_ptr<Kernel<double>> kernel_;
  Columns values_;
  Eigen::Matrix<double, blockRows, 1, Eigen::DontAlign> peaks_;
};

}  // namespace mixwell
