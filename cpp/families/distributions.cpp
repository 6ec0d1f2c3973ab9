#include "families/distributions.hpp"

#include <cmath>

namespace mixwell {

void Distributions::drawNoise(const NoiseBox& box, Random& random, double* row) const {
  for (int c = columns_.first; c < columns_.end(); ++c)
    row[c] = std::lerp(box.lowest[c], box.highest[c], random.uniform());
}

Task<> Distributions::drawStrata(const double* /*normals*/, Random& random, Matrix& points,
                                 Vector& /*masses*/) const {
  for (int s = 0; s < points.cols(); ++s) {
    draw(s % count_, random, points.col(s).data());
    co_await Checkpoint(10 * workPerRow());
  }
}

}  // namespace mixwell
