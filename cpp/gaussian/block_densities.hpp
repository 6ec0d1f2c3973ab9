#pragma once

#include <algorithm>
#include <numbers>
#include <vector>

#include "gaussian/block_tails.hpp"
#include "gaussian/completion.hpp"
#include "gaussian/frame.hpp"
#include "numeric/simd.hpp"

namespace mixwell {

/// The first half of the fused pass: the weighted log densities of a block's rows under k Gaussians,
/// in lanes of type T. They are in bits, since a power of two is cheaper than `exp`, and relative to
/// `baseline`, which keeps them small:
///
///     log wⱼ N(x | μⱼ, Σⱼ) = baseline + ln 2 × (cⱼ − ‖Wⱼ x − bⱼ‖²)
template <class T>
class BlockDensities {
 public:
  BlockDensities(const Gaussians& gaussians, const Vector& logWeights, const Frame& frame)
      : gaussians_(gaussians),
        frame_(frame),
        completion_(gaussians),
        width_(gaussians.width()),
        cells_(static_cast<std::size_t>(width_) * blockRows),
        constants_(gaussians.count()),
        biases_(gaussians.count()) {
    const Vector peaks = logWeights - 0.5 * gaussians.logDeterminants;
    baseline_ = peaks.maxCoeff() - 0.5 * width_ * logTwoPi;
    stride_ = gaussians.diagonal ? 2 * width_ : width_ * (width_ + 3) / 2;
    coefficients_.resize(static_cast<std::size_t>(stride_) * gaussians.count());
    for (int j = 0; j < gaussians.count(); ++j) {
      const double constant = peaks[j] - 0.5 * width_ * logTwoPi - baseline_;
      constants_[j] = static_cast<T>(std::max(constant * std::numbers::log2e, lowest));
      biases_[j] = (constants_[j] > lowest ? constant - constants_[j] * std::numbers::ln2 : 0) + pack(j);
    }
  }

  /// Writes k runs of `blockRows` values. With `tails`, they are those of Student-t components.
  void evaluate(const Block& block, T* logDensities, BlockTails<T>* tails = nullptr) {
    standardize(block);
    incomplete_ = !block.gaps.empty();
    if (incomplete_) complete(block);
    for (int j = 0; j < gaussians_.count(); ++j) {
      T* out = logDensities + j * blockRows;
      measure(j, block.paddedRows(), out);
      if (tails != nullptr) tails->widen(block, j, constants_[j], out);
      for (std::size_t g = 0; g < block.gaps.size(); ++g) {
        const double correction = completion_.logCorrection(g, j) - completion_.logCorrection(g, 0);
        for (int r = block.gaps[g].first; r < block.gaps[g].last; ++r) {
          out[r] += static_cast<T>(correction * std::numbers::log2e);
        }
      }
    }
  }

  /// Of the last block's complete rows, and of those in its gap `g`.
  [[nodiscard]] double baseline() const { return baseline_; }
  [[nodiscard]] double baseline(std::size_t g) const { return baseline_ + completion_.logCorrection(g, 0); }
  /// What rounding Gaussian `j`'s coefficients to T takes, on average, from the log density of its rows.
  [[nodiscard]] const Vector& biases() const { return biases_; }

  /// The last block in the frame, with Gaussian `j`'s expectations in its missing cells.
  [[nodiscard]] const T* cells(int j) const {
    return incomplete_ ? &completed_[j * cells_.size()] : cells_.data();
  }
  [[nodiscard]] const Completion& completion() const { return completion_; }

  /// A log density that stands for zero, and from which others can still be subtracted.
  static constexpr double lowest = std::is_same_v<T, float> ? -0x1p100 : -0x1p1000;

 private:
  /// Rows of W in one register tile.
  static constexpr int tileRows = 4;

  /// Lays out W and b in the order in which `measureTile` reads them. Returns the bias of W's rounding.
  double pack(int j) {
    const ConstSquare whitener = gaussians_.whitener(j);
    const double unit = std::sqrt(0.5 * std::numbers::log2e);
    T* next = &coefficients_[static_cast<std::size_t>(j) * stride_];
    double bias = 0;
    for (int first = 0; first < width_; first += tileRows) {
      const int last = std::min(first + tileRows, width_);
      T* offsets = std::exchange(next, next + last - first);
      std::array<double, tileRows> sums{};
      for (int c = gaussians_.diagonal ? first : 0; c < last; ++c) {
        const double mean = (gaussians_.means(c, j) - frame_.centre[c]) / frame_.scale[c];
        for (int i = std::max(first, c); i < (gaussians_.diagonal ? c + 1 : last); ++i) {
          const double exact = unit * whitener(c, i) * frame_.scale[c];
          *next = static_cast<T>(exact);
          sums[i - first] += *next * mean;
          if (i == c) bias += *next / exact - 1;
          ++next;
        }
      }
      for (int i = first; i < last; ++i) offsets[i - first] = static_cast<T>(-sums[i - first]);
    }
    return bias;
  }

