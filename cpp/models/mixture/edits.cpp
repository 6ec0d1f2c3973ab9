#include "models/mixture/edits.hpp"

#include <cmath>

namespace mixwell {
namespace {

void share(Moments& moments, int j, int slot, double part) {
  moments.means.col(slot) = moments.means.col(j);
  moments.scatters.col(slot) = part * moments.scatters.col(j);
  moments.counts[slot] = part * moments.counts[j];
  moments.scatters.col(j) *= 1 - part;
  moments.counts[j] *= 1 - part;
}

}  // namespace

void merge(Moments& moments, int into, int from) {
  moments.absorb(into, moments, from);
  moments.counts[from] = 0;
  moments.scatters.col(from).setZero();
}

void split(Moments& moments, int j, int slot, const Vector& axis) {
  // Each half of a Gaussian has its mean √(2/π) ≈ 0.8 standard deviations out. The total scatter is kept.
  const Vector step = 0.8 * axis;
  addOuterProduct(moments.scatter(j), -moments.counts[j], step);
  share(moments, j, slot, 0.5);
  moments.means.col(j) -= step;
  moments.means.col(slot) += step;
}

void splitCore(Moments& moments, int j, int slot) {
  share(moments, j, slot, 0.4);
  const double narrowing = power(0.15, 1 / std::sqrt(moments.width()));
  moments.scatters.col(j) += (1 - narrowing) * moments.scatters.col(slot);
  moments.scatters.col(slot) *= narrowing;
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
