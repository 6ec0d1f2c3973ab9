#pragma once

#include <optional>

#include "api/mixture/saved.hpp"
#include "api/service.hpp"
#include "models/mixture/outliers.hpp"

namespace mixwell {

/// Answers questions about one mixture, a chunk of rows at a time. It opens with `{ model, saved }`,
/// where `saved` asks for every member of the saved form to be checked.
class Querying final : public Service {
 public:
  explicit Querying(const Field& input);

  /// The saved form, if it was checked.
  [[nodiscard]] Value opened() const override { return saved_; }
  Task<Value> call(const std::string& command, Value& input) override;

 private:
  Task<Value> answerFor(const std::string& command, Value& chunk);
  Task<Value> conditioned(const Records& row);
  [[nodiscard]] Value projected(const Field& projection) const;
  Value draw(const Field& input);

  NamedDensity density_;
  Value saved_;
  std::optional<OutlierScorer> outliers_;
  std::optional<Random> random_;
};

}  // namespace mixwell
