#pragma once

#include <array>

#include "data/rows.hpp"
#include "numeric/simd.hpp"

// Sums over a block's rows of the products of a few columns, each sum in a register of its own.
//
// V8 issues all the loads of a loop's body before any of its arithmetic. So a tile's sums and loads
// together must fit in x86's 15 free vector registers, and its loop must not be unrolled.

namespace mixwell {

/// Σ r, and then for each of `Size` columns Σ r z and its products with z: with the earlier column too if
/// `Cross`.
template <int Size, bool Cross, class T>
[[gnu::always_inline]] inline void addCentredTile(const T* x, const T* origin, const T* responsibilities,
                                                  int rows, Batch<T>* __restrict sums) {
  // One column's few sums would each wait for the last addition, so two batches keep sums of their own.
  constexpr int ways = Size == 1 ? 2 : 1;
  constexpr int count = 1 + 2 * Size + (Cross ? 1 : 0);
  std::array<Batch<T>, ways * count> sum;
  std::array<Batch<T>, Size> centre;
  unrolled<sum.size()>([&](int s) { sum[s] = s < count ? sums[s] : Batch<T>(0); });
  unrolled<Size>([&](int c) { centre[c] = Batch<T>(origin[c]); });
  for (const T* const end = responsibilities + rows; responsibilities != end;
       responsibilities += ways * lanes<T>, x += ways * lanes<T>) {
    int s = 0;
    unrolled<ways>([&](int v) {
      const Batch<T> responsibility = load(responsibilities + v * lanes<T>);
      std::array<Batch<T>, Size> z;
      sum[s++] += responsibility;
      unrolled<Size>([&](int c) {
        z[c] = load(x + c * blockRows + v * lanes<T>) - centre[c];
        const Batch<T> weighted = responsibility * z[c];
        sum[s++] += weighted;
        unrolled<Size>([&](int b) {
          if (b > c || (!Cross && b < c)) return;
          sum[s] = multiplyAdd(weighted, z[b], sum[s]);
          ++s;
        });
      });
    });
  }
  unrolled<count>([&](int s) { sums[s] = ways == 1 ? sum[s] : sum[s] + sum[(ways - 1) * count + s]; });
}

/// The lower half of the products of `Size` columns with one another, row by row.
template <int Size, class T>
[[gnu::always_inline]] inline void addTriangleTile(const T* y, int rows, Batch<T>* __restrict sums) {
  std::array<Batch<T>, Size*(Size + 1) / 2> sum;
  unrolled<sum.size()>([&](int s) { sum[s] = sums[s]; });
  for (const T* const end = y + rows; y != end; y += lanes<T>) {
    std::array<Batch<T>, Size> cell;
    int s = 0;
    unrolled<Size>([&](int c) {
      cell[c] = load(y + c * blockRows);
      unrolled<Size>([&](int b) {
        if (b > c) return;
        sum[s] = multiplyAdd(cell[c], cell[b], sum[s]);
        ++s;
      });
    });
  }
  unrolled<sum.size()>([&](int s) { sums[s] = sum[s]; });
}

inline constexpr int tileColumns = 4;

/// The products of `Size` columns from `y` with `tileColumns` others from `left`.
template <int Size, class T>
[[gnu::always_inline]] inline void addRectangleTile(const T* y, const T* left, int rows,
                                                    Batch<T>* __restrict sums) {
  std::array<Batch<T>, Size * tileColumns> sum;
  unrolled<sum.size()>([&](int s) { sum[s] = sums[s]; });
  for (const T* const end = y + rows; y != end; y += lanes<T>, left += lanes<T>) {
    std::array<Batch<T>, tileColumns> other;
    unrolled<tileColumns>([&](int b) { other[b] = load(left + b * blockRows); });
    unrolled<Size>([&](int c) {
      const Batch<T> cell = load(y + c * blockRows);
      unrolled<tileColumns>(
          [&](int b) { sum[c * tileColumns + b] = multiplyAdd(cell, other[b], sum[c * tileColumns + b]); });
    });
  }
  unrolled<sum.size()>([&](int s) { sums[s] = sum[s]; });
}

}  // namespace mixwell
