#pragma once

#include <optional>

#include "api/models/intake.hpp"
#include "api/models/saved.hpp"
#include "api/runs.hpp"
#include "em/restarts.hpp"

namespace mixwell {

/// Fits any model whose rows one worker holds: restarts, progress, stepping and the saved form. A model's own
/// service derives from it, reads its options, and says how to start and what to report.
template <Model M>
class Solver : public Intake {
 public:
  using Parameters = typename M::Parameters;

  /// `optionNames` are the model's own, parted by spaces.
  Solver(const Field& input, Channel& channel, std::string_view kind, std::string_view optionNames)
      : Intake(input),
        channel_(channel),
        kind_(kind),
        options_(input["options"].value()),
        stepped_(input["stepped"].flag()),
        observed_(input["observed"].flag()),
        survey_(Survey::of({}, width())) {
    options().allow(sentence({optionNames, " columns precision"}), runOptionNames);
    if (const Field precision = options()["precision"]; precision.exists())
      std::ignore = precision.choice(std::array<std::string_view, 2>{"auto", "float64"});
    request_ = RunRequest::read(options(), stepped_);
    checkSize(rowCount(), width());
    if (stepped_ && request_.restarts > 1)
      fail("incompatible-options", {"A run that is stepped through cannot make `restarts`."});
  }

 protected:
  using Observer = typename Restarts<M>::Observer;

  struct Problem {
    M model;
    Pass<M> pass;
    /// How many starts to race, unless the caller says.
    int starts = 1;
    /// The default tolerance, as a share of a mixture's. Estimates that are read as numbers need more digits.
    double toleranceShare = 1;
    bool accelerates = true;
  };

  /// Keeps a chunk of rows.
  virtual void keep(const Records& records, Value& chunk) = 0;
  /// Called once all the rows are in.
  virtual Task<Problem> pose() = 0;
  /// Start 0 is the most promising.
  virtual Task<Parameters> start(int index, Seed seed) = 0;
  /// The best maximum that can be found.
  virtual Task<RunState<M>> search(const RunOptions& limits, Observer observer) {
    Restarts<M> restarts(
        model(), problem_->pass, limits, [this](int index) { return seededStart(index); }, observer);
    co_return (co_await restarts.ranked(starts()))[0].state;
  }
  [[nodiscard]] virtual int parameterCount(const Parameters& parameters) const = 0;
  virtual void describe(const Parameters& parameters, Value& record) const = 0;
  /// Adds what only a final result has, which may take a further pass.
  virtual Task<> conclude(const Point<M>& point, Value& saved, Value& warnings) = 0;

  [[nodiscard]] Field options() const { return {options_, "invalid-option"}; }
  [[nodiscard]] const RunRequest& request() const { return request_; }
  [[nodiscard]] bool stepped() const { return stepped_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] const M& model() const { return problem_->model; }
  [[nodiscard]] const Pass<M>& pass() const { return problem_->pass; }
  /// For a search that changes which rows are fitted.
  void replaceProblem(Problem problem) { problem_.emplace(std::move(problem)); }

 private:
  void append(const Records& records, Value& chunk) final {
    survey_ += Survey::of(Rows(records, Rows::Order::asGiven), width());
    keep(records, chunk);
  }

  Task<Value> obey(const std::string& command, const Field& /*input*/) final {
    if (!problem_) co_await prepare();
    co_return co_await (stepped_ ? drive(command) : fit());
  }

  Task<> prepare() {
    checkHaveValues(survey_, columns());
    checkSpreads(survey_, columns());
    problem_.emplace(co_await pose());
    limits_ = request_.options(rowCount());
    if (!request_.tolerance) limits_.tolerance *= problem_->toleranceShare;
    if (!problem_->accelerates) limits_.acceleration = Acceleration::none;
  }

  Task<Parameters> seededStart(int index) { return start(index, deriveSeed(request_.seed, index)); }

  [[nodiscard]] int starts() const { return request_.restarts > 0 ? request_.restarts : problem_->starts; }

  Task<Value> fit() {
    double steps = 0;
    const auto report = [&](const RunState<M>& leader) {
      // How many steps are left is unknown. Half the bar stands for a usual fit.
      ++steps;
      if (observed_ && channel_.progressIsDue())
        channel_.report(steps / (steps + 10.0 * starts()), save(leader));
    };
    co_return co_await result(co_await search(limits_, report));
  }

  Task<Value> drive(const std::string& command) {
    if (command == "start")
      co_await run_.emplace(model(), problem_->pass, limits_).begin(co_await seededStart(0));
    Run<M>& run = run_.value();
    requireFinite(run.state().point.objective);
    if (command == "expect") run.expect();
    if (command == "step") co_await run.step();
    if (command == "finish") co_await run.advance();

    Value snapshot = describeStep(run, "logLikelihood", run.state().point.objective);
    describe(run.state().point.parameters, snapshot);
    Value answer = stepAnswer(std::move(snapshot), run.finished());
    if (command == "finish" || command == "current") answer.set("model", co_await result(run.state()));
    co_return answer;
  }

  [[nodiscard]] Value save(const RunState<M>& state) const {
    const Scores scores{state.point.objective, 0, parameterCount(state.point.parameters),
                        static_cast<double>(rowCount())};
    Value saved =
        saveSummary({kind_, columns(), options_, scores, state.trace, state.iterations, state.stopReason});
    describe(state.point.parameters, saved);
    return saved;
  }

  Task<Value> result(const RunState<M>& state) {
    Value saved = save(state);
    Value warnings = Value::list();
    co_await conclude(state.point, saved, warnings);
    warnOfStop(warnings, state.stopReason, state.iterations, limits_);
    saved.set("warnings", std::move(warnings));
    co_return saved;
  }

  Channel& channel_;
  std::string_view kind_;
  Value options_;
  bool stepped_;
  bool observed_;
  RunRequest request_;
  Survey survey_;
  std::optional<Problem> problem_;
  RunOptions limits_;
  std::optional<Run<M>> run_;
};

}  // namespace mixwell
