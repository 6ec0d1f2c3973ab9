#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "gaussian/block_densities.hpp"
#include "gaussian/moments.hpp"

namespace mixwell {

/// The second half of the fused pass: sums Σ r, Σ r z and Σ r z zᵀ, with z = x − μ, over blocks that
/// are still in cache. Taking them about the current mean avoids cancellation. Each lane keeps its own
/// sums in T, which move to 64 bits before rounding can build up.
template <class T>
class BlockMoments {
 public:
  /// Without `crossProducts`, only the diagonal of the scatter is found.
  BlockMoments(const Gaussians& gaussians, const Frame& frame, bool crossProducts)
      : gaussians_(gaussians),
        frame_(frame),
        width_(gaussians.width()),
        cross_(crossProducts && width_ > 1),
        origins_(gaussians.means.size()) {
    forEachTile([&](int, int size) { stride_ += triangleSums(size, cross_); },
                [&](int, int size, int) { stride_ += size * tileSize; });
    sums_.assign(static_cast<std::size_t>(stride_) * gaussians.count(), Batch<T>(0));
    totals_.resize(sums_.size());
    if (cross_ && width_ > tileSize) centred_.resize(2 * static_cast<std::size_t>(width_) * blockRows);
    for (int j = 0; j < gaussians.count(); ++j) {
      for (int c = 0; c < width_; ++c) {
        origins_[j * width_ + c] = static_cast<T>((gaussians.means(c, j) - frame.centre[c]) / frame.scale[c]);
      }
    }
  }

  /// Adds the block that `densities` has just evaluated. `responsibilities` has k runs of `blockRows`
  /// values, with the rows' weights multiplied in, and zeros after the last row. `weights`, if given, take
  /// their place in all but the uncertainty of missing cells.
  void add(const Block& block, const BlockDensities<T>& densities, const T* responsibilities,
           const T* weights = nullptr) {
    if (weights == nullptr) weights = responsibilities;
    for (int j = 0; j < gaussians_.count(); ++j) {
      const T* shares = weights + j * blockRows;
      if (!cross_ || width_ < leastWidthToGather ||
          !gather(j, densities.cells(j), shares, block.paddedRows())) {
        accumulate(j, densities.cells(j), shares, block.paddedRows());
      }
    }
    if (!block.gaps.empty()) addUncertainty(block, densities.completion(), responsibilities);
    if (++blocks_ % blocksBetweenFlushes == 0) flush();
  }

  Moments finish() {
    for (std::size_t j = 0; j < queues_.size(); ++j) drain(static_cast<int>(j));
    flush();
    Moments moments = Moments::zero(width_, gaussians_.count());
    Vector sum(width_);
    for (int j = 0; j < gaussians_.count(); ++j) {
      const double count = unpack(j, sum, moments.scatter(j));
      moments.counts[j] = count;
      if (count != 0) sum /= count;
      for (int c = 0; c < width_; ++c) {
        moments.means(c, j) = frame_.centre[c] + frame_.scale[c] * (origins_[j * width_ + c] + sum[c]);
        for (int b = cross_ ? 0 : c; b <= c; ++b) {
          Square scatter = moments.scatter(j);
          scatter(b, c) = scatter(c, b) =
              (scatter(c, b) - count * sum[b] * sum[c]) * frame_.scale[b] * frame_.scale[c];
        }
      }
    }
    if (uncertainty_.size() > 0) moments.scatters += uncertainty_;
    return moments;
  }

 private:
  /// Columns in one register tile: 3 × 3 sums and their operands fill x86's 16 vector registers.
  static constexpr int tileSize = 3;
  static constexpr int blocksBetweenFlushes = 32;
  /// From here, copying a row costs much less than its products.
  static constexpr int leastWidthToGather = 8;

  static constexpr int triangleSums(int size, bool cross) {
    return 1 + size + (cross ? size * (size + 1) / 2 : size);
  }

