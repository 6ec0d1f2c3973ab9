#pragma once

#include <memory>

#include "components/membership.hpp"

namespace mixwell {

/// What every run of one fit has in common. Each worker makes its own from the options, and is then told the
/// profile.
struct Settings {
  Schema schema;
  std::unique_ptr<Factor> factor;
  std::unique_ptr<Membership> membership;

  Profile profile;
  /// k if there is no choice of model, and otherwise 0.
  int soleCount = 0;
  Precision precision = Precision::automatic;
  NoiseBox box;

  explicit Settings(Schema columns) : schema(std::move(columns)) {}
  /// The factor refers to the schema and to the profile.
  Settings(const Settings&) = delete;
  Settings& operator=(const Settings&) = delete;

  /// Works out what follows from the profile.
  void prepare() {
    factor->prepare(profile, soleCount);
    box = factor->noiseBox();
  }

  [[nodiscard]] PassRules passRules(Form form) const {
    return {{profile.frame, factor->needsCrossProducts(form)}, precision};
  }
  /// About how many floating-point operations a pass spends on a row.
  [[nodiscard]] double workPerRow(const Candidate& candidate) const {
    return membership->workPerRow(candidate.k) + candidate.k * factor->workPerRow(candidate.form);
  }
  [[nodiscard]] int parameterCount(const Candidate& candidate) const {
    return membership->parameterCount(candidate) + factor->parameterCount(candidate.form, candidate.k);
  }
};

}  // namespace mixwell
