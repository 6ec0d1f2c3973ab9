#include "api/wide_viewing.hpp"

#include <cmath>

#include "numeric/leading_axes.hpp"

namespace mixwell {
namespace {

constexpr int wideAxes = 50;

}  // namespace

Task<Value> WideViewing::call(const std::string& command, Value& input) {
  if (command == "project" || schema_.width() <= maxDenseColumns)
    co_return co_await Viewing::call(command, input);
  Records rows = takeRecords(input, schema_);
  checkSize(rows.size(), rows.width);
  const Survey survey = surveyForAxes(rows);
  checkSpreads(survey, schema_);

  // A missing cell counts as its column's mean, and a constant column has no part in any axis.
  Matrix points = Square(rows.values.data(), rows.width, rows.size()).transpose();
  rows = {};
  Vector origin(points.cols());
  Vector factors(points.cols());
  for (Index c = 0; c < points.cols(); ++c) {
    auto cells = points.col(c).array();
    cells -= survey.lowest[c];
    const double mean = cells.isNaN().select(0, cells).sum() / (cells.size() - cells.isNaN().count());
    cells = cells.isNaN().select(0, cells - mean);
    const double deviation = std::sqrt(cells.square().mean());
    origin[c] = survey.lowest[c] + mean;
    factors[c] = deviation > 0 ? 1 / deviation : 0;
    cells *= factors[c];
  }
  const double total = points.squaredNorm();
  if (total == 0) fail("invalid-data", {"Every column is constant, so there are no principal axes."});
  const Spectrum leading = co_await leadingAxes(points, wideAxes);
  co_return describeAxes(origin, leading.vectors, factors, leading.values / total);
}

}  // namespace mixwell
