#include "api/components/fitting.hpp"

#include <cmath>

#include "families/family.hpp"

namespace mixwell {
namespace {

Layout layoutFor(double rows, const Settings& settings) {
  checkSize(rows, settings.schema.width());
  return Layout::of(rows, settings.schema.width(), settings.membership->isSequential());
}

/// Near a maximum the errors of 32 bits cancel. Far from one, or on data that does not suit them, they add
/// up.
bool needsRescoring(const Entry& entry, const Settings& settings, double tolerance) {
  const ComponentStatistics& statistics = entry.statistics();
  if (!entry.parameters().mode.isPlain()) return true;
  if (statistics.rounding == 0 || settings.precision == Precision::float64) return false;
  const std::vector<double>& trace = entry.state.trace;
  if (trace.size() < 2) return true;
  // The rounding of the parameters, times the slope that the last step's gain implies.
  const double rows = statistics.rowCount();
  const double growth = entry.parameters().components->roundingGrowth(settings.profile.frame);
  const double slope = std::sqrt(2 * rows * std::max(0.0, trace.back() - trace[trace.size() - 2]));
  if (tolerance == 0) tolerance = defaultTolerance(rows);
  return std::isinf(growth) || 1e-7 * growth * slope > tolerance / 2 || statistics.rounding > 5 * tolerance;
}

}  // namespace

ComponentFitting::ComponentFitting(const Field& input, Channel& channel, ComponentRequest request)
    : Driver(input, channel),
      request_(std::move(request)),
      rows_(input["rows"].number()),
      layout_(layoutFor(rows_, settings())),
      workspace_(std::make_unique<Workspace>(settings(), *request_.variant, layout_.shards)) {}

Task<Value> ComponentFitting::obey(const std::string& /*append*/, Value& input) {
  keep(take(input), Field(input, "invalid-option")["shard"].integer(0));
  co_return Value();
}

Task<> ComponentFitting::hold(const Records& rows) {
  for (int first = 0, size = rows.size(); first < size; first += layout_.chunkRows) {
    Records chunk;
    for (int i = first; i < std::min(size, first + layout_.chunkRows); ++i) chunk.add(rows, i);
    chunk.independentColumns = rows.width - settings().schema.numericWidth();
    keep(std::move(chunk), first / layout_.chunkRows % layout_.shards);
    co_await Checkpoint(20.0 * layout_.chunkRows * rows.width);
  }
}

Task<Value> ComponentFitting::fit() { co_return co_await conclude(co_await solve()); }

Task<Outcome> ComponentFitting::solve() {
  Search search(workspace(), plan_, observer());
  if (request_.searches()) co_return co_await search.run();
  co_return co_await search.runFrom(co_await firstStarts());
}

Task<std::vector<Entry>> ComponentFitting::firstStarts() {
  std::vector<Entry> starts;
  for (const int k : plan_.counts) {
    for (const Form form : plan_.forms) {
      for (const bool noise : {false, true}) {
        if (plan_.noise == (noise ? NoiseUse::never : NoiseUse::always)) continue;
        const Candidate candidate{k, form, noise};
        for (int attempt = 0; attempt < std::max(1, plan_.restarts); ++attempt) {
          starts.push_back(Entry::from(candidate, co_await firstStart(candidate, attempt)));
          if (plan_.run.deadline.hasPassed()) co_return starts;
        }
      }
    }
  }
  co_return starts;
}

Task<ComponentParameters> ComponentFitting::firstStart(Candidate candidate, int attempt) {
  if (request_.startsFromParameters) {
    const Field init = options()["init"];
    co_return co_await givenStart(init, candidate);
  }
  const Entry seeded{.candidate = candidate, .recipe = attempt, .seed = request_.run.seed + attempt};
  const RunInputs inputs = workspace().onSample(workspace().sample().records().size(), candidate.form);
  co_return co_await startOf(seeded, inputs);
}

Task<ComponentParameters> ComponentFitting::givenStart(const Field& parameters, Candidate candidate) {
  const Partitioner partition = [this](SharedDistributions nearest) {
    return workspace().seederOf(workspace().sample().records().size()).partitionBy(std::move(nearest));
  };
  ComponentParameters membership = settings().membership->startFrom(parameters, candidate);
  co_return ComponentModel(settings(), candidate)
      .assemble(std::move(membership),
                co_await settings().factor->startFrom(parameters, candidate.form, partition));
}

Task<ComponentParameters> ComponentFitting::startAt(const Field& parameters) {
  const Candidate candidate = soleCandidate();
  if (parameters.is(Value::Kind::null)) return firstStart(candidate, 0);
  if (const int k = settings().factor->checkStart(parameters); k != candidate.k)
    fail("invalid-option",
         {"The run has ", candidate.k, " components, but the `means` given are for ", k, "."});
  return givenStart(parameters, candidate);
}

std::unique_ptr<Run<ComponentModel>> ComponentFitting::makeRun() {
  const Candidate candidate = soleCandidate();
  return std::make_unique<Run<ComponentModel>>(ComponentModel(settings(), candidate),
                                               workspace().onShards(candidate.form, true).pass, plan_.run,
                                               *request_.variant);
}

Task<Value> ComponentFitting::snapshot(const Run<ComponentModel>& run) {
  const Variant& variant = *request_.variant;
  Entry entry{.candidate = soleCandidate(), .state = {.point = run.state().point}};
  entry.scores = scoresOf(entry, settings(), variant);
  const ComponentParameters& parameters = entry.parameters();
  const double estimate = entry.scores.logLikelihood;
  if (!parameters.mode.isPlain()) co_await rescore(entry);
  // A mini-batch's own log-likelihood says more about its rows than about the parameters.
  const double luck = parameters.mode.batches > 1 ? estimate - entry.scores.logLikelihood : 0;
  std::string_view objective = variant.objectiveName(parameters);
  if (objective.empty()) objective = options()["prior"].isOn() ? "logPosterior" : "logLikelihood";
  Value record = describeStep(run, objective, entry.scores.logLikelihood + luck, logJacobian_ - luck);
  record.setNumber("passes", variant.passesFor(run.model(), parameters, run.state().iterations));
  variant.describe(parameters, record);
  describe(parameters, record);
  co_return record;
}

Task<Value> ComponentFitting::result(const RunState<ComponentModel>& state) {
  Entry entry{.candidate = soleCandidate(), .status = Entry::Status::running, .state = state};
  entry.scores = scoresOf(entry, settings(), *request_.variant);
  return conclude({std::move(entry)});
}

Task<ComponentStatistics> ComponentFitting::exactPass(ComponentParameters parameters,
                                                      bool crossProducts) const {
  const PassRules rules{{settings().profile.frame, crossProducts}, Precision::float64};
  co_return co_await workspace().pass(parameters, rules);
}

Task<> ComponentFitting::rescore(Entry& entry) const {
  ComponentParameters plain = entry.parameters();
  plain.mode = {};
  const ComponentStatistics statistics = co_await exactPass(std::move(plain), false);
  entry.scores = {statistics.logLikelihood, statistics.ambiguity, entry.scores.parameterCount,
                  statistics.rowCount()};
}

Task<Value> ComponentFitting::conclude(Outcome outcome) {
  // The winner may have converged, and yet the search for a better one have been cut short.
  if (plan_.run.deadline.hasPassed()) outcome.winner.state.stopReason = StopReason::timeLimit;
  if (needsRescoring(outcome.winner, settings(), plan_.run.tolerance)) co_await rescore(outcome.winner);
  co_return restate(std::move(outcome));
}

bool ComponentFitting::ownsComponents() const {
  return !request_.hasStart() && !stepped() && settings().profile.survey.labelCount == 0;
}

Value ComponentFitting::restate(Outcome outcome) const {
  Entry& entry = outcome.winner;
  if (!std::isfinite(entry.scores.logLikelihood))
    fail("collapsed",
         {"The likelihood of these parameters is too small to compute. Start nearer to the data."});
  if (ownsComponents())
    entry.keepComponents(
        settings().factor->orderOf(*entry.parameters().components, entry.parameters().weights));

  // Scores on a subsample are scaled up to all the rows.
  const bool partial = entry.scores.rowCount < 0.999 * settings().profile.survey.rowCount;
  const double growth = partial ? rowCount_ / entry.scores.rowCount : weightUnit_;
  const auto restateScores = [&](Scores& scores) {
    scores = {growth * scores.logLikelihood + logJacobian_, growth * scores.ambiguity, scores.parameterCount,
              rowCount_};
  };
  for (Trial& trial : outcome.trials) {
    if (trial.candidate == entry.candidate) trial.scores = entry.scores;
    restateScores(trial.scores);
  }
  restateScores(entry.scores);
  for (double& objective : entry.state.trace) objective = growth * objective + logJacobian_;
  if (partial) entry.state.stopReason = StopReason::unfinished;
  Value saved = save(outcome);
  if (!stepped()) saved.setNumber("passes", workspace().passesMade);
  return saved;
}

History ComponentFitting::historyOf(const Entry& entry) const {
  return {entry.scores, entry.state.trace, entry.state.iterations, entry.state.stopReason, options().value()};
}

Observer ComponentFitting::observer(double from, double to) const {
  if (!observed()) return {};
  return [this, from, to](double fraction, const Entry& best) {
    if (channel().progressIsDue()) channel().report(std::lerp(from, to, fraction), restate({best}));
  };
}

void describeCandidate(const Candidate& candidate, const Scores& scores, const Factor& factor,
                       Value& record) {
  record.setNumber("k", candidate.k);
  record.set("covariance", factor.nameOf(candidate.form));
  if (candidate.form.rank > 0) record.setNumber("factors", candidate.form.rank);
  describeScores(scores, record);
  record.setNumber("icl", scores.value(Criterion::icl));
}

Value describeTrials(const std::vector<Trial>& trials, const Factor& factor) {
  Value candidates = Value::list();
  for (const Trial& trial : trials) {
    Value candidate = Value::record();
    describeCandidate(trial.candidate, trial.scores, factor, candidate);
    candidate.setNumber("noise", trial.noise);
    candidate.set("converged", trial.converged);
    candidates.add(std::move(candidate));
  }
  return candidates;
}

void checkCandidate(const Field& record) {
  std::ignore = record["k"].integer(1, maxComponents);
  std::ignore = record["covariance"].text();
  checkScores(record);
  std::ignore = record["icl"].number();
  std::ignore = record["noise"].number(0, 1);
}

}  // namespace mixwell
