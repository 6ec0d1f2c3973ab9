#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <functional>
#include <memory>
#include <vector>

#include "em/race.hpp"
#include "em/run.hpp"
#include "numeric/error.hpp"

namespace mixwell {

/// A model whose objective is unbounded may count a fit's flaws. Fewer flaws beat any objective.
template <class M>
concept Fallible = Model<M> && requires(const M& model, const Point<M>& point) {
  { model.flaws(point.statistics, point.parameters) } -> std::same_as<int>;
};

inline void requireFinite(double objective) {
  if (std::isfinite(objective)) return;
  fail("collapsed", {"The arithmetic overflows at these parameters. Start nearer to the data."});
}

/// Races runs from several starts on one thread.
template <Model M>
class Restarts {
 public:
  using Starter = std::function<Task<typename M::Parameters>(int index)>;
  /// Hears of the leading run after every step of any.
  using Observer = std::function<void(const RunState<M>& leader)>;

  struct Result {
    RunState<M> state;
    Standing standing;
  };

  Restarts(M model, Pass<M> pass, const RunOptions& options, Starter starter, Observer observer = {})
      : model_(std::move(model)),
        pass_(std::move(pass)),
        options_(options),
        starter_(std::move(starter)),
        observer_(std::move(observer)) {}

  /// Races `count` runs, and gives them best first. The best is at its end, unless the rules' incumbent beats
  /// it. A run that fails drops out, and it throws only if all do and there is no incumbent.
  Task<std::vector<Result>> ranked(int count, RaceRules rules = {}) {
    runs_.resize(count);
    standings_.resize(count);
    co_await race(count, rules,
                  [this](const std::vector<int>& runs, int passes) { return round(runs, passes); });
    std::vector<Result> results;
    for (int index = 0; index < count; ++index) {
      if (runs_[index]) results.push_back({runs_[index]->release(), standings_[index]});
    }
    if (results.empty() && std::isinf(rules.incumbent.score)) std::rethrow_exception(failure_);
    rank(results);
    co_return results;
  }

  static void rank(std::vector<Result>& results) {
    std::ranges::stable_sort(results,
                             [](const Result& a, const Result& b) { return a.standing.beats(b.standing); });
  }

 private:
  Task<std::vector<Standing>> round(const std::vector<int>& runs, int passes) {
    std::vector<Standing> latest;
    for (const int index : runs) {
      try {
        co_await advance(index, passes);
      } catch (const Error&) {
        failure_ = std::current_exception();
        runs_[index].reset();
        standings_[index] = {.finished = true};
      }
      latest.push_back(standings_[index]);
    }
    co_return latest;
  }

  Task<> advance(int index, int passes) {
    std::unique_ptr<Run<M>>& run = runs_[index];
    if (!run) {
      run = std::make_unique<Run<M>>(model_, pass_, options_);
      co_await run->begin(co_await starter_(index));
      requireFinite(run->state().point.objective);
    }
    const int last = run->state().iterations + passes;
    do {
      co_await run->advance(1);
      standings_[index] = standingOf(*run);
      if (observer_) observer_(runs_[leaderOf(standings_)]->state());
    } while (!run->finished() && run->state().iterations < last);
  }

  [[nodiscard]] Standing standingOf(const Run<M>& run) const {
    const Point<M>& point = run.state().point;
    requireFinite(point.objective);
    Standing standing{0, -2 * point.objective, paceOf(run.state().trace), run.finished()};
    if constexpr (Fallible<M>) standing.flaws = model_.flaws(point.statistics, point.parameters);
    return standing;
  }

  M model_;
  Pass<M> pass_;
  RunOptions options_;
  Starter starter_;
  Observer observer_;
  std::vector<std::unique_ptr<Run<M>>> runs_;
  std::vector<Standing> standings_;
  std::exception_ptr failure_;
};

}  // namespace mixwell
