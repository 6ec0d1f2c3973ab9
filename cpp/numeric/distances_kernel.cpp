#include "numeric/distances.hpp"
#include "numeric/simd.hpp"

namespace mixwell {

void squaredDistances(const Matrix& points, const Vector& centre, const Vector& ceilings, Vector& distances) {
  constexpr int batches = 4;
  constexpr int rowsAtOnce = batches * lanes<double>;
  const Index rows = points.rows();
  distances.resize(rows);
  Index r = 0;
  for (; r + rowsAtOnce <= rows; r += rowsAtOnce) {
    std::array<Batch<double>, batches> sums;
    sums.fill(Batch<double>(0));
    for (Index c = 0; c < centre.size(); ++c) {
      unrolled<batches>([&](int v) {
        const Batch<double> offset = load(&points(r + v * lanes<double>, c)) - Batch<double>(centre[c]);
        sums[v] += offset * offset;
      });
    }
    unrolled<batches>([&](int v) {
      const Index at = r + v * lanes<double>;
      store(&distances[at], xsimd::min(sums[v], load(&ceilings[at])));
    });
  }
  for (; r < rows; ++r)
    distances[r] = std::min(ceilings[r], (points.row(r).transpose() - centre).squaredNorm());
}

}  // namespace mixwell
