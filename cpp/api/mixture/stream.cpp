#include "api/mixture/stream.hpp"

#include <algorithm>

#include "api/mixture/saved.hpp"

namespace mixwell {
namespace {

int sampleCapacity(int width) { return std::min(1 << 18, (1 << 22) / width); }

/// The scores of a whole stream of `rowCount` rows, from those of a fit to a sample of it.
Scores extrapolated(const Scores& sample, double rowCount) {
  const double growth = rowCount / sample.rowCount;
  // On rows that it has not seen, a fit does worse by about 1 for each parameter.
  return {growth * sample.logLikelihood - (growth - 1) * sample.parameterCount, growth * sample.ambiguity,
          sample.parameterCount, rowCount};
}

}  // namespace

Streaming::Streaming(const Field& input, Channel& channel)
    : channel_(channel),
      request_(MixtureRequest::read(input.root("options", "invalid-option"), readColumns(input["columns"]),
                                    false)),
      input_(input.value()),
      reservoir_(request_.width(), sampleCapacity(request_.width()), request_.run.seed) {}

Task<Value> Streaming::call(const std::string& command, Value& input) {
  if (command == "finish") co_return co_await finish();
  co_await learn(input);
  if (online_ && input_.find("observed")->number() != 0 && channel_.progressIsDue()) {
    channel_.report(0, save({{online_->parameters, transforms_}, request_.columns},
                            {.structure = online_->candidate.structure,
                             .scores = onlineScores(),
                             .options = *input_.find("options")}));
  }
  co_return Value();
}

void Streaming::widen(const Field& columns) {
  input_.set("columns", columns.value());
  MixtureRequest wider =
      MixtureRequest::read({*input_.find("options"), "invalid-option"}, readColumns(columns), false);
  std::vector<int> places;
  for (const std::string& name : request_.columns)
    places.push_back(static_cast<int>(std::ranges::find(wider.columns, name) - wider.columns.begin()));
  request_ = std::move(wider);
  reservoir_.widen(request_.width(), sampleCapacity(request_.width()), places);
  online_.reset();
}

Task<> Streaming::learn(Value& chunk) {
  if (const Field columns = Field(chunk, "invalid-data")["columns"]; columns.size() > request_.width())
    widen(columns);
  Records batch = takeRecords(chunk, request_.columns);
  // A cell that a transform cannot take is refused at once, and whether or not it is sampled.
  std::ignore = rescaled(batch, chunk, request_.columns, request_.transforms);
  if (!begun_ && 4 * reservoir_.kept().size() >= sampleCapacity(batch.width)) co_await beginOnline();
  reservoir_.add(batch);
  if (online_) co_await learnOnline(std::move(batch), chunk);
}

Task<> Streaming::beginOnline() {
  begun_ = true;
  try {
    const std::unique_ptr<Fitting> fitting = co_await fittingOf(reservoir_.kept());
    const Entry first = (co_await fitting->solve()).winner;
    online_ = {fitting->settings(), first.candidate, first.parameters(), first.scores};
    transforms_ = fitting->prepared().transforms;
    logJacobian_ = fitting->prepared().logJacobian;
  } catch (const Error&) {
    // The first rows may lack what later ones have. A fault of the whole stream shows in the sample.
    online_.reset();
  }
}

Task<> Streaming::learnOnline(Records batch, const Value& chunk) {
  try {
    batch = rescaled(std::move(batch), chunk, request_.columns, transforms_);
    for (int c = 0; c < batch.width; ++c) {
      for (int i = 0; transforms_[c] != Transform::none && i < batch.size(); ++i)
        logJacobian_ += batch.weight(i) * logJacobian(transforms_[c], batch.row(i)[c]);
    }
    const Rows rows(batch);
    co_await online_.value().learn(rows);
  } catch (const Error&) {
    // What suited the first rows does not suit these.
    online_.reset();
  }
}

Task<Value> Streaming::finish() {
  if (reservoir_.rowCount() == 0) fail("invalid-option", {"Every one of `rowWeights` is 0."});
  const std::unique_ptr<Fitting> fitting = co_await fittingOf(reservoir_.release());
  Outcome outcome = co_await fitting->solve();
  if (reservoir_.isWhole()) co_return co_await fitting->conclude(std::move(outcome));

  Scores scores = outcome.winner.scores;
  scores.logLikelihood += fitting->prepared().logJacobian;
  scores = co_await adoptOnline(*fitting, outcome.winner) ? onlineScores()
                                                          : extrapolated(scores, reservoir_.rowCount());
  scores.rowCount = reservoir_.rowCount();
  Value saved = co_await fitting->conclude(std::move(outcome));
  rescore(saved, scores);
  co_return saved;
}

Task<bool> Streaming::adoptOnline(const Fitting& fitting, Entry& fit) {
  if (!online_ || online_->candidate != fit.candidate || transforms_ != fitting.prepared().transforms)
    co_return false;
  MixtureParameters parameters = online_->parameters;
  parameters.box = fit.parameters().box;
  const Pass<MixtureModel> pass = fitting.exactPass(fit.candidate.structure);
  MixtureStatistics statistics = co_await pass(parameters);
  const Scores scores{statistics.logLikelihood, statistics.ambiguity, fit.scores.parameterCount,
                      statistics.rowCount()};
  if (!online_->isBorneOut(fit.scores, scores)) co_return false;
  fit.state.point = {std::move(parameters), std::move(statistics), scores.logLikelihood};
  fit.scores = scores;
  co_return true;
}

Task<std::unique_ptr<Fitting>> Streaming::fittingOf(const Records& rows) const {
  Value input = input_;
  input.setNumber("rows", rows.size());
  input.setNumber("workers", 1);
  for (const char* name : {"stepped", "observed", "workersGiven"}) input.set(name, false);
  auto fitting = std::make_unique<Fitting>(Field(input, "invalid-option"), channel_);
  co_await fitting->hold(rows);
  co_return fitting;
}

Scores Streaming::onlineScores() const {
  Scores scores = online_.value().scores;
  scores.logLikelihood += logJacobian_;
  return scores;
}

}  // namespace mixwell
