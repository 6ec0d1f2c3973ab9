#pragma once

#include "api/components/request.hpp"
#include "api/driver.hpp"
#include "api/saved.hpp"
#include "api/table.hpp"
#include "search/search.hpp"

namespace mixwell {

/// The driver of a model with components. It is also opened with the table's `columns` and `rows`, and is
/// then sent the rows. By itself it has one worker, and searches for one k and one form. A model's own
/// service derives from it, says how its parameters are written, and overrides the steps in which it does
/// more.
class ComponentFitting : public Driver<ComponentModel> {
 public:
  ComponentFitting(const Field& input, Channel& channel, ComponentRequest request);

  [[nodiscard]] Value opened() const override { return describeLayout(layout_); }

  /// Takes all the rows at once, on a worker that fits alone.
  Task<> hold(const Records& rows);
  /// Surveys the rows, and works out the plan and the settings.
  Task<> prepare() final;
  /// The best model that can be found.
  virtual Task<Outcome> solve();
  /// The saved form of the finished model, with a log-likelihood that can be relied on.
  virtual Task<Value> conclude(Outcome outcome);

  [[nodiscard]] const ComponentRequest& request() const { return request_; }
  /// What to add to a log-likelihood of the rows as they are held, to get that of the caller's.
  [[nodiscard]] double logJacobian() const { return logJacobian_; }
  /// A pass over all the rows in 64 bits. Scores need no `crossProducts`.
  Task<ComponentStatistics> exactPass(ComponentParameters parameters, bool crossProducts) const;

 protected:
  /// Reads a chunk of rows, and keeps them.
  virtual Records take(Value& chunk) const { return takeNumbers(chunk, settings().schema); }
  virtual void keep(Records&& rows, int shard) { workspace().shards.at(shard).append(rows); }
  /// Checks the rows, and changes them in any way that the fit needs. Returns their survey.
  virtual Task<Survey> readyRows();
  /// Leaves a sample of that `size` in the workspace.
  virtual Task<Profile> profileRows(Survey survey, int size);
  /// Where a single run begins: at `init` if there is one, and otherwise at another seeded start for each
  /// `attempt`.
  virtual Task<ComponentParameters> firstStart(Candidate candidate, int attempt);

  /// Adds the parameters to a snapshot.
  virtual void describe(const ComponentParameters& parameters, Value& record) const = 0;
  /// The saved form of an outcome whose scores and trace are those of the caller's rows.
  [[nodiscard]] virtual Value save(const Outcome& outcome) const = 0;

  Task<Value> obey(const std::string& command, Value& input) override;
  Task<ComponentParameters> startAt(const Field& parameters) final;

  /// For a service that has several workers. It must come before any rows.
  void useWorkspace(std::unique_ptr<Workspace> workspace) { workspace_ = std::move(workspace); }
  [[nodiscard]] Workspace& workspace() const { return *workspace_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Settings& settings() const { return *request_.settings; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] Plan& plan() { return plan_; }

  Task<Survey> surveyRows() const;
  /// Returns the sample, weighted as a data set of about that size.
  Task<Records> drawSample(const Survey& survey, int size, Shortlist::Unit unit = Shortlist::Unit::row) const;
  /// The caller's parameters, as a start for that candidate.
  Task<ComponentParameters> givenStart(const Field& parameters, Candidate candidate);
  /// The first starts of every candidate, for a fit that does not search.
  Task<std::vector<Entry>> firstStarts();
  /// Whether the components are the fit's own to order and to drop.
  [[nodiscard]] bool ownsComponents() const;
  /// It reports a stage's own progress as the way from `from` to `to`.
  [[nodiscard]] Observer observer(double from = 0, double to = 1) const;
  [[nodiscard]] History historyOf(const Entry& entry) const;

  /// The sum of the caller's weights, and how much of that a weight of 1 stands for in the rows as they are
  /// held.
  double rowCount_ = 0;
  double weightUnit_ = 1;
  double logJacobian_ = 0;

 private:
  Task<Value> fit() final;
  [[nodiscard]] std::unique_ptr<Run<ComponentModel>> makeRun() final;
  Task<Value> snapshot(const Run<ComponentModel>& run) final;
  Task<Value> result(const RunState<ComponentModel>& state) final;

  /// Replaces the scores with those of a plain pass in 64 bits.
  Task<> rescore(Entry& entry) const;
  /// Puts an outcome in terms of the caller's rows, and saves it.
  [[nodiscard]] Value restate(Outcome outcome) const;
  [[nodiscard]] Candidate soleCandidate() const {
    return {plan_.counts[0], plan_.forms[0], plan_.noise == NoiseUse::always};
  }

  ComponentRequest request_;
  double rows_;
  Layout layout_;
  std::unique_ptr<Workspace> workspace_;
  Plan plan_;
};

/// The list `candidates`.
Value describeTrials(const std::vector<Trial>& trials, const Factor& factor);
/// Adds `k`, `covariance` and the scores to a record.
void describeCandidate(const Candidate& candidate, const Scores& scores, const Factor& factor, Value& record);
/// Checks those members.
void checkCandidate(const Field& record);

}  // namespace mixwell
