#include "data/repeats.hpp"

#include <algorithm>
#include <cmath>

#include "data/distinct_rows.hpp"

namespace mixwell {
namespace {

double squaredDistance(const Records& sample, int a, int b, const Vector& units) {
  double distance = 0;
  for (int c = 0; c < sample.width; ++c) {
    const double offset = (sample.row(b)[c] - sample.row(a)[c]) / units[c];
    distance += offset * offset;
  }
  return distance;
}

/// The squared distance from row `i` to the nearest different one.
double solitude(const Records& sample, int i, const Vector& units) {
  double least = infinity;
  for (int other = 0; other < sample.size(); ++other) {
    const double distance = squaredDistance(sample, i, other, units);
    if (distance > 0) least = std::min(least, distance);
  }
  return least;
}

/// Whether a row of this solitude has neighbours as near as most rows have.
bool hasCompany(const Records& sample, double own, const Vector& units) {
  constexpr int probes = 32;
  int lonelier = 0;
  for (int probe = 0; probe < probes; ++probe) {
    const double other = solitude(sample, probe * sample.size() / probes, units);
    if (other != own && std::isfinite(other) && 2 * other > own) ++lonelier;
  }
  return lonelier >= 2;
}

/// For one of each set of equal rows, the weight of them all. The others get 0.
std::vector<double> countCopies(const Records& sample) {
  std::vector<double> keys(sample.size());
  for (int i = 0; i < sample.size(); ++i) keys[i] = fingerprintOf(sample.row(i).data(), sample.width, 1);
  std::vector<double> copies(keys.size());
  int first = -1;
  for (const int i : ascendingOrder(keys)) {
    if (first < 0 || keys[first] != keys[i]) first = i;
    copies[first] += sample.weight(i);
  }
  return copies;
}

}  // namespace

Repeats Repeats::find(const Records& sample, const Vector& units) {
  const std::vector<double> copies = countCopies(sample);
  double total = 0;
  for (const double weight : copies) total += weight;
  const double many = std::max(5.0, 0.02 * total);
  Repeats repeats{{.width = sample.width}};
  // Where every row is much repeated, as in a picture of flat colours, there are no others to lie among.
  if (std::ranges::none_of(copies, [&](double count) { return count > 0 && count < many; })) return repeats;
  for (int i = 0; i < sample.size(); ++i) {
    if (copies[i] < many) continue;
    const double own = solitude(sample, i, units);
    if (!hasCompany(sample, own, units)) continue;
    double nearby = 0;
    for (int other = 0; other < sample.size(); ++other) {
      if (other != i && squaredDistance(sample, i, other, units) < 2 * own)
        nearby = std::max(nearby, copies[other]);
    }
    if (copies[i] >= 20 * nearby) repeats.surplus.push_back(repeats.rows.size());
    const double* const row = sample.row(i).data();
    repeats.rows.values.insert(repeats.rows.values.end(), row, row + sample.width);
    repeats.rows.weights.push_back(copies[i] / total);
  }
  return repeats;
}

}  // namespace mixwell
