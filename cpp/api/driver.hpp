#pragma once

#include <memory>

#include "api/runs.hpp"
#include "api/service.hpp"

namespace mixwell {

/// The service that fits any model, to its end or step by step. It is opened with `{ options, stepped,
/// observed }` and whatever describes the model's input, which need not be a table.
template <Model M>
class Driver : public Service {
 public:
  Driver(const Field& input, Channel& channel)
      : channel_(channel),
        options_(input["options"].value()),
        stepped_(input["stepped"].flag()),
        observed_(input["observed"].flag()),
        timeLimit_(readTimeLimit(input)) {}

  Task<Value> call(const std::string& command, Value& input) final {
    if (!isListed(command, "fit start moveTo expect step finish current"))
      co_return co_await obey(command, input);
    if (command == "fit" || command == "start") co_await prepare();
    if (command == "fit") co_return co_await fit();

    if (command == "start") run_ = makeRun();
    Run<M>& run = this->run();
    if (command == "start" || command == "moveTo")
      co_await run.begin(co_await startAt({input, "invalid-option"}));
    if (command == "expect") run.expect();
    if (command == "step") co_await run.step();
    // Each `finish` has the whole time limit, and leaves a run that can go on.
    const Deadline deadline = Deadline::after(timeLimit_);
    while (command == "finish" && !run.finished() && !deadline.hasPassed()) co_await run.step();

    Value answer = Value::record();
    answer.set("snapshot", co_await snapshot(run));
    answer.set("finished", run.finished());
    if (keepsDeadlines && command == "finish" && !run.finished()) {
      RunState<M> state = run.state();
      state.stopReason = StopReason::timeLimit;
      answer.set("model", co_await result(state));
    } else if (command == "finish" || command == "current") {
      answer.set("model", co_await result(run.state()));
    }
    co_return answer;
  }

 protected:
  /// Any command of the model's own, such as one that brings more of the input.
  virtual Task<Value> obey(const std::string& command, Value& input) = 0;
  /// Called once, when all the input is in.
  virtual Task<> prepare() = 0;
  /// The saved form of the best maximum that can be found.
  virtual Task<Value> fit() = 0;

  /// The one run that the caller steps through.
  [[nodiscard]] virtual std::unique_ptr<Run<M>> makeRun() = 0;
  /// Its first start, or if the field is not null, the parameters that the caller moves it to.
  virtual Task<typename M::Parameters> startAt(const Field& parameters) = 0;
  virtual Task<Value> snapshot(const Run<M>& run) = 0;
  /// The saved form of a run that has come so far.
  virtual Task<Value> result(const RunState<M>& state) = 0;

  [[nodiscard]] Field options() const { return {options_, "invalid-option"}; }
  [[nodiscard]] bool stepped() const { return stepped_; }
  [[nodiscard]] Channel& channel() const { return channel_; }
  /// Whether the caller listens for progress.
  [[nodiscard]] bool observed() const { return observed_; }
  [[nodiscard]] Run<M>& run() const {
    if (!run_) fail("disposed", {"The run has not been started."});
    return *run_;
  }

 private:
  Channel& channel_;
  Value options_;
  bool stepped_;
  bool observed_;
  double timeLimit_;
  std::unique_ptr<Run<M>> run_;
};

}  // namespace mixwell
