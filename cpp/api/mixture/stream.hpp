#pragma once

#include "models/mixture/search/entry.hpp"

namespace mixwell {

/// Online EM on rows that are seen once. It goes on from a fit to the stream's first rows, and keeps nothing
/// but the parameters and a few totals.
class Stream {
 public:
  /// `settings` must outlive the stream.
  Stream(const Entry& head, const Settings& settings);

  /// One E-step on the batch, and an M-step that goes part of the way.
  Task<> learn(const Rows& batch);

  /// The fit so far. Each batch is scored by the parameters that it found, so the scores are estimates.
  [[nodiscard]] const Entry& fit() const { return fit_; }

 private:
  const Settings& settings_;
  Entry fit_;
  double headRows_;
};

}  // namespace mixwell
