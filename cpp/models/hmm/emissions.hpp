#pragma once

#include <cmath>
#include <numbers>

#include "gaussian/block_densities.hpp"
#include "models/hmm/parameters.hpp"
#include "models/mixture/expect.hpp"

namespace mixwell {

inline double workPerBlock(const HmmParameters& parameters) {
  const int k = parameters.count();
  return blockRows * (workPerRow(parameters.emissions.width(), k, false) + 6.0 * k * k);
}

/// A log density below this has overflowed, and stands for a density of 0.
inline constexpr double vanishingLogDensity = BlockDensities<double>::lowest / 2;

/// The densities of a block's rows under each state, relative to each row's greatest. With noise of weight
/// ε and uniform density u, a state's density is (1 − ε) N(x) + ε u.
class Emissions {
 public:
  using Columns = Eigen::Matrix<double, blockRows, Eigen::Dynamic>;

  /// Plain ratios are faster to work with. Their logarithms to base 2 cannot underflow.
  enum class Scale : std::uint8_t { ratios, bits };

  Emissions(const MixtureParameters& parameters, const Frame& frame, Scale scale)
      : parameters_(parameters),
        scale_(scale),
        k_(parameters.count()),
        densities_(parameters.gaussians, Vector::Zero(k_), frame),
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

  /// Goes back to a block, for no more than `densities` and `setNoiseAside` need.
  void revisit(const Block& block) {
    if (hasNoise()) {
      evaluate(block);
    } else {
      densities_.take(block);
    }
  }

  /// Leaves in the states' `posteriors` only the shares of their Gaussians, and counts the rest as noise.
  void setNoiseAside(Columns& posteriors, MixtureStatistics& statistics) const {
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
  }

  [[nodiscard]] double operator()(int row, int state) const { return values_(row, state); }
  /// What a row's densities are relative to, in bits, less a constant of ordinary size.
  [[nodiscard]] double peak(int row) const { return peaks_[row]; }
  [[nodiscard]] const BlockDensities<double>& densities() const { return densities_; }

 private:
  [[nodiscard]] bool hasNoise() const { return parameters_.box.exists(); }

  /// The Gaussians' terms and then the noise's, in bits.
  [[gnu::noinline]] double evaluateTerms(const Block& block) {
    densities_.evaluate(block, values_.data());
    if (hasNoise()) evaluateNoise(block);
    values_ = values_.cwiseMax(BlockDensities<double>::lowest);
    peaks_ = values_.col(0);
    for (Index j = 1; j < values_.cols(); ++j) peaks_ = peaks_.cwiseMax(values_.col(j));
    values_.colwise() -= peaks_;
    double total = std::numbers::ln2 * peaks_.head(block.rows).sum() + block.rows * densities_.baseline();
    for (std::size_t g = 0; g < block.gaps.size(); ++g) {
      total += (block.gaps[g].last - block.gaps[g].first) * (densities_.baseline(g) - densities_.baseline());
    }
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
    const Vector& logWidths = parameters_.box.logWidths;
    const double level = std::log(parameters_.noise / (1 - parameters_.noise)) - logWidths.sum();
    values_.col(k_).setConstant((level - densities_.baseline()) * std::numbers::log2e);
    for (std::size_t g = 0; g < block.gaps.size(); ++g) {
      const Gap& gap = block.gaps[g];
      double observed = level - densities_.baseline(g);
      for (const int c : gap.columns) observed += logWidths[c];
      values_.col(k_).segment(gap.first, gap.last - gap.first).setConstant(observed * std::numbers::log2e);
    }
  }

  const MixtureParameters& parameters_;
  Scale scale_;
  int k_;
  BlockDensities<double> densities_;
  Columns values_;
  Eigen::Matrix<double, blockRows, 1, Eigen::DontAlign> peaks_;
};

}  // namespace mixwell
