#pragma once

#include <optional>
#include <string_view>

#include "api/field.hpp"
#include "em/run.hpp"
#include "numeric/random.hpp"

// The options and results of the loop, which every model shares.

namespace mixwell {

/// The names of the options in `RunRequest`, and of those that the caller's side obeys.
inline constexpr std::string_view runOptionNames =
    "seed restarts maxIterations tolerance accelerate workers signal onProgress";

struct RunRequest {
  Seed seed = 0;
  /// 0 for 'auto'.
  int restarts = 0;
  int maxIterations = RunOptions{}.maxIterations;
  std::optional<double> tolerance;
  Acceleration acceleration = Acceleration::fastest;
  double alpha = -1;

  /// A run that the caller steps through is not accelerated by default.
  static RunRequest read(const Field& options, bool stepped);
  [[nodiscard]] RunOptions options(double rowCount) const {
    return {maxIterations, tolerance.value_or(defaultTolerance(rowCount)), acceleration, alpha};
  }
};

/// The option `seed`.
Seed readSeed(const Field& options);

/// Requires a saved model of that `kind`, in a format no later than `version`.
void checkFormat(const Field& saved, std::string_view kind, int version);

/// Checks the members in which every saved model says how its run went.
void checkHistory(const Field& saved);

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

/// The answer to a command that moves a run.
Value stepAnswer(Value snapshot, bool finished);

/// A warning or an error as the caller gets it: `{ code, message }`, and its facts.
Value describeNotice(const Notice& notice);

void warn(Value& warnings, const char* code, std::initializer_list<Phrase> message);
/// Warns of a run that has stalled, or has run out of iterations while it was asked to converge.
void warnOfStop(Value& warnings, StopReason reason, int iterations, const RunOptions& run);

}  // namespace mixwell
