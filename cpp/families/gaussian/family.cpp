// The Gaussian family's options and parameters, and what follows from the data before a fit.

#include <algorithm>
#include <cmath>

#include "families/gaussian/factor.hpp"
#include "families/gaussian/floor.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

std::vector<Form> readForms(const Field& covariance, int width, bool chooses) {
  std::vector<Form> forms;
  if (covariance.exists() ? covariance.is("auto") : chooses) {
    for (const Structure& structure : Structure::all(width)) forms.push_back(structure.form());
    return forms;
  }
  if (!covariance.exists()) return {Structure{}.forWidth(width).form()};
  for (const Field& name : covariance.oneOrMore()) {
    const Form form = readStructure(name, width).form();
    if (std::ranges::count(forms, form) == 0) forms.push_back(form);
  }
  return forms;
}

}  // namespace

constinit const GaussianFamily gaussianFamily({.kind = numericKind,
                                               .name = "gaussian",
                                               .options = "covariance regularization",
                                               .parameters = "means covariances",
                                               .prior = "mean shrinkage degreesOfFreedom scale",
                                               .fixed = "means covariances"});

std::unique_ptr<Factor> GaussianFamily::factor(const FactorRequest& request) const {
  return std::make_unique<GaussianFactor>(request);
}

SharedDistributions GaussianFamily::read(const Field& model, const Schema& /*schema*/,
                                         ColumnRange columns) const {
  const int k = countOfMeans(model);
  Matrix means = model["means"].columns(k, columns.width);
  if (!model["covariances"].exists()) model["covariances"].refuse({"a list of matrices"});
  return std::make_shared<GaussianDistributions>(
      Gaussians::from(std::move(means), model["covariances"].covariances(k, columns.width)).value());
}

void GaussianFamily::checkSaved(const Field& saved, const Schema& schema, ColumnRange columns, int k) const {
  const int d = columns.width;
  readStructure(saved["covariance"], d);
  for (int i = 0; saved["candidates"].exists() && i < saved["candidates"].size(); ++i)
    readStructure(saved["candidates"][i]["covariance"], d);
  // The shorthands of `init` are not part of the format.
  for (int j = 0; j < saved["means"].size(k); ++j) {
    std::ignore = saved["means"][j].size(d);
    for (int c = 0; saved["covariances"].size(k) > 0 && c < saved["covariances"][j].size(d); ++c)
      std::ignore = saved["covariances"][j][c].size(d);
  }
  const SharedDistributions distributions = read(saved, schema, columns);
  const Gaussians& gaussians = gaussiansOf(*distributions);
  const Vector span = gaussians.means.rowwise().maxCoeff() - gaussians.means.rowwise().minCoeff();
  for (int j = 0; j < k; ++j) {
    if (span.cwiseProduct(gaussians.precision(j).diagonal().cwiseSqrt()).maxCoeff() > 1e280)
      fail("invalid-model", {"`means` lie too many standard deviations apart to compute with."});
  }
}

Structure readStructure(const Field& name, int width) {
  const auto structure = name.is(Value::Kind::text) ? Structure::named(name.text()) : std::nullopt;
  if (!structure)
    name.refuse({"'full', 'tied', 'diag', 'spherical', 'factor', 'ppca', or a code from 'EII' to 'VVV'"});
  if (name.text().size() == 1 && width > 1)
    name.refuse({"a code of three letters, for more than one column"});
  return structure->forWidth(width);
}

GaussianFactor::GaussianFactor(const FactorRequest& request)
    : EllipticalFactor(
          request, readForms(request.options["covariance"], request.columns.width, request.choosesForm)) {}

int GaussianFactor::checkStart(const Field& parameters) const {
  const int k = countOfMeans(parameters);
  std::ignore = parameters["means"].columns(k, width());
  if (parameters["covariances"].exists()) std::ignore = parameters["covariances"].covariances(k, width());
  return k;
}

void GaussianFactor::prepare(const Profile& profile, int soleCount) {
  Factor::prepare(profile, soleCount);
  const int covariances =
      soleCount > 0 && Structure::of(forms_[0]).orientation == Sharing::variable ? soleCount : 1;
  scarce_ = areScarce(profile, covariances);
  setFloor(varianceFloor(profile, covariances));
  covariance_ = regularCovariance(profile);
  if (prior_) completePrior();
}

/// The defaults are mclust's (Fraley and Raftery 2007). Variational Bayes takes scikit-learn's broader ones.
void GaussianFactor::completePrior() {
  GaussianPrior& prior = prior_.value();
  scaleFollowsCount_ = prior.scale.size() == 0 && !variational_;
  if (prior.mean.size() == 0) prior.mean = profile().mean;
  // The space between far clusters must not count as a component's width, or the prior would join them.
  const Vector narrowing = (2 * profile().localScale.array() / covariance_.diagonal().array().sqrt()).min(1);
  if (prior.shrinkage == 0)
    prior.shrinkage = variational_ ? narrowing.cwiseAbs2().minCoeff() : GaussianPrior::usualShrinkage;
  if (prior.degreesOfFreedom == 0) prior.degreesOfFreedom = width() + (variational_ ? 0 : 2);
  if (prior.scale.size() > 0) return;
  prior.scale = covariance_;
  if (variational_) prior.scale.array() *= narrowing.lazyProduct(narrowing.transpose()).array();
}

SharedDistributions GaussianFactor::unpack(Archive& archive) const {
  return std::make_shared<GaussianDistributions>(archive.read<Gaussians>());
}

}  // namespace mixwell
