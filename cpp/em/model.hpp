#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <tuple>

#include "numeric/linalg.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// The E-step over all the data: parameters in, sufficient statistics out. Whoever holds the data
/// supplies it, so a run cannot tell one thread from many workers or a stream.
template <class M>
using Pass = std::function<Task<typename M::Statistics>(const typename M::Parameters&)>;

/// What the loop needs of a model.
template <class M>
concept Model = requires(const M& model, const typename M::Parameters& parameters,
                         const typename M::Statistics& statistics, const Pass<M>& pass, const Vector& flat) {
  /// The M-step, from the statistics of `parameters`. It may ask for further passes.
  { model.maximize(statistics, parameters, pass) } -> std::same_as<Task<typename M::Parameters>>;
  /// What the run climbs, given the statistics of these same parameters.
  { model.objective(statistics, parameters) } -> std::same_as<double>;
  /// Q: the expected complete-data objective of `parameters`, given the statistics of any others.
  { model.expectedObjective(statistics, parameters) } -> std::same_as<double>;
  /// Coordinates of comparable scale, in which acceleration extrapolates.
  { model.flatten(parameters) } -> std::same_as<Vector>;
  /// The valid parameters at, or next to, such coordinates; or nothing. `parameters` are close by.
  { model.restore(flat, parameters) } -> std::same_as<std::optional<typename M::Parameters>>;
};

/// A model may offer the objective's gradient in its flat coordinates. It equals Q's.
template <class M>
concept Differentiable = Model<M> && requires(const M& model, const typename M::Parameters& parameters,
                                              const typename M::Statistics& statistics) {
  { model.gradient(statistics, parameters) } -> std::same_as<Vector>;
};

/// A model may recognise a saddle, such as two components that coincide, and offer a way off it.
template <class M>
concept Escapable = Model<M> && requires(const M& model, const typename M::Parameters& parameters,
                                         const typename M::Statistics& statistics) {
  { model.escape(statistics, parameters) } -> std::same_as<std::optional<typename M::Parameters>>;
};

/// A model whose passes may work in 32 bits can mark parameters to be evaluated in 64.
template <class M>
concept Refinable = Model<M> && requires(typename M::Parameters& parameters) { M::refine(parameters); };

/// A model may bound the error that nearly singular or very remote parameters add to the objective.
template <class M>
concept IllConditioned = Model<M> && requires(const M& model, const typename M::Parameters& parameters,
                                              const typename M::Statistics& statistics) {
  { model.conditioningError(statistics, parameters) } -> std::same_as<double>;
};

/// How far rounding may have moved the objective. Statistics that are summed in 32 bits say so.
template <class Statistics>
double roundingOf(const Statistics& statistics) {
  if constexpr (requires { statistics.rounding; }) {
    return statistics.rounding;
  } else {
    return 0;
  }
}

/// That of a log-likelihood which is summed in 64 bits.
inline double roundingOfSum(double logLikelihood, double rows) {
  return 1e-13 * (std::abs(logLikelihood) + rows);
}

/// Parameters, with what a pass found there.
template <class M>
struct Point {
  typename M::Parameters parameters;
  typename M::Statistics statistics;
  double objective = 0;

  auto fields() { return std::tie(parameters, statistics, objective); }
};

/// A model's M-step may be bolder than EM's own, and so may overshoot.
template <class M>
concept Overshooting = Model<M> && requires(const M& model, const Point<M>& point) {
  /// After a step from `point` has lowered the objective: a shorter step, if there is one.
  { model.retreat(point) } -> std::same_as<std::optional<typename M::Parameters>>;
};

}  // namespace mixwell
