#include "api/viewing.hpp"

#include <algorithm>
#include <cmath>

#include "families/gaussian/floor.hpp"

namespace mixwell {
namespace {

/// The eigenvectors of the correlation matrix.
Value principalAxes(const Records& rows) {
  Survey survey = surveyForAxes(rows);
  const Profile profile = Profile::of(std::move(survey), rows);
  const Matrix covariance = regularCovariance(profile);
  Vector factors = covariance.diagonal().cwiseSqrt().cwiseInverse();
  Matrix correlation = covariance.cwiseProduct(factors.lazyProduct(factors.transpose()));
  for (int c = 0; c < rows.width; ++c) {
    if (profile.isConstant(c)) correlation(c, c) = 1e-12;
  }
  const Spectrum own = spectrum(correlation);
  return describeAxes(profile.mean, own.vectors.rowwise().reverse(), factors,
                      own.values.reverse() / own.values.sum());
}

/// A missing cell counts as the origin's.
Value project(Records rows, const Projection& projection) {
  Square cells(rows.values.data(), rows.width, rows.size());
  cells.colwise() -= projection.origin;
  std::ranges::replace_if(rows.values, [](double cell) { return std::isnan(cell); }, 0);
  return Value::bulk(product(projection.axes.transpose(), cells));
}

}  // namespace

Survey surveyForAxes(const Records& rows) {
  Survey survey = Survey::of(Rows(rows), rows.width);
  if (!survey.lowest.allFinite())
    fail("invalid-data", {"A column has no values, so there are no principal axes."});
  return survey;
}

Value describeAxes(const Vector& origin, Matrix axes, const Vector& factors, const Vector& explained) {
  for (Index a = 0; a < axes.cols(); ++a) {
    const double sign = axes.col(a).maxCoeff() >= -axes.col(a).minCoeff() - 1e-9 ? 1 : -1;
    axes.col(a) = sign * axes.col(a).cwiseProduct(factors);
  }
  Value answer = Value::record();
  answer.set("origin", origin);
  answer.set("axes", Value::ofColumns(axes));
  answer.set("explained", explained);
  return answer;
}

Projection Projection::read(const Field& projection, int width) {
  const Field axes = projection["axes"];
  if (axes.size() == 0 || axes.size() > maxDenseColumns)
    axes.refuse({"a list of 1 to ", maxDenseColumns, " axes"});
  return {projection["origin"].vector(width), axes.columns(axes.size(), width)};
}

Task<Value> Viewing::call(const std::string& command, Value& input) {
  Records rows = takeNumbers(input, schema_);
  if (command == "project") {
    const Projection projection = Projection::read(Field(input, "invalid-option")["projection"], rows.width);
    co_return project(std::move(rows), projection);
  }
  checkSize(rows.size(), rows.width);
  co_return principalAxes(rows);
}

}  // namespace mixwell
