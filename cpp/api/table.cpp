#include "api/table.hpp"

#include <algorithm>
#include <cmath>

#include "data/pile_columns.hpp"
#include "families/family.hpp"

namespace mixwell {
namespace {

/// A count of copies that a double still holds exactly.
constexpr double greatestWeight = 1e15;

double rowNumber(const Value& chunk, std::size_t row) {
  return chunk.find("first")->number() + static_cast<double>(row);
}

std::vector<int> takeLabels(Value& chunk, std::string_view member, std::string_view option) {
  std::vector<int> labels;
  for (const double label : chunk.takeNumbers(member)) {
    if (!std::isnan(label) && (label < -1 || label >= maxComponents || label != std::floor(label))) {
      fail("invalid-option", {"`", option, "[", fact("row", rowNumber(chunk, labels.size())),
                              "]` must be a component's index, from 0 to ", maxComponents - 1,
                              ", or -1 or null for none, but is ", label, "."});
    }
    labels.push_back(std::isnan(label) ? -1 : static_cast<int>(label));
  }
  return labels;
}

/// A cell of a coded column may be one past its levels, which stands for a level that the fit never saw.
void checkCell(const Value& chunk, const Schema& schema, std::size_t place, const Column& column,
               double cell) {
  const auto [lowest, highest, isWhole, period] = column.support;
  if (column.isGiven() && std::isnan(cell)) {
    refuseCell(chunk, schema, place,
               {"is missing, and a ", column.predictor >= 0 ? "predictor" : "covariate",
                " may not be. Leave the row out, or fill the cell first."});
  } else if (column.levelCount() > 0) {
    if (column.isGiven() && cell > highest)
      refuseCell(chunk, schema, place,
                 {"has a level that the fit never saw, so it has no coefficient. Leave the row out."});
  } else if (cell < lowest || cell > highest || (isWhole && cell > std::floor(cell))) {
    refuseCell(
        chunk, schema, place,
        {"is ", fact("value", cell), ", but a cell of the kind '", column.kind, "' is a whole number from ",
         lowest, " to ", highest, ". Use null for a missing cell, or give the column another kind."});
  }
}

}  // namespace

void checkSize(double rows, int width) {
  if (rows == 0) fail("invalid-data", {"The data has no rows."});
  if (rows * width > maxValues) {
    fail("limit-exceeded",
         {"There are ", fact("count", rows * width), " values (", rows, " rows of ", width,
          "), and the limit is ", fact("limit", maxValues), ". Use fewer rows, or `fitStream`."});
  }
}

void checkRoom(double rows, double each) {
  if (rows * each <= maxValues) return;
  fail("limit-exceeded", {"This needs ", fact("count", rows * each), " values (", rows, " rows of ", each,
                          "), and the limit is ", fact("limit", maxValues), ". Use fewer rows."});
}

Value describeLayout(const Layout& layout, PoolSize pool) {
  Value answer = Value::record();
  answer.setNumber("chunkRows", layout.chunkRows);
  answer.setNumber("shards", layout.shards);
  answer.setNumber("holders", pool.holders);
  answer.setNumber("workers", pool.workers);
  return answer;
}

TableShape TableShape::read(const Field& input, int maxWidth) {
  TableShape shape{Schema::named(input["columns"], maxWidth), input["rows"].integer(0)};
  checkRoom(shape.rows, shape.schema.width());
  return shape;
}

Value TableShape::layout() const {
  constexpr int chunkValues = 1 << 15;
  return describeLayout({std::max(1, chunkValues / schema.width() / blockRows) * blockRows});
}

void refuseCell(const Value& chunk, const Schema& schema, std::size_t cell,
                std::initializer_list<Phrase> cause) {
  fail("invalid-data",
       {"Row ", fact("row", rowNumber(chunk, cell / schema.tableWidth())), ", column '",
        fact("column", schema[static_cast<int>(cell % schema.tableWidth())].name), "' ", sentence(cause)});
}

Records takeRecords(Value& chunk, const Schema& schema) {
  Records rows = takeNumbers(chunk, schema);
  for (int c = schema.numericWidth(); c < rows.width; ++c) {
    if (schema[c].levelCount() > 0 && !schema[c].isGiven()) continue;
    for (std::size_t i = c; i < rows.values.size(); i += rows.width)
      checkCell(chunk, schema, i, schema[c], rows.values[i]);
  }
  rows = withPileColumns(std::move(rows), schema);
  rows.independentColumns = schema.width() - schema.numericWidth();
  return rows;
}

Records takeNumbers(Value& chunk, const Schema& schema) {
  const char* const weights = chunk.find("sampleWeights") != nullptr ? "sampleWeights" : "rowWeights";
  Records records{schema.tableWidth(), chunk.takeNumbers("values"), chunk.takeNumbers(weights),
                  takeLabels(chunk, "labels", "labels"), takeLabels(chunk, "startLabels", "init.labels")};
  const std::vector<double>& values = records.values;
  // A finite sum clears every cell at once.
  if (!std::isfinite(Eigen::Map<const Vector>(values.data(), std::ssize(values)).sum())) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isinf(values[i]))
        refuseCell(chunk, schema, i, {"is infinite. Use NaN or null for a missing cell."});
    }
  }
  for (std::size_t i = 0; i < records.weights.size(); ++i) {
    if (records.weights[i] >= 0 && records.weights[i] <= greatestWeight) continue;
    fail("invalid-option",
         {"`", weights, "[", fact("row", rowNumber(chunk, i)), "]` must be a number from 0 to ",
          greatestWeight, ", but is ", records.weights[i], "."});
  }
  return records;
}

Records rescaled(Records rows, const Value& chunk, const Schema& schema) {
  for (int c = 0; c < rows.width; ++c) {
    const Transform transform = schema[c].transform;
    for (std::size_t i = c; transform != Transform::none && i < rows.values.size(); i += rows.width) {
      if (rows.values[i] <= lowerLimit(transform)) {
        refuseCell(
            chunk, schema, i / rows.width * schema.tableWidth() + c,
            {"is ", rows.values[i], ", but the model's transform '",
             transformNames.at(static_cast<int>(transform)), "' needs values ", domainOf(transform), "."});
      }
      rows.values[i] = applyTransform(transform, rows.values[i]);
    }
  }
  return rows;
}

void checkHaveValues(const Survey& survey, const Schema& schema) {
  for (int c = 0; c < schema.width(); ++c) {
    if (std::isinf(survey.lowest[c]))
      fail("invalid-data", {"Column '", fact("column", schema[c].name), "' has no values",
                            schema[c].settings.find("piles") != nullptr ? " but its piles" : "",
                            ". Leave it out with `columns`."});
  }
}

void checkSpreads(const Survey& survey, const Schema& schema) {
  for (int c = 0; c < schema.width(); ++c) {
    const double range = survey.highest[c] - survey.lowest[c];
    if (range == 0 || (range > 1e-120 && range < 1e120)) continue;
    fail("limit-exceeded",
         {"The values of column '", fact("column", schema[c].name), "' span ", range,
          ", and the limits are 1e-120 and 1e120. Change its unit, or make a far value missing."});
  }
}

}  // namespace mixwell
