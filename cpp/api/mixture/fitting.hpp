#pragma once

#include <optional>

#include "api/mixture/prepare.hpp"
#include "api/service.hpp"
#include "models/mixture/search/search.hpp"

namespace mixwell {

/// Fits a mixture to rows that it is sent. Each worker that takes part opens one, with the same input:
/// `{ columns, rows, options, stepped, workers, workersGiven, observed }`. The first leads, and the rest do
/// `jobs`.
class Fitting final : public Service {
 public:
  Fitting(const Field& input, Channel& channel);

  /// How to send the rows: `{ chunkRows, shards, holders, workers }`.
  [[nodiscard]] Value opened() const override;
  Task<Value> call(const std::string& command, Value& input) override;

  /// Takes all the rows at once, on a worker that fits alone.
  Task<> hold(const Records& rows);
  Task<Outcome> solve();
  /// The finished model, with a log-likelihood that can be relied on.
  Task<Value> conclude(Outcome outcome);

  [[nodiscard]] const Settings& settings() const { return store_.settings; }
  [[nodiscard]] const Prepared& prepared() const { return prepared_; }
  [[nodiscard]] Pass<MixtureModel> exactPass(const Structure& structure) const;

 private:
  Task<Value> doJobs(Value& packets);
  Task<Value> resample(const Field& options);
  /// The commands of a run that the caller drives.
  Task<Value> drive(const std::string& command, const Field& input);
  Task<Value> evaluate(const Field& input);

  Task<std::vector<Entry>> firstStarts();
  Task<MixtureParameters> givenStart(const Field& parameters);
  /// Replaces the scores with those of a plain pass in 64 bits.
  Task<> rescore(Entry& entry) const;
  /// Whether the components are the fit's own to order and to drop.
  [[nodiscard]] bool ownsComponents() const;
  [[nodiscard]] Value describe(Outcome outcome) const;
  /// It reports a stage's own progress as the way from `from` to `to`.
  [[nodiscard]] Observer observer(double from = 0, double to = 1);
  [[nodiscard]] Candidate onlyCandidate() const;

  Channel& channel_;
  MixtureRequest request_;
  Value options_;
  bool observed_;
  double rows_;
  Layout layout_;
  Staffing staffing_;
  Store store_;
  Crew crew_;
  Prepared prepared_;
  std::optional<Run<MixtureModel>> run_;
};

}  // namespace mixwell
