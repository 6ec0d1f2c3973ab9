#include "api/models/hmm_form.hpp"

#include <algorithm>
#include <cmath>

#include "api/mixture/request.hpp"
#include "api/mixture/saved.hpp"
#include "api/models/saved.hpp"
#include "models/hmm/starts.hpp"

namespace mixwell {
namespace {

Vector readChances(const Field& field, int k) {
  const Vector chances = field.vector(k, 0, 1);
  const double excess = std::abs(chances.sum() - 1);
  if (excess > 1e-6) field.refuse({"chances that sum to 1, not to ", chances.sum()});
  // Chances that sum to 1 already are kept to the bit.
  return (chances.array() > 0)
      .select((chances / (excess > 1e-12 ? chances.sum() : 1)).cwiseMax(leastChance), 0);
}

/// Unless it must be `whole`, what is left out is even.
Matrix readChain(const Field& field, int k, bool whole) {
  Matrix chain = evenChain(k, 0);
  for (int i = 0; (whole || field["transition"].exists()) && i < field["transition"].size(k); ++i)
    chain.col(i) = readChances(field["transition"][i], k);
  if (whole || field["initial"].exists()) chain.col(k) = readChances(field["initial"], k);
  return chain;
}

}  // namespace

bool beginsFromShares(const Field& options) {
  const Field lengths = options["lengths"];
  return !options["init"]["initial"].exists() && (!lengths.exists() || lengths.size() == 1);
}

Task<Matrix> chainForMethods(const Field& saved, Matrix chain) {
  const auto k = static_cast<int>(chain.rows());
  const Field options = saved["options"];
  if (saved["shares"].exists()) {
    chain.col(k) = readChances(saved["shares"], k);
  } else if (beginsFromShares(options)) {
    const auto length = static_cast<int>(std::clamp<double>(saved["rowCount"].number(), 1, mostValues));
    chain.col(k) = co_await expectedShares(chain, length);
  }
  // Only a 0 that the fit was given forbids a move.
  co_return (readChain(options["init"], k, false).array() > 0).select(chain.cwiseMax(leastChance), chain);
}

HmmParameters readHmm(const Field& field, int width, const Matrix& covariance) {
  const auto wanted = [&](std::string_view name) { return covariance.size() == 0 || field[name].exists(); };
  const GivenStart given = GivenStart::read(field, width);
  const auto k = static_cast<int>(given.means.cols());
  const Matrix chain = readChain(field, k, covariance.size() == 0);
  // A constant column may be as large as it likes. What is squared is the distance from one state to another.
  checkMagnitude(field["means"], (given.means.colwise() - given.means.col(0)).cwiseAbs2());
  if (wanted("covariances")) checkMagnitude(field["covariances"], given.covariances);
  if (given.noise == 1) field["noise"].refuse({"below 1"});
  return {chain,
          {Vector::Constant(k, (1 - given.noise) / k),
           wanted("covariances")
               ? Gaussians::from(given.means, field["covariances"].covariances(k, width)).value()
               : Gaussians::alike(given.means, covariance),
           given.noise,
           given.noise > 0 && covariance.size() == 0 ? readBox(field["noiseBox"], width) : NoiseBox{}}};
}

void describeHmm(const HmmParameters& parameters, const std::vector<int>& order, Value& record) {
  const int k = parameters.count();
  const Matrix chain = parameters.chain(order, Eigen::placeholders::all);
  const Gaussians gaussians = parameters.emissions.gaussians.select(order);
  record.setNumber("k", k);
  record.set("initial", Vector(chain.col(k)));
  record.set("transition", Value::ofColumns(selectColumns(chain, order)));
  record.set("means", Value::ofColumns(gaussians.means));
  record.set("covariances", Value::ofSquares(gaussians.covariances, gaussians.width()));
  if (parameters.emissions.noise > 0) describeNoise(parameters.emissions, record);
}

std::vector<int> asTheyAre(int count) { return ascendingOrder(std::vector<double>(count)); }

std::vector<MissingCode> readCodes(const Field& model, const Names& columns) {
  const Field listed = model["missingCodes"];
  const std::vector<std::string_view> names(columns.begin(), columns.end());
  std::vector<MissingCode> codes;
  for (int i = 0; listed.exists() && i < listed.size(); ++i)
    codes.push_back({listed[i]["column"].choice(names), listed[i]["value"].number()});
  return codes;
}

void describeCodes(const std::vector<MissingCode>& codes, const Names& columns, Value& record) {
  if (codes.empty()) return;
  Value listed = Value::list();
  for (const auto& [column, value] : codes) {
    Value code = Value::record();
    code.set("column", columns[column]);
    code.setNumber("value", value);
    listed.add(std::move(code));
  }
  record.set("missingCodes", std::move(listed));
}

void copyHmm(const Field& saved, int width, Value& copy) {
  const HmmParameters parameters = readHmm(saved, width);
  std::ignore = saved["means"].size(saved["k"].integer(1));
  describeHmm(parameters, asTheyAre(parameters.count()), copy);
  if (saved["shares"].exists()) copy.set("shares", readChances(saved["shares"], parameters.count()));
  const Names columns = readColumns(saved["columns"]);
  describeCodes(readCodes(saved, columns), columns, copy);
  // The methods read these two.
  std::ignore = beginsFromShares(saved["options"]);
  std::ignore = readChain(saved["options"]["init"], parameters.count(), false);
  copy.set("covariance", readStructure(saved["covariance"], width).code(width));
}

}  // namespace mixwell
