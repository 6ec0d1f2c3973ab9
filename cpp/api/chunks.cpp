#include "api/chunks.hpp"

#include <algorithm>
#include <cmath>

#include "models/mixture/search/plan.hpp"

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
    if (!std::isnan(label) && (label < -1 || label >= mostComponents || label != std::floor(label))) {
      fail("invalid-option", {"`", option, "[", fact("row", rowNumber(chunk, labels.size())),
                              "]` must be a component's index, from 0 to ", mostComponents - 1,
                              ", or -1 or null for none, but is ", label, "."});
    }
    labels.push_back(std::isnan(label) ? -1 : static_cast<int>(label));
  }
  return labels;
}

}  // namespace

Names readColumns(const Field& columns) {
  if (columns.size() > mostColumns) {
    fail("limit-exceeded", {"There are ", fact("count", columns.size()), " columns, and the limit is ",
                            fact("limit", mostColumns), ". Choose fewer with `columns`."});
  }
  if (columns.size() == 0) columns.refuse({"a list of at least one name"});
  Names names;
  for (int c = 0; c < columns.size(); ++c) {
    if (std::ranges::find(names, columns[c].text()) != names.end())
      columns[c].refuse({"a name that is not repeated"});
    names.push_back(columns[c].text());
  }
  return names;
}

Names numberedColumns(int width) {
  Value names = Value::list();
  for (int c = 0; c < width; ++c) names.add(sentence({c}));
  return readColumns({names, "invalid-data"});
}

Value describeColumns(const Names& columns) {
  Value list = Value::list();
  for (const std::string& name : columns) list.add(name);
  return list;
}

void checkSize(double rows, int width) {
  if (rows == 0) fail("invalid-data", {"The data has no rows."});
  if (rows * width > mostValues) {
    fail("limit-exceeded",
         {"There are ", fact("count", rows * width), " values (", rows, " rows of ", width,
          "), and the limit is ", fact("limit", mostValues), ". Use fewer rows, or `fitStream`."});
  }
}

void refuseCell(const Value& chunk, const Names& columns, std::size_t cell,
                std::initializer_list<Phrase> cause) {
  fail("invalid-data", {"Row ", fact("row", rowNumber(chunk, cell / columns.size())), ", column '",
                        fact("column", columns[cell % columns.size()]), "' ", sentence(cause)});
}

Records takeRecords(Value& chunk, const Names& columns) {
  const char* const weights = chunk.find("sampleWeights") != nullptr ? "sampleWeights" : "rowWeights";
  Records records{static_cast<int>(columns.size()), chunk.takeNumbers("values"), chunk.takeNumbers(weights),
                  takeLabels(chunk, "labels", "labels"), takeLabels(chunk, "startLabels", "init.labels")};
  const std::vector<double>& values = records.values;
  // A finite sum clears every cell at once.
  if (!std::isfinite(Eigen::Map<const Vector>(values.data(), std::ssize(values)).sum())) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isinf(values[i]))
        refuseCell(chunk, columns, i, {"is infinite. Use NaN or null for a missing cell."});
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

Records rescaled(Records rows, const Value& chunk, const Names& columns,
                 const std::vector<Transform>& transforms) {
  for (int c = 0; c < rows.width; ++c) {
    const Transform transform = transforms[c];
    for (std::size_t i = c; transform != Transform::none && i < rows.values.size(); i += rows.width) {
      if (rows.values[i] <= lowerLimit(transform)) {
        refuseCell(chunk, columns, i,
                   {"is ", rows.values[i], ", but the model's transform '",
                    transformNames.at(static_cast<int>(transform)), "' needs values above ",
                    lowerLimit(transform), "."});
      }
      rows.values[i] = applyTransform(transform, rows.values[i]);
    }
  }
  return rows;
}

void checkHaveValues(const Survey& survey, const Names& columns) {
  for (int c = 0; c < std::ssize(columns); ++c) {
    if (std::isinf(survey.lowest[c]))
      fail("invalid-data",
           {"Column '", fact("column", columns[c]), "' has no values. Leave it out with `columns`."});
  }
}

void checkSpreads(const Survey& survey, const Names& columns) {
  for (int c = 0; c < std::ssize(columns); ++c) {
    const double range = survey.highest[c] - survey.lowest[c];
    if (range == 0 || (range > 1e-120 && range < 1e120)) continue;
    fail("limit-exceeded",
         {"The values of column '", fact("column", columns[c]), "' span ", range,
          ", and the limits are 1e-120 and 1e120. Change its unit, or make a far value missing."});
  }
}

}  // namespace mixwell
