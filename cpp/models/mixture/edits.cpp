#include "models/mixture/edits.hpp"

#include <cmath>
#include <numbers>

namespace mixwell {

void merge(Moments& moments, int into, int from) {
  moments.absorb(into, moments, from);
  moments.counts[from] = 0;
  moments.scatters.col(from).setZero();
}

void split(Moments& moments, int j, int slot, const Vector& axis) {
  // Each half of a Gaussian has its mean √(2/π) standard deviations out. The total scatter is kept.
  const Vector step = std::sqrt(2 / std::numbers::pi) * axis;
  addOuterProduct(moments.scatter(j), -moments.counts[j], step);
  moments.counts[slot] = moments.counts[j] /= 2;
  moments.scatters.col(j) /= 2;
  moments.scatters.col(slot) = moments.scatters.col(j);
  moments.means.col(slot) = moments.means.col(j) + step;
  moments.means.col(j) -= step;
}

Vector axisAcross(const Moments& moments, int j, const Vector& normal) {
  const Vector axis = product(moments.scatter(j), normal);
  const double squared = moments.counts[j] * axis.dot(normal);
  return axis * (squared > 0 ? 1 / std::sqrt(squared) : 0);
}

Vector longestAxis(const Moments& moments, int j, const Vector& units) {
  const Spectrum own = spectrum(moments.scatter(j).cwiseQuotient(units.lazyProduct(units.transpose())));
  return axisAcross(moments, j, own.vectors.rightCols(1).cwiseQuotient(units));
}

int widest(const Moments& moments, const Vector& units) {
  std::vector<double> scatters(moments.count());
  for (int j = 0; j < moments.count(); ++j)
    scatters[j] = moments.counts[j] * longestAxis(moments, j, units).cwiseQuotient(units).squaredNorm();
  return ascendingOrder(scatters).back();
}

}  // namespace mixwell
