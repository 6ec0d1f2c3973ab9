#pragma once

#include "api/components/pooled.hpp"
#include "api/mixture/basic_fitting.hpp"
#include "api/mixture/request.hpp"

namespace mixwell {

/// All of `fit`, `start` and `bootstrap`: it adds weights, transforms, known labels, the variants that choose
/// k, and warnings.
class MixtureFitting final : public Pooled<BasicMixtureFitting> {
 public:
  MixtureFitting(const Field& input, Channel& channel) : Pooled(input, channel, readMixtureRequest(input)) {}

  Task<Outcome> solve() override;
  Task<Value> conclude(Outcome outcome) override;

 private:
  Task<Value> obey(const std::string& command, Value& input) override;
  Task<Survey> readyRows() override;
  Task<Profile> profileRows(Survey survey, int size) override;
  Task<ComponentParameters> firstStart(Candidate candidate, int attempt) override;
  [[nodiscard]] Value save(const Outcome& outcome) const override;

  Task<ComponentParameters> startFromLabels(Candidate candidate);
  /// Lets k go twice as far if the winner needs all, or all but one, of the components that were on offer.
  bool doubleCounts(const Entry& winner);
  /// The rows' weights are `sampleWeights`, whose scale means nothing.
  [[nodiscard]] bool hasRelativeWeights() const { return options()["sampleWeights"].exists(); }
  /// In warnings.cpp.
  [[nodiscard]] Value warningsFor(const Outcome& outcome) const;
};

}  // namespace mixwell
