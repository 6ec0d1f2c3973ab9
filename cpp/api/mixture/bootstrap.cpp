#include "api/mixture/bootstrap.hpp"

#include <cmath>

#include "api/components/columns.hpp"
#include "api/runs.hpp"
#include "api/saved.hpp"
#include "api/table.hpp"
#include "parallel/shard_jobs.hpp"

namespace mixwell {
namespace {

/// The weights and the components' estimates, as the caller reads them. They replace any in the `record`, and
/// an angle stays near its old value.
Value estimatesOf(const ComponentParameters& parameters, const Schema& schema,
                  Value record = Value::record()) {
  record.set("weights", parameters.weights);
  parameters.components->describe(schema, record);
  return record;
}

/// Appends all the numbers in a value, in order.
void gather(const Value& value, std::vector<double>& numbers) {
  numbers.insert(numbers.end(), value.numbers().begin(), value.numbers().end());
  for (const Value& item : value.items()) gather(item, numbers);
}

/// A value of the same shape as `like`, with its numbers taken from `next` on.
Value shaped(const Value& like, const double*& next) {
  if (like.kind() == Value::Kind::numbers) {
    const double* const first = std::exchange(next, next + like.numbers().size());
    return std::vector(first, next);
  }
  if (like.kind() == Value::Kind::text) return like;
  Value copy(like.kind());
  for (std::size_t i = 0; i < like.items().size(); ++i) {
    if (like.kind() == Value::Kind::list) {
      copy.add(shaped(like.items()[i], next));
    } else {
      copy.set(like.names()[i], shaped(like.items()[i], next));
    }
  }
  return copy;
}

/// Writes the members of `from` over those of `record`, and keeps its others, at every depth.
void overlay(const Value& from, Value& record) {
  for (const std::string& name : from.names()) {
    if (const Value& member = *from.find(name); member.kind() == Value::Kind::record) {
      overlay(member, record.member(name));
    } else {
      record.set(name, member);
    }
  }
}

/// The components of `refit` in the order of those of `original` that are nearest by Kullback-Leibler
/// divergence.
ComponentParameters matched(const ComponentParameters& refit, const Distributions& original) {
  Matrix costs(original.count(), original.count());
  for (int a = 0; a < original.count(); ++a) {
    for (int b = 0; b < original.count(); ++b) costs(a, b) = refit.components->divergence(b, original, a);
  }
  ComponentParameters ordered = refit.select(cheapestPairing(costs));
  if (SharedDistributions aligned = ordered.components->alignedWith(original))
    ordered.components = std::move(aligned);
  return ordered;
}

Task<Value> summarize(const std::vector<std::vector<double>>& draws, double level, const Value& shape) {
  std::vector<double> errors = draws[0];
  std::vector<double> lower = draws[0];
  std::vector<double> upper = draws[0];
  std::vector<double> values(draws.size());
  const Eigen::Map<const Vector> spread(values.data(), std::ssize(values));
  for (std::size_t i = 0; i < errors.size(); ++i) {
    for (std::size_t b = 0; b < draws.size(); ++b) values[b] = draws[b][i];
    const Vector offsets = spread.array() - spread[0];
    const double unit = std::max(offsets.cwiseAbs().maxCoeff(), minWeight);
    errors[i] =
        unit * ((offsets.array() - offsets.mean()) / unit).matrix().norm() / std::sqrt(spread.size() - 1);
    lower[i] = quantile(values, (1 - level) / 2);
    upper[i] = quantile(values, (1 + level) / 2);
    co_await Checkpoint(500.0 * static_cast<double>(values.size()));
  }
  Value result = Value::record();
  result.setNumber("resamples", static_cast<double>(draws.size()));
  result.setNumber("level", level);
  const auto add = [&](const char* name, const double* numbers) { result.set(name, shaped(shape, numbers)); };
  add("standardErrors", errors.data());
  add("lower", lower.data());
  add("upper", upper.data());
  co_return result;
}

}  // namespace

BootstrapRequest BootstrapRequest::read(const Field& options) {
  options.allow("resamples level seed rowWeights sampleWeights labels workers signal onProgress");
  BootstrapRequest request{.seed = readSeed(options)};
  if (options["resamples"].exists()) request.resamples = options["resamples"].integer(2, 100'000);
  if (const Field level = options["level"]; level.exists()) {
    request.level = level.number();
    if (request.level <= 0 || request.level >= 1) level.refuse({"between 0 and 1, such as 0.95"});
  }
  return request;
}

Task<Value> bootstrap(const BootstrapRequest& request, const Entry& fit, const RunOptions& options,
                      Workspace& workspace, Channel& channel) {
  const Settings& settings = workspace.settings();
  const Value shape = estimatesOf(fit.parameters(), settings.schema);
  std::vector<double> original;
  gather(shape, original);
  const double values = request.resamples * static_cast<double>(original.size());
  if (values > maxValues) {
    fail("limit-exceeded",
         {"The resamples' parameters come to ", fact("count", values), " values, and the limit is ",
          fact("limit", maxValues), ". Use fewer `resamples`."});
  }
  if (settings.profile.survey.unit() < 0.5) {
    fail("invalid-option", {"`rowWeights` are frequencies, and these average less than 1. Pass relative "
                            "weights as `sampleWeights`."});
  }
  std::vector<std::vector<double>> draws;
  for (int b = 0; b < request.resamples; ++b) {
    if (co_await workspace.sum(ResampleJob{deriveSeed(request.seed, b), request.relativeWeights}) == 0)
      continue;
    const RunInputs inputs = workspace.onShards(fit.candidate.form, true);
    const Entry refit = co_await advance(fit, inputs, {.run = options}, options.maxIterations);
    if (refit.status == Entry::Status::running)
      gather(estimatesOf(matched(refit.parameters(), *fit.parameters().components), settings.schema, shape),
             draws.emplace_back());
    if (channel.progressIsDue()) channel.report(static_cast<double>(b) / request.resamples);
  }
  if (draws.size() < 2)
    fail("collapsed", {"The model collapsed in the resamples. There are too few rows for it."});
  Value result = co_await summarize(draws, request.level, shape);
  // Each column's numbers stand beside its kind and levels, as they do in the model.
  Value described = Value::record();
  describeComponents(*fit.parameters().components, settings.schema, described);
  for (const char* name : {"standardErrors", "lower", "upper"}) {
    Value labelled = Value::record();
    copyMembers({described, "invalid-model"}, "means covariances distributions", labelled);
    overlay(result.member(name), labelled);
    result.set(name, std::move(labelled));
  }
  co_return result;
}

}  // namespace mixwell
