#include "api/mixture/ratio_test.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "api/components/columns.hpp"
#include "api/mixture/fitting.hpp"
#include "api/mixture/saved.hpp"
#include "models/mixture/simulate.hpp"

namespace mixwell {
namespace {

/// The most values in one drawn table, and in all those that are under way at once.
constexpr double maxDrawnValues = 1e7;

struct ReplicateJob {
  static constexpr std::string_view name = "replicate";
  using Result = double;
  Records rows;
  int k = 0;

  Task<Result> run(RatioTesting& testing, int /*shard*/) const { return testing.gainOn(rows, k); }
  auto fields() { return std::tie(rows, k); }
};

void checkDrawnValues(double values) {
  if (values <= maxDrawnValues) return;
  fail("limit-exceeded",
       {"The test draws every observation afresh, and its limit is ", fact("limit", maxDrawnValues),
        " values, counting `rowWeights`. Leave out `resamples`, and go by the BIC."});
}

PoolSize poolForTest(const Field& input, int width) {
  const double values = input["rows"].number() * width;
  checkDrawnValues(values);
  const int available = input["workers"].integer(1);
  return {input["workersGiven"].flag()
              ? available
              : static_cast<int>(std::min<double>(available, maxDrawnValues / std::max(1.0, values)))};
}

/// Each different row once, with the weight of all its copies.
Task<Records> withCopiesCounted(const Records& rows) {
  Records distinct{.width = rows.width};
  std::vector<double> weights;
  std::map<std::vector<double>, std::size_t> places;
  std::vector<double> key(rows.width + 1);
  for (int i = 0; i < rows.size(); ++i) {
    for (int c = 0; c < rows.width; ++c) key[c] = std::isnan(rows.row(i)[c]) ? infinity : rows.row(i)[c];
    key.back() = rows.labels.empty() ? -1 : rows.labels[i];
    const auto [place, isNew] = places.try_emplace(key, weights.size());
    if (isNew) {
      distinct.add(rows, i);
      weights.push_back(0);
    }
    weights[place->second] += rows.weight(i);
    co_await Checkpoint(200.0 * rows.width);
  }
  distinct.weights = std::move(weights);
  co_return distinct;
}

}  // namespace

RatioTesting::RatioTesting(const Field& input, Channel& channel)
    : channel_(channel),
      request_(readMixtureRequest(input)),
      input_(input.value()),
      resamples_(input.root("test", "invalid-option")["resamples"].integer(1, 100'000)),
      layout_(Layout::of(std::max(1.0, input["rows"].number()), request_.schema().width(), true)),
      pool_(channel.dispatch, poolForTest(input, request_.schema().width())) {}

bool RatioTesting::hasRelativeWeights() const {
  return Field(input_, "invalid-option")["options"]["sampleWeights"].exists();
}

Task<Value> RatioTesting::call(const std::string& command, Value& input) {
  if (command == "append") {
    const Records chunk = takeRecords(input, request_.schema());
    co_await keep(chunk);
    co_return Value();
  }
  if (command == "test") {
    const Field models(input, "invalid-model");
    const std::optional<double> pValue = co_await test(models);
    co_return pValue ? Value(*pValue) : Value();
  }
  Value answers = Value::list();
  for (const Value& packet : input.items()) {
    Archive order(packet.numbers(), {});
    const int tag = order.read<int>();
    answers.add({co_await performJob<ReplicateJob>(*this, order, tag), Value::Kind::bulk});
  }
  co_return answers;
}

/// A frequency of 2.5 is two rows and a third of weight 0.5.
Task<> RatioTesting::keep(const Records& chunk) {
  const bool relative = hasRelativeWeights();
  for (int i = 0; i < chunk.size(); ++i) {
    const double weight = chunk.weight(i);
    const double copies = relative ? static_cast<double>(weight > 0) : std::ceil(weight);
    checkDrawnValues((rows_.size() + copies) * chunk.width);
    for (int copy = 0; copy < copies; ++copy) {
      rows_.add(chunk, i);
      if (!relative && !chunk.weights.empty()) rows_.weights.back() = std::min(1.0, weight - copy);
    }
    co_await Checkpoint(20 * copies * chunk.width);
  }
}

Task<double> RatioTesting::gainOn(const Records& rows, int k) {
  if (request_.run.deadline.hasPassed()) co_return NAN;
  Value input = input_;
  double gain = 0;
  try {
    for (const int count : {k - 1, k}) {
      input.member("options").setNumber("k", count);
      const std::unique_ptr<MixtureFitting> fitting = co_await MixtureFitting::alone(input, rows, channel_);
      Value model = co_await fitting->conclude(co_await fitting->solve());
      gain = model.find("logLikelihood")->number() - gain;
      input.set("smaller", std::move(model));
    }
  } catch (const Error&) {
    gain = NAN;
  }
  co_return gain;
}

Task<std::optional<double>> RatioTesting::test(const Field& models) {
  const Field smaller = models["smaller"];
  const int k = models["k"].integer(2);
  const Density truth = readDensity(smaller, schemaOfModel(smaller));
  // Gains that differ by less than the fits' tolerance are ties.
  const double slack = 2 * defaultTolerance(smaller["rowCount"].number());
  double observed = models["larger"]["logLikelihood"].number() - smaller["logLikelihood"].number();
  const bool repeats =
      !hasRelativeWeights() &&
      std::ranges::all_of(truth.schema.columns, [](const Column& column) { return column.support.isWhole; });
  const int workers = pool_.size().workers;
  const auto batch = static_cast<int>(std::clamp<double>(
      maxDrawnValues / 10 / static_cast<double>(rows_.values.size()), workers, 8 * workers));

  // The models in hand have had more starts than the draws will get, which would favour the real table.
  Records real;
  if (repeats) real = co_await withCopiesCounted(rows_);
  observed = std::fmin(observed, co_await gainOn(repeats ? real : rows_, k));

  int fitted = 0;
  int asLarge = 0;
  for (int first = 0; first < resamples_; first += batch) {
    if (request_.run.deadline.hasPassed()) co_return std::nullopt;
    std::vector<Packet> jobs;
    for (int b = first; b < std::min(resamples_, first + batch); ++b) {
      Random random(deriveSeed(deriveSeed(request_.run.seed, k), b));
      ReplicateJob job{co_await simulate(truth, rows_, random), k};
      if (repeats) job.rows = co_await withCopiesCounted(job.rows);
      jobs.push_back(packJob(job, 0));
      co_await Checkpoint(300.0 * static_cast<double>(rows_.values.size()));
    }
    std::vector<Packet> answers = co_await pool_.share(std::move(jobs));
    for (Packet& answer : answers) {
      const auto gain = Archive(std::move(answer), {}).read<double>();
      fitted += static_cast<int>(!std::isnan(gain));
      asLarge += static_cast<int>(gain >= observed - slack);
    }
    if (channel_.progressIsDue())
      channel_.report(
          (models["done"].number() + static_cast<double>(first + std::ssize(answers)) / resamples_) /
          models["tests"].number());
  }
  if (request_.run.deadline.hasPassed()) co_return std::nullopt;
  if (2 * fitted < resamples_) {
    fail("collapsed", {"The model with ", fact("count", k),
                       " components collapsed in most of the resamples. There are too few rows for it."});
  }
  // The real table counts as one of the draws, which gives the test its stated size.
  co_return (1.0 + asLarge) / (1.0 + fitted);
}

}  // namespace mixwell
