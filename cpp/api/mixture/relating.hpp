#pragma once

#include "api/mixture/querying.hpp"
#include "models/mixture/outcome.hpp"

namespace mixwell {

/// Relates a mixture's components to a column that it does not model. It opens with `{ model, column,
/// levels?, relativeWeights }`, is sent rows that each have an `outcome`, and then gives the `means`.
class Relating final : public MixtureQuerying {
 public:
  Relating(const Field& input, Channel& channel);

  [[nodiscard]] Value opened() const override;
  Task<Value> call(const std::string& command, Value& input) override;

 private:
  Task<> add(Value& chunk);
  [[nodiscard]] Value means() const;

  /// The outcome's name, and its levels if it has any.
  Column column_;
  OutcomeTally tally_;
};

}  // namespace mixwell
