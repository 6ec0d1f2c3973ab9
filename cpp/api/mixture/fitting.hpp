#pragma once

#include <optional>

#include "api/mixture/prepare.hpp"
#include "api/mixture/stream.hpp"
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

 private:
  Task<Value> doJobs(Value& packets);
  /// With `streamed`, the rows are the first of many, which `learn` will be sent.
  Task<Value> fit(bool streamed);
  Task<Value> learn(Value& chunk);
  Task<Value> resample(const Field& options);
  /// The commands of a run that the caller drives.
  Task<Value> drive(const std::string& command, const Field& input);
  Task<Value> evaluate(const Field& input);

  Task<std::vector<Entry>> firstStarts();
  Task<MixtureParameters> givenStart(const Field& parameters);
  /// The finished model, with a log-likelihood that can be relied on.
  Task<Value> conclude(Outcome outcome);
  /// Replaces the scores with those of a plain pass in 64 bits.
  Task<> rescore(Entry& entry) const;
  /// Whether the components are the fit's own to order and to drop.
  [[nodiscard]] bool ownsComponents() const;
  [[nodiscard]] Value describe(Outcome outcome) const;
  [[nodiscard]] Observer observer();
  [[nodiscard]] Candidate onlyCandidate() const;
  [[nodiscard]] Pass<MixtureModel> exactPass(const Structure& structure) const;

  Channel& channel_;
  MixtureRequest request_;
  Value options_;
  bool observed_;
  Layout layout_;
  Staffing staffing_;
  Store store_;
  Crew crew_;
  Prepared prepared_;
  std::optional<Run<MixtureModel>> run_;
  std::optional<Stream> stream_;
};

}  // namespace mixwell
