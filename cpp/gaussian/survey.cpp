#include "gaussian/survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "numeric/random.hpp"

namespace mixwell {
namespace {

constexpr std::size_t mostFingerprints = 300;

void remember(std::vector<double>& fingerprints, double fingerprint) {
  const auto place = std::ranges::lower_bound(fingerprints, fingerprint);
  if (place == fingerprints.end() || *place != fingerprint) fingerprints.insert(place, fingerprint);
}

void rememberRows(std::vector<double>& fingerprints, const Block& block, int width) {
  for (int r = 0; r < block.rows && fingerprints.size() < mostFingerprints; ++r) {
    if (block.weights != nullptr && block.weights[r] == 0) continue;
    remember(fingerprints, fingerprintOf(block.cells + r, width, blockRows));
  }
}

}  // namespace

double fingerprintOf(const double* cells, int width, int stride) {
  Seed hash = 0;
  for (int c = 0; c < width; ++c) {
    // Adding 0 makes the two zeros one.
    const double cell = cells[c * stride] + 0.0;
    hash = deriveSeed(hash + std::bit_cast<std::uint64_t>(std::isnan(cell) ? infinity : cell), c);
  }
  return static_cast<double>(hash);
}

Survey Survey::of(const Rows& rows, int width) {
  Survey survey{.lowest = Vector::Constant(width, infinity), .highest = Vector::Constant(width, -infinity)};
  for (const Block& block : rows.blocks()) {
    survey.rowCount += block.weight;
    survey.incomplete |= !block.gaps.empty();
    survey.rows +=
        block.rows - (block.weights != nullptr
                          ? static_cast<int>(std::count(block.weights, block.weights + block.rows, 0.0))
                          : 0);
    for (int c = 0; c < width; ++c) {
      const Eigen::Map<const Vector> cells(block.column(c), block.rows);
      double& lowest = survey.lowest[c];
      double& highest = survey.highest[c];
      if (block.gaps.empty() && block.weights == nullptr) {
        lowest = std::min(lowest, cells.minCoeff());
        highest = std::max(highest, cells.maxCoeff());
        continue;
      }
      for (int r = 0; r < block.rows; ++r) {
        if (block.weights != nullptr && block.weights[r] == 0) continue;
        // A comparison with NaN is false, which passes over missing cells.
        lowest = std::min(lowest, cells[r]);
        highest = std::max(highest, cells[r]);
      }
    }
    rememberRows(survey.fingerprints, block, width);
    const auto countOf = [&](const int* labels) {
      return labels != nullptr ? *std::max_element(labels, labels + block.rows) + 1 : 0;
    };
    survey.labelCount = std::max(survey.labelCount, countOf(block.labels));
    survey.startLabelCount = std::max(survey.startLabelCount, countOf(block.startLabels));
  }
  return survey;
}

Survey& Survey::operator+=(const Survey& other) {
  rowCount += other.rowCount;
  rows += other.rows;
  incomplete |= other.incomplete;
  lowest = lowest.cwiseMin(other.lowest);
  highest = highest.cwiseMax(other.highest);
  labelCount = std::max(labelCount, other.labelCount);
  startLabelCount = std::max(startLabelCount, other.startLabelCount);
  for (const double fingerprint : other.fingerprints) remember(fingerprints, fingerprint);
  return *this;
}

}  // namespace mixwell
