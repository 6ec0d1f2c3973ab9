#pragma once

// What must hold of every model that the loop drives. Each check computes what it needs from passes of its
// own, so it does not rely on the loop to notice a fault.

#include <gtest/gtest.h>

#include "data/rows.hpp"
#include "em/run.hpp"
#include "numeric/random.hpp"

namespace mixwell {

/// A model, some rows, and a start that is well short of their maximum.
template <Model M>
struct Subject {
  M model;
  Records rows;
  /// The E-step on any rows of that kind.
  std::function<Task<typename M::Statistics>(const typename M::Parameters&, const Records&)> expect;
  typename M::Parameters start;
  const Schedule<M>& schedule = Schedule<M>::plain();

  [[nodiscard]] Pass<M> pass() const {
    return [this](const typename M::Parameters& parameters) { return expect(parameters, rows); };
  }
  [[nodiscard]] double objectiveAt(const typename M::Parameters& parameters) const {
    return schedule.objective(model, complete(expect(parameters, rows)), parameters);
  }
};

/// Q rises at each M-step, and so does the objective at each plain step.
template <Model M>
testing::AssertionResult climbs(const Subject<M>& subject) {
  constexpr int steps = 4;
  constexpr double rounding = 1e-9;
  const M& model = subject.model;
  const Schedule<M>& schedule = subject.schedule;
  Run<M> run(model, subject.pass(), {.tolerance = 0, .acceleration = Acceleration::none}, schedule);
  complete(run.begin(subject.start));
  for (int step = 0; step < steps; ++step) {
    const auto [parameters, statistics, objective] = run.state().point;
    auto next = complete(schedule.maximize(model, run.state().point, subject.pass()));
    schedule.prepare(model, next);
    const double gain = schedule.expectedObjective(model, statistics, next) -
                        schedule.expectedObjective(model, statistics, parameters);
    if (!(gain > -rounding))
      return testing::AssertionFailure() << "Q moves by " << gain << " at step " << step;
    complete(run.step());
    if (run.state().stopReason == StopReason::stalled)
      return testing::AssertionFailure() << "The run stalls at step " << step;
    const double rise = subject.objectiveAt(run.state().point.parameters) - objective;
    if (!(rise > (step == 0 ? 0 : -rounding)))
      return testing::AssertionFailure() << "The objective moves by " << rise << " at step " << step;
  }
  return testing::AssertionSuccess();
}

/// The gradient equals central differences of the objective, along any way that the parameters are free to
/// go.
template <Differentiable M>
testing::AssertionResult hasTrueGradient(const Subject<M>& subject) {
  const M& model = subject.model;
  Run<M> run(model, subject.pass(), {.maxIterations = 2, .acceleration = Acceleration::none});
  complete(run.begin(subject.start));
  complete(run.advance());
  const Point<M>& point = run.state().point;
  const Vector place = model.flatten(point.parameters);
  const Vector gradient = model.gradient(point.statistics, point.parameters);
  Random random(2);
  for (int trial = 0; trial < 3; ++trial) {
    const Vector step = 1e-6 * random.normals(place.size());
    const auto ahead = model.restore(place + step, point.parameters).value();
    const auto behind = model.restore(place - step, point.parameters).value();
    const double found = subject.objectiveAt(ahead) - subject.objectiveAt(behind);
    const double promised = gradient.dot(model.flatten(ahead) - model.flatten(behind));
    if (!(std::abs(found - promised) < 2e-9))
      return testing::AssertionFailure() << "The objective moves by " << found << ", and not " << promised;
  }
  return testing::AssertionSuccess();
}

/// Two sets of statistics at the subject's start give the same objective and the same M-step.
template <Model M>
testing::AssertionResult areEquivalent(const Subject<M>& subject, const typename M::Statistics& a,
                                       const typename M::Statistics& b) {
  const M& model = subject.model;
  const auto stepFrom = [&](const typename M::Statistics& statistics) {
    return model.flatten(complete(model.maximize(statistics, subject.start, subject.pass())));
  };
  const double gap = model.objective(a, subject.start) - model.objective(b, subject.start);
  const double distance = (stepFrom(a) - stepFrom(b)).norm();
  if (std::abs(gap) < 1e-8 && distance < 1e-8) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "The objectives differ by " << gap << ", and the steps by "
                                     << distance;
}

/// The statistics of two halves of the rows add up to those of the whole.
template <Model M>
testing::AssertionResult hasAdditiveStatistics(const Subject<M>& subject) {
  std::array<Records, 2> halves;
  for (int i = 0; i < subject.rows.size(); ++i) halves.at(i % 2).add(subject.rows, i);
  auto sum = complete(subject.expect(subject.start, halves[0]));
  sum += complete(subject.expect(subject.start, halves[1]));
  return areEquivalent(subject, sum, complete(subject.expect(subject.start, subject.rows)));
}

/// A weight of 2 equals a repeated row.
template <Model M>
testing::AssertionResult takesWeightsAsCopies(const Subject<M>& subject) {
  Records weighted = subject.rows;
  Records repeated = subject.rows;
  for (int i = 0; i < subject.rows.size(); ++i) {
    weighted.weights.push_back(i % 3 == 0 ? 2 : 1);
    if (i % 3 == 0) repeated.add(subject.rows, i);
  }
  return areEquivalent(subject, complete(subject.expect(subject.start, weighted)),
                       complete(subject.expect(subject.start, repeated)));
}

}  // namespace mixwell
