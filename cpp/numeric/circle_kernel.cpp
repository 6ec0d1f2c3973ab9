#include "numeric/circle.hpp"
#include "numeric/simd.hpp"

namespace mixwell {

Matrix pointsOnCircle(Vector turns) {
  const Index count = turns.size();
  turns.conservativeResizeLike(Vector::Zero((count + lanes<double> - 1) / lanes<double> * lanes<double>));
  Matrix points(turns.size(), 2);
  for (Index i = 0; i < turns.size(); i += lanes<double>) {
    const Batch<double> turn = load(&turns[i]);
    const auto [sine, cosine] = xsimd::sincos((turn - nearest(turn)) * Batch<double>(2 * std::numbers::pi));
    store(&points(i, 0), cosine);
    store(&points(i, 1), sine);
  }
  points.conservativeResize(count, 2);
  return points;
}

}  // namespace mixwell
