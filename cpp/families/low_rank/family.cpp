// The parameters of components of low rank as the caller writes them, and what follows from the data.

#include "families/low_rank/family.hpp"

#include <algorithm>
#include <cmath>

#include "families/gaussian/factor.hpp"
#include "families/gaussian/floor.hpp"
#include "families/low_rank/factor.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

/// The components of `means`, `uniquenesses` and any `loadings`.
std::vector<LowRank> readLowRank(const Field& parameters, int width) {
  const int k = countOfMeans(parameters);
  const Matrix means = parameters["means"].columns(k, width);
  const Field loadings = parameters["loadings"];
  const Field uniquenesses = parameters["uniquenesses"];
  if (!uniquenesses.exists()) uniquenesses.refuse({"a list of ", width, " variances for each component"});
  const int rank =
      loadings.exists() && loadings.size(k) > 0 && loadings[0].size(width) > 0 ? loadings[0][0].size() : 0;
  if (rank > maxDenseColumns) loadings[0][0].refuse({"a list of at most ", maxDenseColumns, " numbers"});
  std::vector<LowRank> components;
  for (int j = 0; j < uniquenesses.size(k); ++j) {
    const Vector variances = uniquenesses[j].vector(width, 1e-300, 1e300);
    auto own = LowRank::from(
        means.col(j), rank > 0 ? loadings[j].columns(width, rank).transpose() : Matrix(width, 0), variances);
    if (!own || own->information.trace() > 1e15) {
      fail(parameters.code(), {"`", uniquenesses.path(), "` of component ", fact("component", j),
                               " are too small beside its `loadings` to compute with."});
    }
    own->oriented = true;
    components.push_back(std::move(*own));
  }
  return components;
}

bool hasLowRankParameters(const Field& parameters) {
  return parameters["loadings"].exists() || parameters["uniquenesses"].exists();
}

}  // namespace

constinit const LowRankFamily lowRankGaussianFamily({.kind = numericKind,
                                                     .name = "gaussian",
                                                     .options = "covariance regularization factors",
                                                     .parameters = "loadings uniquenesses"});

constinit const LowRankFamily lowRankStudentFamily(
    {.kind = numericKind,
     .name = "t",
     .impliedBy = "degreesOfFreedom",
     .options = "covariance regularization factors degreesOfFreedom parameterExpansion"});

int LowRankFamily::priority(const Field& options, ColumnRange columns) const {
  const Field covariance = options["covariance"];
  bool wanted =
      columns.width > maxDenseColumns || options["factors"].exists() || hasLowRankParameters(options);
  if (!covariance.exists()) return wanted || hasLowRankParameters(options["init"]) ? 1 : -1;
  for (const Field& name : covariance.oneOrMore()) wanted = wanted || name.is("factor") || name.is("ppca");
  return wanted ? 1 : -1;
}

std::unique_ptr<Factor> LowRankFamily::factor(const FactorRequest& request) const {
  return std::make_unique<LowRankFactor>(request, isStudent());
}

SharedDistributions LowRankFamily::read(const Field& model, const Schema& /*schema*/,
                                        ColumnRange columns) const {
  std::vector<LowRank> components = readLowRank(model, columns.width);
  Vector degrees = isStudent() ? readDegrees(model, static_cast<int>(components.size())) : Vector();
  return std::make_shared<LowRankDistributions>(std::move(components), std::move(degrees));
}

void LowRankFamily::checkSaved(const Field& saved, const Schema& /*schema*/, ColumnRange columns,
                               int k) const {
  const int d = columns.width;
  const auto hasFactors = [&](const Field& record) {
    const Field name = record["covariance"];
    if (!name.is("factor") && !name.is("ppca") && !readStructure(name, d).diagonal())
      name.refuse({"'factor', 'ppca' or a diagonal structure"});
    return name.is("factor") || name.is("ppca");
  };
  const std::vector<LowRank> components = readLowRank(saved, d);
  if (const int rank = components[0].rank(); hasFactors(saved) != (rank > 0)) {
    saved["loadings"].refuse({rank > 0 ? "left out of a diagonal structure" : "a list of matrices"});
  } else if (saved["factors"].exists()) {
    std::ignore = saved["factors"].integer(rank, rank);
  }
  for (int i = 0; saved["candidates"].exists() && i < saved["candidates"].size(); ++i)
    hasFactors(saved["candidates"][i]);
  const int shown = d <= maxDenseColumns ? d : 0;
  for (int j = 0; j < saved["means"].size(k); ++j) {
    std::ignore = saved["means"][j].size(d);
    if (saved["covariances"].size(k) > 0) std::ignore = saved["covariances"][j].columns(shown, shown);
    const LowRank& own = components[j];
    if (!((own.mean - components[0].mean).cwiseAbs2().cwiseQuotient(own.uniquenesses).sum() < 1e280))
      fail("invalid-model", {"`means` lie too many standard deviations apart to compute with."});
  }
}

