#pragma once

#include "api/service.hpp"
#include "search/workspace.hpp"

namespace mixwell {

struct BootstrapRequest {
  int resamples = 200;
  double level = 0.95;
  Seed seed = 0;
  /// The rows' weights are `sampleWeights`.
  bool relativeWeights = false;

  static BootstrapRequest read(const Field& options);
};

/// Refits `fit` to resamples of the workspace's rows, and gives standard errors and percentile intervals.
/// The rows are left with the weights of the last resample.
Task<Value> bootstrap(const BootstrapRequest& request, const Entry& fit, const RunOptions& options,
                      Workspace& workspace, Channel& channel);

}  // namespace mixwell