  /// Visits the scatter's lower half in the order of the sums: each triangle on the diagonal, and then the
  /// rectangles to its left.
  void forEachTile(const auto& triangle, const auto& rectangle) const {
    for (int first = 0; first < width_; first += tileSize) {
      const int size = std::min(tileSize, width_ - first);
      triangle(first, size);
      for (int left = 0; cross_ && left < first; left += tileSize) rectangle(first, size, left);
    }
  }

  [[gnu::noinline]] void accumulate(int j, const T* x, const T* shares, int rows) {
    Batch<T>* sums = &sums_[static_cast<std::size_t>(j) * stride_];
    const T* origin = &origins_[j * width_];
    T* centred = centred_.data();
    forEachTile(
        [&](int first, int size) {
          withSize<tileSize>(size, [&](auto fixed) {
            const T* cells = x + first * blockRows;
            if (!cross_) {
              addTriangle<fixed, false, false>(cells, origin + first, shares, rows, nullptr, sums);
            } else if (width_ <= tileSize) {
              addTriangle<fixed, true, false>(cells, origin, shares, rows, nullptr, sums);
            } else {
              addTriangle<fixed, true, true>(cells, origin + first, shares, rows,
                                             centred + 2 * first * blockRows, sums);
            }
          });
          sums += triangleSums(size, cross_);
        },
        [&](int first, int size, int left) {
          withSize<tileSize>(size, [&](auto fixed) {
            addRectangle<fixed>(centred + (2 * first + 1) * blockRows, centred + 2 * left * blockRows, rows,
                                sums);
          });
          sums += size * tileSize;
        });
  }

  /// Centres `Size` columns and sums their products. With `Keep`, it leaves z and r z for the rectangles.
  template <int Size, bool Cross, bool Keep>
  [[gnu::always_inline]] static void addTriangle(const T* x, const T* origin, const T* shares, int rows,
                                                 T* __restrict centred, Batch<T>* __restrict sums) {
    std::array<Batch<T>, triangleSums(Size, Cross)> sum;
    unrolled<sum.size()>([&](int s) { sum[s] = sums[s]; });
    for (int r = 0; r < rows; r += 2 * lanes<T>) {
      unrolled<2>([&](int v) {
        const int row = r + v * lanes<T>;
        const Batch<T> share = load(shares + row);
        std::array<Batch<T>, Size> z;
        int s = 0;
        sum[s++] += share;
        unrolled<Size>([&](int c) {
          z[c] = load(x + c * blockRows + row) - Batch<T>(origin[c]);
          const Batch<T> weighted = share * z[c];
          if constexpr (Keep) {
            store(centred + 2 * c * blockRows + row, z[c]);
            store(centred + (2 * c + 1) * blockRows + row, weighted);
          }
          sum[s++] += weighted;
          unrolled<Size>([&](int b) {
            if (b > c || (!Cross && b < c)) return;
            sum[s] = multiplyAdd(weighted, z[b], sum[s]);
            ++s;
          });
        });
      });
    }
    unrolled<sum.size()>([&](int s) { sums[s] = sum[s]; });
  }

  template <int Size>
  [[gnu::always_inline]] static void addRectangle(const T* weighted, const T* z, int rows,
                                                  Batch<T>* __restrict sums) {
    std::array<Batch<T>, Size * tileSize> sum;
    unrolled<sum.size()>([&](int s) { sum[s] = sums[s]; });
    for (const T* const end = z + rows; z != end; z += lanes<T>, weighted += lanes<T>) {
      std::array<Batch<T>, tileSize> left;
      unrolled<tileSize>([&](int b) { left[b] = load(z + 2 * b * blockRows); });
      unrolled<Size>([&](int c) {
        const Batch<T> cell = load(weighted + 2 * c * blockRows);
        unrolled<tileSize>(
            [&](int b) { sum[c * tileSize + b] = multiplyAdd(cell, left[b], sum[c * tileSize + b]); });
      });
    }
    unrolled<sum.size()>([&](int s) { sums[s] = sum[s]; });
  }

