#pragma once

// The families that the conformance suite runs over. A new family adds a line to `familyCases`.

#include <functional>

#include "support.hpp"

namespace mixwell {

/// Some rows, and the options that model them.
struct FamilyCase {
  std::string name;
  Value options;
  Records rows;
  /// By column name, for the columns that are coded.
  Value levels = Value::record();

  [[nodiscard]] Value input(Members more) const {
    return with(fitInput(rows, with(options, more)), {{"levels", levels}});
  }
};

/// Three overlapping clusters in three columns, with a tenth of the cells missing.
inline Records overlappingClusters() {
  Random random(1);
  return drawRows(randomMixture(3, 3, 2, random), 70, 0.1, random);
}

/// The same rows, with the cells from column `first` on changed.
inline Records changed(Records rows, int first, double (*change)(double)) {
  for (int i = 0; i < std::ssize(rows.values); ++i) {
    if (i % rows.width >= first && !std::isnan(rows.values[i])) rows.values[i] = change(rows.values[i]);
  }
  return rows;
}

inline std::vector<FamilyCase> familyCases() {
  const Records numbers = overlappingClusters();
  const auto level = [](double cell) { return std::clamp(std::round(cell / 2) + 1, 0.0, 2.0); };
  const Value levels = std::vector<double>{0, 1, 2};
  return {
      {"gaussian", Value::record(), numbers},
      {"student", recordOf({{"family", "t"}, {"degreesOfFreedom", 4}}), numbers},
      {"studentWithEstimatedDegrees", recordOf({{"family", "t"}}), numbers},
      {"categorical", recordOf({{"kinds", "categorical"}}), changed(numbers, 0, level),
       recordOf({{"0", levels}, {"1", levels}, {"2", levels}})},
      {"studentAndCategorical", recordOf({{"family", "t"}, {"kinds", recordOf({{"2", "categorical"}})}}),
       changed(numbers, 2, level), recordOf({{"2", levels}})},
  };
}

}  // namespace mixwell
