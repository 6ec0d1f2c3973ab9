#include "api/mixture/querying.hpp"

#include <algorithm>
#include <cmath>

#include "api/components/columns.hpp"
#include "api/viewing.hpp"

namespace mixwell {
namespace {

using Kind = Value::Kind;

Value likeliest(const Matrix& responsibilities, int k) {
  std::vector<double> labels(responsibilities.cols());
  for (Index i = 0; i < responsibilities.cols(); ++i) {
    const double* own = responsibilities.col(i).data();
    int best = 0;
    double greatest = own[0];
    for (int j = 1; j < responsibilities.rows(); ++j) {
      // Without a branch, which would go wrong on most rows.
      best += (j - best) * static_cast<int>(own[j] > greatest);
      greatest = std::max(greatest, own[j]);
    }
    labels[i] = best == k ? -1 : best;
  }
  return {std::move(labels), Kind::bulk};
}

}  // namespace

BasicMixtureQuerying::BasicMixtureQuerying(const Field& input, Channel& /*channel*/)
    : BasicMixtureQuerying(input.root("model", "invalid-model"), columnNamesOf) {}

BasicMixtureQuerying::BasicMixtureQuerying(const Field& model, Schema (*readSchema)(const Field&))
    : density_(readDensity(model, readSchema(model))) {}

Task<Value> BasicMixtureQuerying::call(const std::string& command, Value& input) {
  const Field field(input, "invalid-option");
  if (command == "save") co_return saveMixture(density_);
  if (command == "project") co_return projected(field);
  if (command == "sample") co_return draw(field);
  std::vector<int> impossible;
  const Records rows = admit(takeRecords(input, density_.schema), input, impossible);
  if (command == "logDensity") co_return Value::bulk(co_await logDensities(density_, rows));
  co_return Value::bulk((co_await score(density_, rows)).responsibilities);
}

Records BasicMixtureQuerying::admit(Records rows, const Value& /*chunk*/,
                                    std::vector<int>& impossible) const {
  density_.parameters.components->admit(rows, impossible);
  return rows;
}

Value BasicMixtureQuerying::projected(const Field& projection) const {
  const auto [origin, axes] = Projection::read(projection, density_.schema.numericWidth());
  auto parameters = project(density_.parameters, origin, axes);
  if (!parameters) fail("invalid-option", {"The projection's `axes` must be independent."});
  return saveMixture({std::move(*parameters), Schema::numbered(static_cast<int>(axes.cols()))});
}

Value BasicMixtureQuerying::draw(const Field& input) {
  const double count = input["count"].whole(0, Field::any);
  if (count > 0) checkSize(count, density_.width());
  Random& random = random_ ? *random_ : random_.emplace(readSeed(input));
  Records rows{.width = density_.width()};
  sample(density_, input["rows"].integer(0), random, rows);
  Value answer = Value::record();
  answer.set("values", {std::move(rows.values), Kind::bulk});
  answer.set("labels", {{rows.labels.begin(), rows.labels.end()}, Kind::bulk});
  return answer;
}

MixtureQuerying::MixtureQuerying(const Field& input, Channel& /*channel*/)
    : BasicMixtureQuerying(input.root("model", "invalid-model"), schemaOfModel) {}

Records MixtureQuerying::admit(Records rows, const Value& chunk, std::vector<int>& impossible) const {
  return BasicMixtureQuerying::admit(rescaled(std::move(rows), chunk, density().schema), chunk, impossible);
}

Task<Value> MixtureQuerying::call(const std::string& command, Value& input) {
  if (!isListed(command, "rescale unscale predict condition impute outlierScore"))
    co_return co_await BasicMixtureQuerying::call(command, input);
  const Schema& schema = density().schema;
  Records rows = takeRecords(input, schema);
  if (command == "rescale") co_return Value(rescaled(std::move(rows), input, schema).values, Kind::bulk);
  if (command == "unscale") {
    for (int i = 0; i < std::ssize(rows.values); ++i)
      rows.values[i] = undoTransform(schema[i % rows.width].transform, rows.values[i]);
    co_return Value(std::move(rows.values), Kind::bulk);
  }

  std::vector<double> original = command == "impute" ? rows.values : std::vector<double>{};
  std::vector<int> impossible;
  rows = admit(std::move(rows), input, impossible);
  if (command == "predict")
    co_return likeliest((co_await score(density(), rows)).responsibilities, density().parameters.count());
  if (command == "condition") co_return co_await conditioned(rows);
  if (command == "impute") {
    const Matrix expected = co_await expectMissing(density(), rows);
    for (Index i = 0; i < expected.size(); ++i) {
      if (std::isnan(original[i])) original[i] = expected(i);
    }
    co_return Value(std::move(original), Kind::bulk);
  }
  OutlierScorer& scorer = outliers_ ? *outliers_ : outliers_.emplace(density());
  Vector scores = co_await scorer(rows);
  for (const int row : impossible) scores[row] = 1;
  co_return Value::bulk(scores);
}

Task<Value> MixtureQuerying::conditioned(const Records& row) const {
  std::vector<int> missing = indicesBelow(row.width);
  std::erase_if(missing, [&](int c) { return !std::isnan(row.values[c]); });
  if (missing.empty())
    fail("invalid-data", {"`condition` needs a row with a missing cell, such as [2, null]."});
  co_return saveMixture(co_await condition(density(), row, missing));
}

}  // namespace mixwell
