#pragma once

#include <algorithm>
#include <numbers>
#include <vector>

#include "families/gaussian/completion.hpp"
#include "families/kernel.hpp"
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
    if (width_ >= minWidthToShare && !gaussians.diagonal && gaussians.areTied()) packShifts();
  }

  /// Makes `cells` and `completion` those of this block.
  void take(const Block& block) {
    standardize(block);
    incomplete_ = !block.gaps.empty();
    if (incomplete_) complete(block);
  }

  /// Takes the block, and writes k runs of `blockRows` values. A missing cell counts as its conditional mean.
  void evaluate(const Block& block, T* logDensities) {
    take(block);
    if (!incomplete_ && !shifts_.empty()) {
      measureTied(block.paddedRows(), logDensities);
    } else {
      measure(block.paddedRows(), logDensities);
    }
  }

  /// Turns those values into the densities of the observed cells alone. The first Gaussian's correction is
  /// left out of all of them, and returned for each row.
  [[gnu::noinline]] const double* integrateOutMissing(const Block& block, T* logDensities) {
    corrections_.assign(blockRows, 0);
    for (std::size_t g = 0; g < block.gaps.size(); ++g) {
      const double* const corrections = completion_.logCorrections(g);
#pragma clang loop vectorize(disable)
      for (int r = block.gaps[g].first; r < block.gaps[g].last; ++r) {
        corrections_[r] = corrections[0];
#pragma clang loop vectorize(disable)
        for (int j = 1; j < gaussians_.count(); ++j)
          logDensities[j * blockRows + r] +=
              static_cast<T>((corrections[j] - corrections[0]) * std::numbers::log2e);
      }
    }
    return corrections_.data();
  }

  [[nodiscard]] double baseline() const { return baseline_; }
  /// Gaussian `j`'s value at its mean.
  [[nodiscard]] T peak(int j) const { return constants_[j]; }
  /// What rounding Gaussian `j`'s coefficients to T takes, on average, from the log density of its rows.
  [[nodiscard]] const Vector& biases() const { return biases_; }

  /// The last block in the frame, with Gaussian `j`'s expectations in its missing cells.
  [[nodiscard]] const T* cells(int j) const {
    return incomplete_ ? &completed_[j * cells_.size()] : cells_.data();
  }
  [[nodiscard]] const Completion& completion() const { return completion_; }

 private:
  static constexpr double lowest = lowestLogDensity<T>;
  /// From here, it pays to whiten the rows once for Gaussians that have one covariance.
  static constexpr int minWidthToShare = 4;

  /// Lays out W and b in the order in which `measure` reads them, a pair of rows at a time after an odd
  /// first: b for each, the second's last entry, and then both rows' entries column by column. Returns the
  /// bias of W's rounding.
  double pack(int j) {
    const ConstSquare whitener = gaussians_.whitener(j);
    const double unit = std::sqrt(0.5 * std::numbers::log2e);
    T* next = &coefficients_[static_cast<std::size_t>(j) * stride_];
    double bias = 0;
    for (int first = 0, size = 2 - width_ % 2; first < width_; first += std::exchange(size, 2)) {
      T* const offsets = std::exchange(next, next + size);
      std::array<double, 2> sums{};
      const auto put = [&](int i, int c) {
        const double exact = unit * whitener(c, first + i) * frame_.scale[c];
        *next = static_cast<T>(exact);
        sums.at(i) += *next * (gaussians_.means(c, j) - frame_.centre[c]) / frame_.scale[c];
        if (c == first + i) bias += *next / exact - 1;
        ++next;
      };
      if (size == 2) put(1, first + 1);
      for (int c = gaussians_.diagonal ? first : 0; c <= first; ++c) {
        put(0, c);
        if (size == 2 && !gaussians_.diagonal) put(1, c);
      }
      for (int i = 0; i < size; ++i) offsets[i] = static_cast<T>(-sums.at(i));
    }
    return bias;
  }

  /// Each Gaussian's −b, in the order of the columns.
  void packShifts() {
    whitened_.resize(cells_.size());
    for (int j = 0; j < gaussians_.count(); ++j) {
      for (int first = 0, size = 2 - width_ % 2; first < width_; first += std::exchange(size, 2)) {
        const T* const offsets = &coefficients_[first * (first + 3) / 2];
        for (int i = 0; i < size; ++i) shifts_.push_back(offsets[j * stride_ + i]);
      }
    }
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
    const std::size_t size = cells_.size();
    const int k = gaussians_.count();
    for (int j = 0; j < k; ++j) std::ranges::copy(cells_, &completed_[j * size]);
    for (const Gap& gap : block.gaps) {
      for (const int c : gap.columns) {
        const double centre = frame_.centre[c];
        const double factor = 1 / frame_.scale[c];
        for (int r = gap.first; r < gap.last; ++r) {
          const double* const expected = completion_.expected(r, c);
          T* const cell = &completed_[c * blockRows + r];
#pragma clang loop vectorize(disable)
          for (int j = 0; j < k; ++j) cell[j * size] = static_cast<T>((expected[j] - centre) * factor);
        }
      }
    }
  }

  /// c − ‖W x − b‖² for each Gaussian. As in product_tiles.hpp, each loop's loads and sums fit the registers.
  [[gnu::noinline]] void measure(int rows, T* out) const {
    const T* w = coefficients_.data();
    const bool diagonal = gaussians_.diagonal;
    for (int j = 0, k = gaussians_.count(), d = width_; j < k; ++j, out += blockRows) {
      const T* const x = cells(j);
      if (d % 2 == 1) {
        w = measureCorner<1, false, true>(w, x, rows, constants_[j], out);
      } else {
        w = diagonal ? measureCorner<2, false, true>(w, x, rows, constants_[j], out)
                     : measureCorner<2, true, true>(w, x, rows, constants_[j], out);
      }
      for (int first = 2 - d % 2; first < d; first += 2) {
        w = diagonal ? measureCorner<2, false, false>(w, x + first * blockRows, rows, 0, out)
                     : measureBand<false>(w, x, first, rows, out);
      }
    }
  }

  /// The same with one W: z = W x is found once, and shifted for each Gaussian.
  [[gnu::noinline]] void measureTied(int rows, T* out) {
    const T* w = coefficients_.data();
    const T* const x = cells_.data();
    T* const z = whitened_.data();
    const int d = width_;
    for (int r = 0; d % 2 == 1 && r < rows; r += lanes<T>) store(z + r, load(x + r) * Batch<T>(w[1]));
    w += 2 * (d % 2);
    for (int first = d % 2; first < d; first += 2)
      w = measureBand<true>(w, x, first, rows, z + first * blockRows);

    const T* shifts = shifts_.data();
    for (int j = 0, k = gaussians_.count(); j < k; ++j, out += blockRows, shifts += d) {
      for (int r = 0; r < rows; r += 4 * lanes<T>) {
        std::array<Batch<T>, 4> total;
        total.fill(Batch<T>(constants_[j]));
        const T* column = z + r;
        for (const T* shift = shifts; shift != shifts + d; ++shift, column += blockRows) {
          unrolled<4>([&](int v) {
            const Batch<T> offset = load(column + v * lanes<T>) + Batch<T>(*shift);
            total[v] = multiplySubtract(offset, offset, total[v]);
          });
        }
        unrolled<4>([&](int v) { store(out + r + v * lanes<T>, total[v]); });
      }
    }
  }

  /// `Size` rows of W that have entries only in as many columns. The `First` start from the `constant`.
  template <int Size, bool Cross, bool First>
  [[gnu::always_inline]] static const T* measureCorner(const T* w, const T* x, int rows, T constant,
                                                       T* __restrict out) {
    std::array<Batch<T>, 2 * Size + (Cross ? 1 : 0)> coefficients;
    unrolled<coefficients.size()>([&](int i) { coefficients[i] = Batch<T>(w[i]); });
    const Batch<T> start(constant);
    for (const T* const end = x + rows; x != end; x += 4 * lanes<T>, out += 4 * lanes<T>) {
      unrolled<4>([&](int v) {
        const Batch<T> cell = load(x + v * lanes<T>);
        const Batch<T> upper = multiplyAdd(cell, coefficients[2 * Size - 1], coefficients[0]);
        Batch<T> total = multiplySubtract(upper, upper, First ? start : load(out + v * lanes<T>));
        if constexpr (Size == 2) {
          Batch<T> lower = multiplyAdd(load(x + blockRows + v * lanes<T>), coefficients[2], coefficients[1]);
          if constexpr (Cross) lower = multiplyAdd(cell, coefficients[4], lower);
          total = multiplySubtract(lower, lower, total);
        }
        store(out + v * lanes<T>, total);
      });
    }
    return w + coefficients.size();
  }

  /// Rows `first` and `first` + 1 of a full W. `Keep` writes their two columns of W x, in place of the
  /// squares.
  template <bool Keep>
  [[gnu::always_inline]] static const T* measureBand(const T* w, const T* x, int first, int rows,
                                                     T* __restrict out) {
    const T* const last = w + 3 + 2 * (first + 1);
    for (const T* const end = x + rows; x != end; x += 4 * lanes<T>, out += 4 * lanes<T>) {
      std::array<Batch<T>, 4> upper;
      std::array<Batch<T>, 4> lower;
      const std::array<Batch<T>, 3> head{Batch<T>(Keep ? 0 : w[0]), Batch<T>(Keep ? 0 : w[1]),
                                         Batch<T>(w[2])};
      unrolled<4>([&](int v) {
        upper[v] = head[0];
        lower[v] = multiplyAdd(load(x + (first + 1) * blockRows + v * lanes<T>), head[2], head[1]);
      });
      const T* column = x;
      for (const T* pair = w + 3; pair != last; pair += 2, column += blockRows) {
        unrolled<4>([&](int v) {
          const Batch<T> cell = load(column + v * lanes<T>);
          upper[v] = multiplyAdd(cell, Batch<T>(pair[0]), upper[v]);
          lower[v] = multiplyAdd(cell, Batch<T>(pair[1]), lower[v]);
        });
      }
      unrolled<4>([&](int v) {
        T* const total = out + v * lanes<T>;
        if constexpr (Keep) {
          store(total, upper[v]);
          store(total + blockRows, lower[v]);
        } else {
          store(total,
                multiplySubtract(lower[v], lower[v], multiplySubtract(upper[v], upper[v], load(total))));
        }
      });
    }
    return last;
  }

  const Gaussians& gaussians_;
  const Frame& frame_;
  Completion completion_;
  int width_;
  int stride_ = 0;
  bool incomplete_ = false;
  double baseline_ = 0;
  Aligned<T> cells_;
  Aligned<T> completed_;
  Aligned<T> whitened_;
  std::vector<T> coefficients_;
  std::vector<T> shifts_;
  std::vector<T> constants_;
  std::vector<double> corrections_;
  Vector biases_;
};

}  // namespace mixwell
