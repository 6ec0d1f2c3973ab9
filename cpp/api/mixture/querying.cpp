#include "api/mixture/querying.hpp"

#include <algorithm>
#include <cmath>

#include "api/runs.hpp"
#include "api/viewing.hpp"
#include "numeric/edition.hpp"

namespace mixwell {
namespace {

using Kind = Value::Kind;

NamedDensity openModel(const Field& input) {
  const Field model = input.root("model", "invalid-model");
  if (wholeLibrary && input["saved"].exists()) checkSaved(model);
  return NamedDensity::read(model);
}

/// Pulls in cells so far out that their squares would overflow. They stay far beyond every component.
void tame(Records& rows, const MixtureParameters& parameters) {
  const auto [centre, scale] = Frame::around(parameters.gaussians, parameters.weights);
  const Vector reach = (1e100 * scale).cwiseMin(1e290);
  for (int i = 0; i < rows.size(); ++i) {
    double* row = &rows.values[static_cast<std::size_t>(i) * rows.width];
    for (int c = 0; c < rows.width; ++c) {
      if (std::abs(row[c] - centre[c]) > reach[c])
        row[c] = centre[c] + std::copysign(reach[c], row[c] - centre[c]);
    }
  }
}

Value likeliest(const Matrix& responsibilities, int k) {
  std::vector<double> labels(responsibilities.cols());
  for (Index i = 0; i < responsibilities.cols(); ++i) {
    const double* shares = responsibilities.col(i).data();
    int best = 0;
    double greatest = shares[0];
    for (int j = 1; j < responsibilities.rows(); ++j) {
      // Without a branch, which would go wrong on most rows.
      best += (j - best) * static_cast<int>(shares[j] > greatest);
      greatest = std::max(greatest, shares[j]);
    }
    labels[i] = best == k ? -1 : best;
  }
  return {std::move(labels), Kind::bulk};
}

}  // namespace

Querying::Querying(const Field& input) : density_(openModel(input)) {
  if (input["saved"].exists()) saved_ = input["model"].value();
}

Task<Value> Querying::call(const std::string& command, Value& input) {
  const Field field(input, "invalid-option");
  if (command == "save") co_return save(density_);
  if (command == "project") co_return projected(field);
  if (command == "sample") co_return draw(field);
  co_return co_await answerFor(command, input);
}

Task<Value> Querying::answerFor(const std::string& command, Value& chunk) {
  Records rows = takeRecords(chunk, density_.columns);
  if (wholeLibrary && command == "unscale") {
    for (std::size_t i = 0; i < rows.values.size(); ++i)
      rows.values[i] = undoTransform(density_.transforms[i % rows.width], rows.values[i]);
    co_return Value(std::move(rows.values), Kind::bulk);
  }
  std::vector<double> original = command == "impute" ? rows.values : std::vector<double>{};
  rows = rescaled(std::move(rows), chunk, density_.columns, density_.transforms);
  if (wholeLibrary && command == "rescale") co_return Value(std::move(rows.values), Kind::bulk);

  tame(rows, density_.parameters);
  if (wholeLibrary && command == "condition") co_return co_await conditioned(rows);
  if (wholeLibrary && command == "impute") {
    const std::vector<double> expected = co_await expectMissing(density_, rows);
    for (std::size_t i = 0; i < original.size(); ++i) {
      if (std::isnan(original[i])) original[i] = expected[i];
    }
    co_return Value(std::move(original), Kind::bulk);
  }
  if (wholeLibrary && command == "outlierScore") {
    OutlierScorer& scorer = outliers_ ? *outliers_ : outliers_.emplace(density_);
    co_return Value::bulk(co_await scorer(rows));
  }
  if (command == "logDensity") co_return Value::bulk(co_await logDensities(density_, rows));
  const Matrix shares = (co_await score(density_, rows)).responsibilities;
  co_return command == "predict" ? likeliest(shares, density_.parameters.count()) : Value::bulk(shares);
}

Task<Value> Querying::conditioned(const Records& row) {
  Names columns;
  for (int c = 0; c < row.width; ++c) {
    if (std::isnan(row.values[c])) columns.push_back(density_.columns[c]);
  }
  if (columns.empty())
    fail("invalid-data", {"`condition` needs a row with a missing cell, such as [2, null]."});
  co_return save({co_await condition(density_, row), std::move(columns)});
}

Value Querying::projected(const Field& projection) const {
  const auto [origin, axes] = Projection::read(projection, density_.width());
  auto parameters = project(density_.parameters, origin, axes);
  if (!parameters) fail("invalid-option", {"The projection's `axes` must be independent."});
  const auto width = static_cast<int>(axes.cols());
  return save({{std::move(*parameters), std::vector(width, Transform::none)}, numberedColumns(width)});
}

Value Querying::draw(const Field& input) {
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

}  // namespace mixwell
