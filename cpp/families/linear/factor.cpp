#include "families/linear/factor.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "form/notices.hpp"

namespace mixwell {

Matrix readCoefficients(const Field& lists, const Design& design) {
  if (lists.size() == 0) lists.refuse({"a list with the coefficients of each component"});
  checkCount(lists.size(), lists);
  Matrix coefficients = lists.columns(lists.size(), design.size());
  if (coefficients.cwiseAbs().maxCoeff() > 1e150) lists.refuse({"numbers between -1e150 and 1e150"});
  return coefficients;
}

LinearFactor::LinearFactor(const FactorRequest& request, int Column::* role, const char* name)
    : Factor(request.schema, request.columns),
      design_(request.schema, role),
      name_(name),
      strength_(readPriorStrength(request.options["prior"])) {
  const int k = countIn(request.options["init"]);
  fixed_ = request.options["fixed"][name].components(k > 0 ? k : maxComponents);
  if (k == 0 && !fixed_.empty()) clash({"`fixed.", name, "` needs `init.", name, "`."});
}

int LinearFactor::countIn(const Field& parameters) const {
  return parameters[name_].exists() ? static_cast<int>(readCoefficients(parameters[name_], design_).cols())
                                    : 0;
}

void LinearFactor::checkColumns(const Survey& survey, bool /*iterates*/) const {
  for (int c = columns().first; c < columns().end(); ++c) {
    if (!schema()[c].isGiven() || survey.lowest[c] < survey.highest[c]) continue;
    fail("invalid-data",
         {"Column '", fact("column", schema()[c].name),
          "' is constant, so its coefficient cannot be told from the intercept. Leave it out."});
  }
}

void LinearFactor::prepare(const Profile& profile, int soleCount) {
  Factor::prepare(profile, soleCount);
  design_.standardize(profile.sample);
  reach_ = design_.reach(profile.survey.lowest, profile.survey.highest);
}

/// A column that is given has no density, and its margins are so wide that no row lies outside them.
NoiseBox LinearFactor::noiseBox() const {
  NoiseBox box = Factor::noiseBox();
  for (int c = 0; c < width(); ++c) {
    if (!schema()[columns().first + c].isGiven()) continue;
    box.logWidths[c] = 0;
    box.margins[c] = 1e300;
  }
  return box;
}

double LinearFactor::givenRows() const {
  const Matrix terms = design_.termsOf(profile().sample);
  std::set<std::vector<double>> distinct;
  for (const auto row : terms.rowwise()) distinct.emplace(row.begin(), row.end());
  return static_cast<double>(distinct.size());
}

double LinearFactor::logPrior(const Distributions& distributions) const {
  double total = 0;
  for (int j = 0; j < distributions.count() && strength_ > 0; ++j)
    total += as<LinearDistributions>(distributions).varyingPartOfQ(j, {typical_, design_.size()});
  return strength_ * total / distributions.count();
}

Quadratic LinearFactor::posteriorOf(const FactorStatistics& statistics, int j) const {
  return {sumsOf(statistics)[0].col(j) + strength_ / statistics.count() * typical_, design_.size()};
}

std::shared_ptr<SumStatistics> LinearFactor::leastSquares(
    const Records& rows, const std::vector<int>& labels, int k,
    const std::function<std::pair<double, double>(const double* row)>& weightAndResponse) const {
  auto statistics = std::make_shared<SumStatistics>();
  statistics->rows.setZero(k);
  std::vector each(k, Quadratic{Vector::Zero(Quadratic::sizeFor(design_.size())), design_.size()});
  Matrix totals = Matrix::Zero(design_.size(), k);
  for (int i = 0; i < std::ssize(labels); ++i) {
    if (labels[i] < 0) continue;
    statistics->rows[labels[i]] += rows.weight(i);
    const auto [weight, response] = weightAndResponse(rows.row(i).data());
    if (std::isnan(response)) continue;
    const Vector terms = design_.termsAt(rows.row(i).data());
    Quadratic& own = each[labels[i]];
    own[Quadratic::rows] += rows.weight(i);
    own[Quadratic::squares] += rows.weight(i) * weight * response * response;
    own.b() += rows.weight(i) * weight * response * terms;
    addOuterProduct(own.gram(), rows.weight(i) * weight, terms);
    totals.col(labels[i]) += rows.weight(i) * terms;
  }
  statistics->sums = {Matrix::NullaryExpr(Quadratic::sizeFor(design_.size()), k,
                                          [&](Index place, Index j) { return each[j].sums[place]; }),
                      totals};
  return statistics;
}

/// The terms are standardized, so a coefficient of 9 is a factor of 8,000 in the odds for each standard
/// deviation.
void LinearFactor::warnOfSeparation(const Matrix& logOdds, Value& warnings) const {
  if (strength_ > 0 || fixesAny() || logOdds.cwiseAbs().maxCoeff() < 9) return;
  warn(warnings, "separation",
       {"Some `", name_,
        "` are so large that the data may set no bound on them, as when a column decides the outcome. "
        "`prior: true` keeps them finite."});
}

/// A term that is constant in the sample may yet vary in other rows.
void LinearFactor::warnOfColumns(Value& warnings) const {
  const Matrix terms = design_.termsOf(profile().sample);
  for (const int term : findDependentColumns(product(terms.transpose(), terms))) {
    if (terms.col(term).minCoeff() == terms.col(term).maxCoeff()) continue;
    warn(warnings, "collinear-columns",
         {"Column '", fact("column", schema()[design_.columnOf(term)].name),
          "' is collinear: it follows from the columns before it, so its coefficients mean nothing. Leave it "
          "out."});
  }
}

}  // namespace mixwell
