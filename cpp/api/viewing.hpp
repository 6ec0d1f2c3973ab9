#pragma once

#include "api/service.hpp"
#include "api/table.hpp"

namespace mixwell {

/// A linear view of rows: `axes`ᵀ (x − origin).
struct Projection {
  Vector origin;
  Matrix axes;

  static Projection read(const Field& projection, int width);
};

/// Views of rows for drawing: `principalAxes` of a chunk, and `project` of each. It opens with `{ columns }`.
class Viewing final : public Service {
 public:
  Viewing(const Field& input, Channel& /*channel*/) : schema_(Schema::named(input["columns"])) {}

  Task<Value> call(const std::string& command, Value& input) override;

 private:
  Schema schema_;
};

}  // namespace mixwell
