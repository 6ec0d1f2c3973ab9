#include "api/mixture/fitting.hpp"

#include <cmath>

#include "api/mixture/bootstrap.hpp"
#include "api/mixture/first_start.hpp"
#include "api/mixture/saved.hpp"
#include "models/mixture/search/labelling.hpp"
#include "models/mixture/search/piled.hpp"

namespace mixwell {
namespace {

Layout layoutFor(double rows, int width) {
  checkSize(rows, width);
  return Layout::of(rows, width);
}

Staffing staffingFor(const Field& input, const MixtureRequest& request, const Layout& layout) {
  const int k = request.counts.empty() ? 4 : request.counts.back();
  const auto candidates = static_cast<int>(request.structures.size() *
                                           (request.counts.empty() ? usualMostCount : request.counts.size()));
  return Staffing::of(input["workers"].integer(1), input["workersGiven"].flag(),
                      {input["rows"].number(), request.width(), k, std::max(12, candidates),
                       request.structures.back().diagonal()},
                      layout.shards);
}

/// Lets k go twice as far if the winner needs all, or all but one, of the components that were on offer.
bool doubleCounts(Plan& plan, const Entry& winner, const Settings& settings) {
  const int most = plan.counts.back();
  const auto used = std::ranges::count_if(winner.statistics().moments.counts,
                                          [&](double rows) { return !isEmpty(rows, settings); });
  if (most >= plan.mostCount || used < most - 1) return false;
  for (int k = most + 1; k <= std::min(2 * most, plan.mostCount); ++k) plan.counts.push_back(k);
  // Variational Bayes needs only an upper bound.
  if (settings.variant.is(Algorithm::variational)) plan.counts = {plan.counts.back()};
  return true;
}

}  // namespace

Fitting::Fitting(const Field& input, Channel& channel)
    : channel_(channel),
      request_(MixtureRequest::read(input.root("options", "invalid-option"), readColumns(input["columns"]),
                                    input["stepped"].flag())),
      options_(input["options"].value()),
      observed_(input["observed"].flag()),
      rows_(input["rows"].number()),
      layout_(layoutFor(rows_, request_.width())),
      staffing_(staffingFor(input, request_, layout_)),
      crew_(store_, channel.dispatch, staffing_) {
  store_.width = request_.width();
  store_.shards.resize(layout_.shards);
}

Value Fitting::opened() const {
  Value answer = Value::record();
  answer.setNumber("chunkRows", layout_.chunkRows);
  answer.setNumber("shards", layout_.shards);
  answer.setNumber("holders", staffing_.holders);
  answer.setNumber("workers", staffing_.workers);
  return answer;
}

Task<Value> Fitting::call(const std::string& command, Value& input) {
  const Field field(input, "invalid-option");
  if (command == "append") {
    store_.shards.at(field["shard"].integer(0)).append(takeRecords(input, request_.columns));
    co_return Value();
  }
  if (command == "fit") co_return co_await conclude(co_await solve());
  if constexpr (wholeLibrary) {
    if (command == "jobs") co_return co_await doJobs(input);
    if (command == "bootstrap") co_return co_await resample(field);
  }
  if (command == "evaluate") co_return co_await evaluate(field);
  co_return co_await drive(command, field);
}

Task<Value> Fitting::doJobs(Value& packets) {
  Value answers = Value::list();
  for (const Value& packet : packets.items())
    answers.add({co_await perform(store_, packet.numbers()), Value::Kind::bulk});
  co_return answers;
}

Task<> Fitting::hold(const Records& rows) {
  for (int first = 0, size = rows.size(); first < size; first += layout_.chunkRows) {
    Records chunk;
    for (int i = first; i < std::min(size, first + layout_.chunkRows); ++i) chunk.add(rows, i);
    store_.shards[first / layout_.chunkRows % layout_.shards].append(chunk);
    co_await Checkpoint(20.0 * layout_.chunkRows * rows.width);
  }
}

Task<Outcome> Fitting::solve() {
  prepared_ = co_await prepare(request_, crew_, rows_);
  const Plan& plan = prepared_.plan;
  Outcome outcome;
  if (request_.hasStart() || request_.variant.runsAlone()) {
    double done = 0;
    do {
      // While k may yet be doubled, each round stands for half of what is left.
      const double from = std::exchange(done, plan.mostCount > plan.counts.back() ? (1 + done) / 2 : 1);
      outcome = co_await finishFrom(co_await firstStarts(), crew_, plan, observer(from, done));
    } while (wholeLibrary && doubleCounts(prepared_.plan, outcome.winner, store_.settings));
  } else {
    const bool piled = wholeLibrary && !request_.regularization && !store_.settings.profile.piles.empty();
    outcome = co_await (piled ? searchPastPiles(crew_, plan, observer()) : search(crew_, plan, observer()));
    if constexpr (wholeLibrary) outcome = co_await obeyLabels(std::move(outcome), crew_, plan);
  }
  co_return outcome;
}

Task<std::vector<Entry>> Fitting::firstStarts() {
  const Plan& plan = prepared_.plan;
  std::vector<Entry> starts;
  for (const int k : plan.counts) {
    for (const Structure& structure : plan.structures) {
      for (const bool noise : {false, true}) {
        if (plan.noise == (noise ? NoiseUse::never : NoiseUse::always)) continue;
        const Candidate candidate{k, structure, noise};
        for (int attempt = 0; attempt < std::max(1, plan.restarts); ++attempt)
          starts.push_back(Entry::from(candidate, co_await firstStart(request_, candidate, crew_, attempt)));
      }
    }
  }
  co_return starts;
}

Task<Value> Fitting::resample(const Field& options) {
  BootstrapRequest request = BootstrapRequest::read(options);
  request.relativeWeights = request_.relativeWeights;
  prepared_ = co_await prepare(request_, crew_, rows_);
  const std::vector<Entry> starts = co_await firstStarts();
  co_return co_await bootstrap(request, starts[0], prepared_.plan.run, crew_, channel_);
}

Candidate Fitting::onlyCandidate() const {
  const Plan& plan = prepared_.plan;
  return {plan.counts[0], plan.structures[0], plan.noise == NoiseUse::always};
}

Pass<MixtureModel> Fitting::exactPass(const Structure& structure) const {
  PassRules rules = store_.settings.passRules(structure);
  rules.precision = Precision::float64;
  return [this, rules](const MixtureParameters& parameters) { return crew_.pass(parameters, rules); };
}

Task<MixtureParameters> Fitting::givenStart(const Field& parameters) {
  const Candidate candidate = onlyCandidate();
  return completeStart(GivenStart::read(parameters, request_.width(), candidate.k), candidate, store_);
}

Task<Value> Fitting::drive(const std::string& command, const Field& input) {
  const Settings& settings = store_.settings;
  if (command == "start") {
    prepared_ = co_await prepare(request_, crew_, rows_);
    const Candidate candidate = onlyCandidate();
    run_.emplace(MixtureModel(settings, candidate), crew_.passes(candidate.structure), prepared_.plan.run);
  }
  Run<MixtureModel>& run = run_.value();
  if (command == "start") co_await run.begin(co_await firstStart(request_, onlyCandidate(), crew_));
  if (command == "moveTo") co_await run.begin(co_await givenStart(input));
  if (command == "expect") run.expect();
  if (command == "step") co_await run.step();
  if (command == "finish") co_await run.advance();

  Entry entry{
      .candidate = onlyCandidate(), .stage = Entry::Stage::running, .state = {.point = run.state().point}};
  judge(entry, settings, {});
  const Stage& stage = entry.parameters().stage;
  const double estimate = entry.scores.logLikelihood;
  if (!stage.isPlain()) co_await rescore(entry);
  // A mini-batch's own log-likelihood says more about its rows than about the parameters.
  const double luck = stage.batches > 1 ? estimate - entry.scores.logLikelihood : 0;
  Value snapshot = describeStep(run, run.model().objectiveName(entry.parameters()),
                                entry.scores.logLikelihood + luck, prepared_.logJacobian - luck);
  snapshot.setNumber("passes", run.model().passesMade(entry.parameters(), run.state().iterations));
  if (settings.variant.is(Algorithm::annealed)) snapshot.setNumber("temperature", stage.temperature);
  describeParameters(entry.parameters(), snapshot);
  Value answer = stepAnswer(std::move(snapshot), run.finished());
  if (command == "finish") {
    entry.state = run.state();
    answer.set("model", co_await conclude({std::move(entry)}));
  }
  co_return answer;
}

Task<Value> Fitting::evaluate(const Field& input) {
  const MixtureModel& model = run_.value().model();
  const Pass<MixtureModel> pass = exactPass(onlyCandidate().structure);
  const MixtureParameters at = model.complete(co_await givenStart(input["at"]));
  const MixtureStatistics statistics = co_await pass(at);
  const double entropy = model.objective(statistics, at) - model.expectedObjective(statistics, at);
  std::vector<double> likelihoods;
  std::vector<double> objectives;
  std::vector<double> bounds;
  for (int i = 0; i < input["others"].size(); ++i) {
    MixtureParameters other = model.complete(co_await givenStart(input["others"][i]));
    MixtureStatistics found = co_await pass(other);
    objectives.push_back(model.objective(found, other) + prepared_.logJacobian);
    bounds.push_back(model.expectedObjective(statistics, other) + entropy + prepared_.logJacobian);
    if (!std::exchange(other.stage, {}).isPlain()) found = co_await pass(other);
    likelihoods.push_back(found.logLikelihood + prepared_.logJacobian);
  }
  Value answer = Value::record();
  answer.set("logLikelihood", std::move(likelihoods));
  answer.set("objectiveValue", std::move(objectives));
  answer.set("lowerBound", std::move(bounds));
  co_return answer;
}

Observer Fitting::observer(double from, double to) {
  if (!wholeLibrary || !observed_) return {};
  return [this, from, to](double fraction, const Entry& best) {
    if (channel_.progressIsDue()) channel_.report(std::lerp(from, to, fraction), describe({best}));
  };
}

}  // namespace mixwell
