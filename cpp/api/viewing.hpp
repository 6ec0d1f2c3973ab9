#pragma once

#include "api/service.hpp"
#include "api/table.hpp"
#include "data/survey.hpp"

namespace mixwell {

/// A linear view of rows: `axes`ᵀ (x − origin).
struct Projection {
  Vector origin;
  Matrix axes;

  static Projection read(const Field& projection, int width);
};

/// Refuses rows that have no principal axes.
Survey surveyForAxes(const Records& rows);
/// `axes` are unit vectors in the standardised columns, greatest first, and `factors` standardise the
/// columns.
Value describeAxes(const Vector& origin, Matrix axes, const Vector& factors, const Vector& explained);

/// Views of rows for drawing: `principalAxes` of a chunk, and `project` of each. It opens with `{ columns }`.
class Viewing : public Service {
 public:
  Viewing(const Field& input, Channel& /*channel*/, int maxWidth = maxDenseColumns)
      : schema_(Schema::named(input["columns"], maxWidth)) {}

  Task<Value> call(const std::string& command, Value& input) override;

 protected:
  Schema schema_;
};

}  // namespace mixwell
