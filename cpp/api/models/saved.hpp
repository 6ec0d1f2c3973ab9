#pragma once

#include "api/chunks.hpp"
#include "em/run.hpp"
#include "models/mixture/criterion.hpp"

// What the saved forms of these models have besides their parameters.

namespace mixwell {

struct Summary {
  std::string_view kind;
  const Names& columns;
  const Value& options;
  Scores scores;
  const std::vector<double>& trace;
  int iterations = 0;
  StopReason stopReason = StopReason::unfinished;
};

/// With no warnings yet.
Value saveSummary(const Summary& summary);
/// Refuses a later format.
void checkVersion(const Field& saved);
/// A checked copy of those members. The version, `kind` and `columns` must have been checked.
Value readSummary(const Field& saved);

/// Refuses `field` if `sizes`, which are its numbers or what one step of the model makes of them, are so near
/// the greatest double that sums of them would overflow.
void checkMagnitude(const Field& field, const Matrix& sizes);

inline Value describeIndices(const std::vector<int>& indices) {
  return std::vector<double>(indices.begin(), indices.end());
}

/// A matrix as the caller writes it: a list of rows.
inline Value describeRows(const Matrix& matrix) { return Value::ofColumns(matrix.transpose()); }

}  // namespace mixwell
