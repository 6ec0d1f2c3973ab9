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

inline std::vector<FamilyCase> familyCases() {
  const Records numbers = overlappingClusters();
  return {
      {"gaussian", Value::record(), numbers},
      {"student", recordOf({{"family", "t"}, {"degreesOfFreedom", 4}}), numbers},
      {"studentWithEstimatedDegrees", recordOf({{"family", "t"}}), numbers},
  };
}

}  // namespace mixwell
