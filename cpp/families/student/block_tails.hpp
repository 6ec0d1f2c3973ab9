#pragma once

#include <array>
#include <numbers>
#include <vector>

#include "data/rows.hpp"
#include "families/student/tails.hpp"
#include "numeric/simd.hpp"

namespace mixwell {

/// The Student-t part of the fused pass. With q = 1 + δ/ν, it turns a block's Gaussian log densities into
/// log peak − ½ (ν + p) log q, and later its responsibilities into the weights r u = r (ν + p) / (ν q).
template <class T>
class BlockTails {
 public:
  BlockTails(const Vector& degrees, int width)
      : degrees_(degrees),
        width_(width),
        tails_{Vector::Zero(degrees.size()), Matrix::Zero(Tails::sumCount, degrees.size())},
        counts_(Matrix::Zero(width + 1, degrees.size())),
        peakRatios_(width + 1, degrees.size()),
        ratios_(degrees.size() * blockRows),
        logRatios_(ratios_.size()) {
    for (int j = 0; j < degrees.size(); ++j) {
      for (int missing = 0; missing <= width; ++missing)
        peakRatios_(missing, j) = logPeakRatio(degrees[j], width - missing) * std::numbers::log2e;
    }
  }

  /// `values` holds component `j`'s `peak` − ½ δ in bits. The components of a block come in order.
  [[gnu::noinline]] void widen(const Block& block, int j, T peak, T* values) {
    if (j == 0) countObserved(block);
    const Batch<T> degrees(static_cast<T>(degrees_[j]));
    const Batch<T> factor(static_cast<T>(2 * std::numbers::ln2 / degrees_[j]));
    const Batch<T> widened(static_cast<T>(peak + peakRatios_(0, j)));
    T* const ratios = &ratios_[j * blockRows];
    T* const logRatios = &logRatios_[j * blockRows];
    for (int r = 0, rows = block.paddedRows(); r < rows; r += lanes<T>) {
      const Batch<T> ratio = multiplyAdd(Batch<T>(peak) - load(values + r), factor, Batch<T>(1));
      const Batch<T> logRatio = logarithm(ratio);
      const Batch<T> power =
          (degrees + load(&observed_[r])) * Batch<T>(static_cast<T>(std::numbers::log2e / 2));
      store(ratios + r, ratio);
      store(logRatios + r, logRatio);
      store(values + r, multiplySubtract(power, logRatio, widened));
    }
    for (const Gap& gap : block.gaps) {
      const auto change = static_cast<T>(peakRatios_(std::ssize(gap.columns), j) - peakRatios_(0, j));
#pragma clang loop vectorize(disable) unroll(disable)
      for (int r = gap.first; r < gap.last; ++r) values[r] += change;
    }
  }

  /// Adds the block to the sums, and returns its weights r u, laid out like `responsibilities`.
  [[gnu::noinline]] const T* weigh(const Block& block, const T* responsibilities) {
    for (int j = 0; j < degrees_.size(); ++j) {
      const double nu = degrees_[j];
      const Batch<T> inverse(static_cast<T>(1 / nu));
      const T* const own = responsibilities + j * blockRows;
      T* const ratios = &ratios_[j * blockRows];
      const T* const logRatios = &logRatios_[j * blockRows];
      Batch<T> count(0);
      Batch<T> level(0);
      Batch<T> slope(0);
      Batch<T> bend(0);
      for (int r = 0, rows = block.paddedRows(); r < rows; r += lanes<T>) {
        const Batch<T> responsibility = load(own + r);
        const Batch<T> logRatio = load(logRatios + r);
        const Batch<T> cells = load(&observed_[r]) * inverse;
        // u = near + extra. Its parts are kept apart, since 1 − u cancels to nothing for a large ν.
        const Batch<T> near = Batch<T>(1) / load(ratios + r);
        const Batch<T> far = (load(ratios + r) - Batch<T>(1)) * near;
        const Batch<T> extra = cells * near;
        count += responsibility;
        level = multiplyAdd(responsibility, multiplyAdd(cells, logRatio, logRatio), level);
        slope = multiplyAdd(responsibility, far - logRatio - extra, slope);
        bend = multiplyAdd(responsibility, multiplyAdd(far, far, extra * near), bend);
        store(ratios + r, responsibility * (near + extra));
      }
      counts_(0, j) += xsimd::reduce_add(count);
      tails_.sums(Tails::level, j) -= nu / 2 * xsimd::reduce_add(level);
      tails_.sums(Tails::slope, j) += nu / 2 * xsimd::reduce_add(slope);
      tails_.sums(Tails::curvature, j) -= nu / 2 * xsimd::reduce_add(bend);
      for (const Gap& gap : block.gaps) {
        double rows = 0;
#pragma clang loop vectorize(disable) unroll(disable)
        for (int r = gap.first; r < gap.last; ++r) rows += own[r];
        counts_(std::ssize(gap.columns), j) += rows;
        counts_(0, j) -= rows;
      }
    }
    return ratios_.data();
  }

  Tails finish() {
    tails_.addPeaks(counts_, degrees_);
    return std::move(tails_);
  }

 private:
  void countObserved(const Block& block) {
    observed_.fill(static_cast<T>(width_));
    for (const Gap& gap : block.gaps) {
#pragma clang loop vectorize(disable) unroll(disable)
      for (int r = gap.first; r < gap.last; ++r) observed_[r] -= static_cast<T>(gap.columns.size());
    }
  }

  const Vector& degrees_;
  int width_;
  Tails tails_;
  /// These two have a row for each number of missing cells.
  Matrix counts_;
  Matrix peakRatios_;
  /// q, which `weigh` replaces, and log q.
  std::vector<T> ratios_;
  std::vector<T> logRatios_;
  std::array<T, blockRows> observed_{};
};

}  // namespace mixwell
