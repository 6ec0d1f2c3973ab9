#include "data/survey.hpp"

#include <algorithm>

namespace mixwell {

Survey Survey::of(const Rows& rows, int width, double distinctShare) {
  Survey survey{.lowest = Vector::Constant(width, infinity),
                .highest = Vector::Constant(width, -infinity),
                .distinct = {width, distinctShare}};
  for (const Block& block : rows.blocks()) {
    survey.rowCount += block.weight;
    survey.weighted |= block.weights != nullptr;
    survey.incomplete |= block.incomplete;
    survey.rows +=
        block.rows - (block.weights != nullptr
                          ? static_cast<int>(std::count(block.weights, block.weights + block.rows, 0.0))
                          : 0);
    for (int c = 0; c < width; ++c) {
      const Eigen::Map<const Vector> cells(block.column(c), block.rows);
      double& lowest = survey.lowest[c];
      double& highest = survey.highest[c];
      if (!block.incomplete && block.weights == nullptr) {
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
    survey.distinct.add(block);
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
  weighted |= other.weighted;
  incomplete |= other.incomplete;
  lowest = lowest.cwiseMin(other.lowest);
  highest = highest.cwiseMax(other.highest);
  labelCount = std::max(labelCount, other.labelCount);
  startLabelCount = std::max(startLabelCount, other.startLabelCount);
  distinct += other.distinct;
  return *this;
}

}  // namespace mixwell