  /// Rows that wait until there are enough of them for a block of their own.
  struct Queue {
    std::vector<T> cells;
    std::array<T, blockRows> shares{};
    int rows = 0;
  };

  /// Where most of a block has no share in a Gaussian, queues only the rows that have.
  [[gnu::noinline]] bool gather(int j, const T* x, const T* shares, int rows) {
    std::uint64_t present = 0;
    for (int r = 0; r < rows; r += lanes<T>) present |= (load(shares + r) != Batch<T>(0)).mask() << r;
    // A row costs about as much to copy as 24 columns' worth of its products.
    if (std::popcount(present) * (width_ + 24) > rows * width_) return false;
    queues_.resize(gaussians_.count());
    Queue& queue = queues_[j];
    queue.cells.resize(static_cast<std::size_t>(width_) * blockRows);
    for (; present != 0; present &= present - 1) {
      const int r = std::countr_zero(present);
      T* to = &queue.cells[queue.rows];
      for (int c = 0; c < width_; ++c) to[c * blockRows] = x[c * blockRows + r];
      queue.shares[queue.rows] = shares[r];
      if (++queue.rows == blockRows) drain(j);
    }
    return true;
  }

  void drain(int j) {
    Queue& queue = queues_[j];
    if (queue.rows == 0) return;
    std::fill(queue.shares.begin() + queue.rows, queue.shares.end(), T{0});
    accumulate(j, queue.cells.data(), queue.shares.data(), (std::exchange(queue.rows, 0) + 15) / 16 * 16);
  }

  /// A missing cell adds its conditional covariance to the scatter of its conditional mean.
  [[gnu::noinline]] void addUncertainty(const Block& block, const Completion& completion,
                                        const T* responsibilities) {
    if (uncertainty_.size() == 0) uncertainty_.setZero(gaussians_.covariances.rows(), gaussians_.count());
    for (std::size_t g = 0; g < block.gaps.size(); ++g) {
      const auto& [first, last, columns] = block.gaps[g];
      for (int j = 0; j < gaussians_.count(); ++j) {
        double count = 0;
        for (int r = first; r < last; ++r) count += responsibilities[j * blockRows + r];
        const double* covariance = completion.covariance(g, j).data();
        for (const int c : columns) {
          for (const int b : columns) uncertainty_(c * width_ + b, j) += count * *covariance++;
        }
      }
    }
  }

  [[gnu::noinline]] void flush() {
    for (std::size_t s = 0; s < sums_.size(); ++s)
      totals_[s] += xsimd::reduce_add(std::exchange(sums_[s], Batch<T>(0)));
  }

  /// Sorts Gaussian `j`'s totals into Σ r z and the lower half of Σ r z zᵀ, and returns Σ r.
  double unpack(int j, Vector& sum, Square products) const {
    const double* const begin = &totals_[static_cast<std::size_t>(j) * stride_];
    const double* total = begin;
    forEachTile(
        [&](int first, int size) {
          ++total;
          for (int c = first; c < first + size; ++c) {
            sum[c] = *total++;
            for (int b = cross_ ? first : c; b <= c; ++b) products(c, b) = *total++;
          }
        },
        [&](int first, int size, int left) {
          for (int c = first; c < first + size; ++c) {
            for (int b = left; b < left + tileSize; ++b) products(c, b) = *total++;
          }
        });
    return *begin;
  }

  const Gaussians& gaussians_;
  const Frame& frame_;
  int width_;
  bool cross_;
  int stride_ = 0;
  int blocks_ = 0;
  std::vector<T> origins_;
  std::vector<T> centred_;
  std::vector<Batch<T>> sums_;
  std::vector<double> totals_;
  std::vector<Queue> queues_;
  Matrix uncertainty_;
};

}  // namespace mixwell