  [[gnu::noinline]] void standardize(const Block& block) {
    for (int c = 0; c < width_; ++c) {
      const Batch<double> centre(frame_.centre[c]);
      const Batch<double> factor(1 / frame_.scale[c]);
      const double* from = block.column(c);
      T* to = &cells_[c * blockRows];
      unrolled<blockRows / lanes<T>>(
          [&](int v) { store(to + v * lanes<T>, loadStandardized<T>(from + v * lanes<T>, centre, factor)); });
      if (block.rows < blockRows) std::fill(to + block.rows, to + blockRows, T{0});
    }
  }

  [[gnu::noinline]] void complete(const Block& block) {
    completion_.prepare(block);
    completed_.resize(cells_.size() * gaussians_.count());
    for (int j = 0; j < gaussians_.count(); ++j) {
      T* to = &completed_[j * cells_.size()];
      std::ranges::copy(cells_, to);
      for (std::size_t g = 0; g < block.gaps.size(); ++g) {
        const Gap& gap = block.gaps[g];
        const double* expected = completion_.expectedCells(block, g, j);
        for (const int c : gap.columns) {
          const double centre = frame_.centre[c];
          const double factor = 1 / frame_.scale[c];
          for (int r = gap.first; r < gap.last; ++r)
            to[c * blockRows + r] = static_cast<T>((expected[r] - centre) * factor);
          expected += blockRows;
        }
      }
    }
  }

  /// c − ‖W x − b‖², a tile of W's rows at a time.
  [[gnu::noinline]] void measure(int j, int rows, T* out) const {
    const T* coefficients = &coefficients_[static_cast<std::size_t>(j) * stride_];
    const T* x = cells(j);
    for (int first = 0; first < width_; first += tileRows) {
      withSize<tileRows>(width_ - first, [&](auto size) {
        coefficients = gaussians_.diagonal
                           ? measureTile<size, false>(coefficients, x, first, rows, constants_[j], out)
                           : measureTile<size, true>(coefficients, x, first, rows, constants_[j], out);
      });
    }
  }

  /// Rows `first` to `first + Size − 1` of W: a full rectangle left of the diagonal, and then a triangle.
  /// Eight or so sums are kept in registers, which is enough to hide the latency of an addition.
  template <int Size, bool Full>
  [[gnu::always_inline]] static const T* measureTile(const T* coefficients, const T* x, int first, int rows,
                                                     T constant, T* __restrict out) {
    constexpr int batches = Size > 2 ? 2 : 4;
    const T* w = coefficients;
    for (int r = 0; r < rows; r += batches * lanes<T>) {
      w = coefficients;
      std::array<std::array<Batch<T>, batches>, Size> z;
      unrolled<Size>([&](int i) { z[i].fill(Batch<T>(*w++)); });
      const auto addColumn = [&](const T* column, int from, int to) {
        std::array<Batch<T>, batches> cell;
        unrolled<batches>([&](int v) { cell[v] = load(column + v * lanes<T>); });
        unrolled<Size>([&](int i) {
          if (i < from || i >= to) return;
          const Batch<T> coefficient(*w++);
          unrolled<batches>([&](int v) { z[i][v] = multiplyAdd(cell[v], coefficient, z[i][v]); });
        });
      };
      const T* const diagonal = x + first * blockRows + r;
      if constexpr (Full) {
        for (const T* column = x + r; column != diagonal; column += tileRows * blockRows) {
          unrolled<tileRows>([&](int c) { addColumn(column + c * blockRows, 0, Size); });
        }
      }
      unrolled<Size>([&](int c) { addColumn(diagonal + c * blockRows, c, Full ? Size : c + 1); });

      std::array<Batch<T>, batches> total;
      if (first == 0) {
        total.fill(Batch<T>(constant));
      } else {
        unrolled<batches>([&](int v) { total[v] = load(out + r + v * lanes<T>); });
      }
      unrolled<batches>([&](int v) {
        unrolled<Size>([&](int i) { total[v] = multiplySubtract(z[i][v], z[i][v], total[v]); });
        store(out + r + v * lanes<T>, total[v]);
      });
    }
    return w;
  }

  const Gaussians& gaussians_;
  const Frame& frame_;
  Completion completion_;
  int width_;
  int stride_ = 0;
  bool incomplete_ = false;
  double baseline_ = 0;
  std::vector<T> cells_;
  std::vector<T> completed_;
  std::vector<T> coefficients_;
  std::vector<T> constants_;
  Vector biases_;
};

}  // namespace mixwell
