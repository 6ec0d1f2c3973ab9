#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "em/run.hpp"
#include "form/field.hpp"
#include "form/notices.hpp"
#include "numeric/random.hpp"
#include "search/plan.hpp"

// The options and results of the loop, which every model shares.

namespace mixwell {

/// The names of the options in `RunRequest`, and of those that the caller's side obeys.
inline constexpr std::string_view runOptionNames =
    "seed restarts maxIterations tolerance accelerate timeLimit workers signal onProgress";

struct RunRequest {
  Seed seed = 0;
  /// 0 for 'auto'.
  int restarts = 0;
  int maxIterations = RunOptions{}.maxIterations;
  std::optional<double> tolerance;
  Acceleration acceleration = Acceleration::fastest;
  double alpha = -1;
  Deadline deadline;

  /// A run that the caller steps through is not accelerated by default.
  static RunRequest read(const Field& options, bool stepped, Deadline deadline = {});
  [[nodiscard]] RunOptions options(double rowCount) const {
    return {maxIterations, tolerance.value_or(defaultTolerance(rowCount)), acceleration, alpha, deadline};
  }
};

/// The option `timeLimit`, in milliseconds. The caller's side checks it, and sends it beside the other
/// options, which are saved with the model.
double readTimeLimit(const Field& input);
/// When that limit runs out, counted from the input's `calledAt`. A run that is `stepped` has no such moment.
Deadline readDeadline(const Field& input, bool stepped);

/// The option `noise`.
NoiseUse readNoise(const Field& noise, NoiseUse usual);

/// The option `seed`.
Seed readSeed(const Field& options);

/// Sets `stopReason` and `converged`. A run that is unfinished is described as having run out of iterations.
void describeStop(StopReason reason, Value& record);

/// What every model's snapshot has. `objective` is the name of what the run climbs.
/// `shift` is a constant that the model leaves out of it.
template <Model M>
Value describeStep(const Run<M>& run, std::string_view objective, double logLikelihood, double shift = 0) {
  constexpr std::array<std::string_view, 3> phases = {"start", "expect", "maximize"};
  const RunState<M>& state = run.state();
  Value step = Value::record();
  step.setNumber("iteration", static_cast<double>(state.trace.size() - 1));
  step.setNumber("passes", state.iterations);
  step.set("phase", phases.at(static_cast<int>(run.phase())));
  step.setNumber("logLikelihood", logLikelihood + shift);
  step.set("objective", objective);
  step.setNumber("objectiveValue", state.point.objective + shift);
  step.setNumber("lowerBound", run.lowerBound() + shift);
  step.setNumber("entropy", run.entropy());
  step.set("converged", false);
  if (run.finished()) describeStop(state.stopReason, step);
  return step;
}

/// The names of `StopReason`'s values.
inline constexpr std::array<std::string_view, 4> stopReasonNames = {"max-iterations", "converged", "stalled",
                                                                    "time-limit"};

/// Warns of a run that has stalled, or has run out of time, or of iterations while it was asked to converge.
void warnOfStop(Value& warnings, StopReason reason, int iterations, const RunOptions& run);

}  // namespace mixwell
