// The loop, on a model that is no mixture: the genetic linkage of Dempster, Laird and Rubin (1977).
// Counts (125, 18, 20, 34) have probabilities (½ + θ/4, (1 − θ)/4, (1 − θ)/4, θ/4), and the first is a hidden
// sum.

#include <gtest/gtest.h>

#include "api/driver.hpp"
#include "support.hpp"

namespace mixwell {
namespace {

struct Linkage {
  using Parameters = double;
  /// The expected count of the first cell's θ/4 part.
  using Statistics = double;

  static Task<double> expect(double theta) { co_return 125 * theta / (2 + theta); }
  static Task<double> maximize(double hidden, double /*theta*/, const Pass<Linkage>& /*pass*/) {
    co_return (hidden + 34) / (hidden + 72);
  }
  static double objective(double /*hidden*/, double theta) {
    return 125 * std::log(2 + theta) + 38 * std::log(1 - theta) + 34 * std::log(theta);
  }
  static double expectedObjective(double hidden, double theta) {
    return (hidden + 34) * std::log(theta) + 38 * std::log(1 - theta);
  }
  static Vector flatten(double theta) { return Vector::Constant(1, theta); }
  static std::optional<double> restore(const Vector& flat, double /*nearby*/) {
    return flat[0] > 0 && flat[0] < 1 ? std::optional(flat[0]) : std::nullopt;
  }
};

/// The same model with a fault in its M-step.
struct Broken : Linkage {
  double (*step)(double hidden, double theta);

  [[nodiscard]] Task<double> maximize(double hidden, double theta, const Pass<Broken>& /*pass*/) const {
    co_return step(hidden, theta);
  }
};

/// All that a model needs in order to be stepped and fitted by a caller. Its input is no table.
class LinkageFitting final : public Driver<Linkage> {
 public:
  LinkageFitting(const Field& input, Channel& channel)
      : Driver(input, channel), start_(input["start"].number()) {}

 private:
  Task<Value> obey(const std::string& /*command*/, Value& /*input*/) override { co_return Value(); }
  Task<> prepare() override { co_return; }
  Task<Value> fit() override {
    const auto run = makeRun();
    co_await run->begin(start_);
    co_await run->advance();
    co_return co_await result(run->state());
  }
  [[nodiscard]] std::unique_ptr<mixwell::Run<Linkage>> makeRun() override {
    return std::make_unique<mixwell::Run<Linkage>>(Linkage{}, Linkage::expect,
                                                   RunRequest::read(options(), stepped()).options(1));
  }
  Task<double> startAt(const Field& /*parameters*/) override { co_return start_; }
  Task<Value> snapshot(const mixwell::Run<Linkage>& run) override { return result(run.state()); }
  Task<Value> result(const RunState<Linkage>& state) override { co_return state.point.parameters; }

  double start_;
};

}  // namespace

TEST(Loop, IsDrivenOnAnInputThatIsNoTable) {
  const Value input = recordOf({{"start", 0.5},
                                {"options", recordOf({{"tolerance", 1e-10}})},
                                {"stepped", true},
                                {"observed", false}});
  Channel channel;
  LinkageFitting fitting({input, "invalid-data"}, channel);
  ask(fitting, "start");
  EXPECT_NEAR(ask(fitting, "step").find("snapshot")->number(), 0.608247423, 2e-9);
  EXPECT_NEAR(ask(fitting, "fit").number(), (15 + std::sqrt(53809.0)) / 394, 1e-6);
}

TEST(Loop, TakesThePublishedStepsBetweenTheirBounds) {
  mixwell::Run<Linkage> run({}, Linkage::expect, {.tolerance = 0, .acceleration = Acceleration::none});
  complete(run.begin(0.5));
  for (const double published : {0.608247423, 0.624321051, 0.626488879, 0.626777323}) {
    const double before = run.state().point.objective;
    complete(run.step());
    EXPECT_NEAR(run.state().point.parameters, published, 2e-9);
    EXPECT_GT(run.lowerBound(), before);
    EXPECT_LT(run.lowerBound(), run.state().point.objective);
  }
}

TEST(Loop, StopsWithinItsToleranceOfTheMaximum) {
  const double best = Linkage::objective(0, (15 + std::sqrt(53809.0)) / 394);
  for (const Acceleration acceleration : {Acceleration::none, Acceleration::squarem}) {
    mixwell::Run<Linkage> run({}, Linkage::expect, {.tolerance = 1e-6, .acceleration = acceleration});
    complete(run.begin(0.01));
    complete(run.advance());
    EXPECT_TRUE(run.state().converged());
    EXPECT_NEAR(run.state().point.objective, best, 1e-6);
    EXPECT_TRUE(std::ranges::is_sorted(run.state().trace));
  }
}

TEST(Loop, StallsAtTheLastGoodPointWhenAStepFallsOrGivesNaN) {
  const auto backwards = [](double hidden, double theta) {
    return 2 * theta - (hidden + 34) / (hidden + 72);
  };
  const auto undefined = [](double /*hidden*/, double /*theta*/) { return missingCell; };
  for (const Broken model : {Broken{{}, backwards}, Broken{{}, undefined}}) {
    for (const Acceleration acceleration : {Acceleration::none, Acceleration::squarem, Acceleration::alpha}) {
      mixwell::Run<Broken> run(model, Linkage::expect, {.acceleration = acceleration, .alpha = 0.8});
      complete(run.begin(0.5));
      complete(run.advance());
      EXPECT_EQ(run.state().stopReason, StopReason::stalled);
      EXPECT_EQ(run.state().point.parameters, 0.5);
      EXPECT_EQ(run.state().trace, std::vector{Linkage::objective(0, 0.5)});
    }
  }
}

TEST(Loop, IsUnfinishedWhenItsPassesRunOut) {
  mixwell::Run<Linkage> run({}, Linkage::expect, {.maxIterations = 200, .tolerance = 0});
  complete(run.begin(0.5));
  complete(run.advance());
  EXPECT_EQ(run.state().stopReason, StopReason::unfinished);
  EXPECT_EQ(run.state().iterations, 200);
}

}  // namespace mixwell
