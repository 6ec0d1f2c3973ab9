#pragma once

#include "api/chunks.hpp"
#include "api/service.hpp"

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
  explicit Viewing(const Field& input) : columns_(readColumns(input["columns"])) {}

  Task<Value> call(const std::string& command, Value& input) override;

 private:
  Names columns_;
};

}  // namespace mixwell
