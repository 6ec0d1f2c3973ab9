#pragma once

#include "api/components/fitting.hpp"

namespace mixwell {

/// As much of `fit` and `start` as a figure needs: any run that is stepped through, and a race of starts for
/// one k and one form.
class BasicMixtureFitting : public ComponentFitting {
 public:
  BasicMixtureFitting(const Field& input, Channel& channel);
  using ComponentFitting::ComponentFitting;

 protected:
  Task<Value> obey(const std::string& command, Value& input) override;
  void describe(const ComponentParameters& parameters, Value& record) const final;
  [[nodiscard]] Value save(const Outcome& outcome) const override;

 private:
  /// The objective at some parameters, and its lower bound from the E-step at others.
  Task<Value> evaluate(const Field& input);
};

}  // namespace mixwell
