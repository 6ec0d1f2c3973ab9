#pragma once

#include "components/model.hpp"
#include "em/criterion.hpp"

namespace mixwell {

/// Online EM on rows that are seen once. It goes on from a fit to a stream's first rows, and keeps nothing
/// but the parameters and a few totals. It follows the latest rows, so it is right only if they come in no
/// particular order.
struct OnlineFit {
  std::shared_ptr<const Settings> settings;
  Candidate candidate;
  ComponentParameters parameters;
  /// Each batch is scored by the parameters that it found, so these are estimates.
  Scores scores;
  /// Of the first fit. The estimate is never made to rest on fewer.
  double firstRows = scores.rowCount;

  /// One E-step on the batch, and an M-step that goes part of the way.
  Task<> learn(const Rows& batch);

  /// Whether a sample of the whole stream bears it out. `best` are the scores there of the sample's own fit,
  /// and `own` those of these parameters.
  [[nodiscard]] bool isBorneOut(const Scores& best, const Scores& own) const;
};

}  // namespace mixwell