LowRankFactor::LowRankFactor(const FactorRequest& request, bool student)
    : EllipticalFactor(request, readForms(request)) {
  if (student) degrees_.emplace(request.options);
  const Field init = request.options["init"];
  const bool hasFactors = std::ranges::max(forms_, {}, &Form::rank).rank > 0;
  const Field k = request.options["k"];
  isFactorAnalysis_ = hasFactors && k.is(Value::Kind::number) && k.number() == 1;
  if (fixedCovariances_.empty() || !init["means"].exists() || !hasFactors) return;
  if (!init["loadings"].exists() || forms_.size() > 1 ||
      readLowRank(init, width())[0].rank() != forms_[0].rank)
    clash({"With factors, `fixed.covariances` needs `init.uniquenesses`, and `init.loadings` of that many."});
}

int LowRankFactor::checkStart(const Field& parameters) const {
  const int k = countOfMeans(parameters);
  std::ignore = parameters["means"].columns(k, width());
  if (hasLowRankParameters(parameters)) {
    readLowRank(parameters, width());
  } else if (parameters["covariances"].exists()) {
    if (width() > maxDenseColumns)
      parameters["covariances"].refuse({"left out past ", maxDenseColumns, " columns. Give `uniquenesses`"});
    std::ignore = parameters["covariances"].covariances(k, width());
  }
  if (degrees_ && parameters["degreesOfFreedom"].exists()) readDegrees(parameters, k);
  return k;
}

void LowRankFactor::prepare(const Profile& profile, int soleCount) {
  // Whitening takes out this many of the table's principal axes, at least.
  constexpr int whitenedRank = 8;
  Factor::prepare(profile, soleCount);
  // No covariance has to span the columns, so few rows are no reason for a higher floor.
  setFloor(varianceFloor(profile, 0));
  if (width() > maxDenseColumns) return;
  const int rank = std::min(width() - 1, std::max(whitenedRank, forms_[0].rank));
  whitened_ = LowRank::approximating(profile.frame.centre, withRidge(regularCovariance(profile)), rank);
}

Task<SharedDistributions> LowRankFactor::startFrom(const Field& parameters, Form form,
                                                   const Partitioner& partition) const {
  const Matrix means = startingMeans(parameters);
  const auto k = static_cast<int>(means.cols());
  std::vector<LowRank> given;
  if (hasLowRankParameters(parameters)) {
    given = readLowRank(parameters, width());
  } else if (parameters["covariances"].exists()) {
    const Matrix covariances = parameters["covariances"].covariances(k, width());
    for (int j = 0; j < k; ++j)
      given.push_back(LowRank::approximating(means.col(j), square(covariances, j, width()), form.rank));
  } else {
    // The spread of the rows about their nearest mean, and a little of the whole, which keeps it regular.
    given.assign(k, metricOf(Metric::local));
    for (int j = 0; j < k; ++j) given[j].mean = means.col(j);
    SharedStatistics nearest = co_await partition(std::make_shared<LowRankDistributions>(given, Vector()));
    auto& statistics = as<LowRankStatistics>(nearest.edit());
    for (int j = 0; j < k; ++j) statistics.moments[j].recentre(means.col(j));
    const Vector variances = statistics.pooled().squares + 1e-6 * profile().localScale.cwiseAbs2();
    for (LowRank& own : given) own = LowRank::from(own.mean, own.loadings, variances).value();
  }

  // The closest components that have the form and respect the floor.
  const LowRankDistributions asGiven(given, {});
  for (LowRank& own : given) {
    if (own.rank() != form.rank) setRank(own, form);
  }
  const Vector weights = parameters["weights"].exists() ? parameters["weights"].vector(k) : Vector::Ones(k);
  auto fitted = completed(given, weights.cwiseMax(1e-30), &asGiven, form, false);
  if (!fitted) fail("collapsed", {"A component collapsed: ", causeOfCollapse()});
  for (int j = 0; j < k; ++j) {
    // Those that do so already are kept to the bit.
    const LowRank& own = asGiven.components[j];
    const Vector ratios = (*fitted)[j].uniquenesses.cwiseQuotient(own.uniquenesses);
    if (own.rank() == form.rank && (ratios.array() - 1).abs().maxCoeff() < 1e-12) (*fitted)[j] = own;
  }
  co_return std::make_shared<LowRankDistributions>(std::move(*fitted),
                                                   degrees_ ? degrees_->startFrom(parameters, k) : Vector());
}

void LowRankFactor::useConjugatePrior(const Field& /*options*/) {
  clash({"`algorithm: 'variational'` cannot be used with `covariance: 'factor'` or 'ppca', or past ",
         maxDenseColumns,
         " columns: its prior is for whole covariances. Use `prior`, and let `k` be chosen."});
}

}  // namespace mixwell
