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

std::optional<double> readRegularization(const Field& floor) {
  if (!floor.exists() || floor.is("auto")) return std::nullopt;
  if (!floor.is(Value::Kind::number)) floor.refuse({"a least variance, 0, or 'auto'"});
  return floor.number(0);
}

std::optional<GaussianPrior> readPrior(const Field& field, int width) {
  if (!field.is(Value::Kind::record))
    return field.exists() && field.flag() ? std::optional(GaussianPrior{}) : std::nullopt;
  GaussianPrior prior;
  if (field["mean"].exists()) prior.mean = field["mean"].vector(width);
  if (field["shrinkage"].exists()) prior.shrinkage = field["shrinkage"].positive();
  if (const Field degrees = field["degreesOfFreedom"]; degrees.exists()) {
    if (degrees.number() <= width - 1) degrees.refuse({"above ", width - 1});
    prior.degreesOfFreedom = degrees.number();
  }
  if (field["scale"].exists()) prior.scale = field["scale"].covariance(width);
  return prior;
}

int countOfMeans(const Field& parameters) {
  const Field means = parameters["means"];
  if (means.size() == 0) means.refuse({"a list of at least one mean"});
  checkCount(means.size(), means);
  return means.size();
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
  if (!structure) name.refuse({"'full', 'tied', 'diag', 'spherical', or a code from 'EII' to 'VVV'"});
  if (name.text().size() == 1 && width > 1)
    name.refuse({"a code of three letters, for more than one column"});
  return structure->forWidth(width);
}

GaussianFactor::GaussianFactor(const FactorRequest& request)
    : Factor(request.schema, request.columns),
      forms_(readForms(request.options["covariance"], width(), request.choosesForm)),
      regularization_(readRegularization(request.options["regularization"])),
      prior_(readPrior(request.options["prior"], width())) {
  readFixed(request.options);
  if (request.options["transform"].is("auto") && prior_ && prior_->mean.size() + prior_->scale.size() > 0)
    clash({"Parameters in `prior` are on the transformed scale, so `transform` must be named, not 'auto'."});
}

void GaussianFactor::readFixed(const Field& options) {
  const Field init = options["init"];
  const int k = init["means"].exists() ? countOfMeans(init) : maxComponents;
  fixedMeans_ = options["fixed"]["means"].components(k);
  fixedCovariances_ = options["fixed"]["covariances"].components(k);
  if (fixedCovariances_.empty() || !init["means"].exists()) return;
  if (!init["covariances"].exists()) clash({"`fixed.covariances` needs `init.covariances`."});
  const auto isShared = [](Form form) { return Structure::of(form).has(Sharing::equal); };
  if (std::ssize(fixedCovariances_) < k && std::ranges::any_of(forms_, isShared)) {
    clash(
        {"This `covariance` is shared between components, so `fixed.covariances` must be all of them or "
         "none."});
  }
}

int GaussianFactor::checkStart(const Field& parameters) const {
  const int k = countOfMeans(parameters);
  std::ignore = parameters["means"].columns(k, width());
  if (parameters["covariances"].exists()) std::ignore = parameters["covariances"].covariances(k, width());
  return k;
}

void GaussianFactor::checkColumns(const Survey& survey, bool iterates) const {
  const auto isSpherical = [](Form form) { return Structure::of(form).shape == Sharing::identity; };
  if (regularization_ != 0.0 || !iterates || fixesAny() || prior_ || std::ranges::any_of(forms_, isSpherical))
    return;
  for (int c = 0; c < width(); ++c) {
    if (survey.lowest[c] < survey.highest[c]) continue;
    fail("collapsed",
         {"Column '", fact("column", schema()[c].name),
          "' is constant, so every covariance is singular. Leave it out, or use `regularization: 'auto'`."});
  }
}

void GaussianFactor::prepare(const Profile& profile, int soleCount) {
  Factor::prepare(profile, soleCount);
  const int covariances =
      soleCount > 0 && Structure::of(forms_[0]).orientation == Sharing::variable ? soleCount : 1;
  scarce_ = areScarce(profile, covariances);
  floor_ = naturalFloor_ = varianceFloor(profile, covariances);
  if (regularization_) floor_.setConstant(*regularization_ > 0 ? width() : 0, *regularization_);
  guardedFloor_ = floor_;
  for (const Pile& pile : profile.piles) {
    if (needsGuard())
      guardedFloor_[pile.column] = std::max(guardedFloor_[pile.column], pile.spread * pile.spread);
  }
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
  if (prior.shrinkage == 0) prior.shrinkage = variational_ ? narrowing.cwiseAbs2().minCoeff() : 0.01;
  if (prior.degreesOfFreedom == 0) prior.degreesOfFreedom = width() + (variational_ ? 0 : 2);
  if (prior.scale.size() > 0) return;
  prior.scale = covariance_;
  if (variational_) prior.scale.array() *= narrowing.lazyProduct(narrowing.transpose()).array();
}

NoiseBox GaussianFactor::noiseBox() const {
  const Survey& survey = profile().survey;
  NoiseBox box{survey.lowest.head(width()), survey.highest.head(width()), Vector(width())};
  for (int c = 0; c < width(); ++c) {
    // Where a column has no freedom, noise is as narrow as the components, or it could never compete.
    if (profile().isConstant(c) || std::ranges::count(profile().dependentColumns, c) > 0) {
      box.logWidths[c] = 0.5 * (logTwoPi + std::log((floor_.size() > 0 ? floor_ : naturalFloor_)[c]));
      continue;
    }
    box.logWidths[c] = std::log(box.highest[c] - box.lowest[c] + profile().step[c]);
    box.lowest[c] -= profile().step[c] / 2;
    box.highest[c] += profile().step[c] / 2;
  }
  box.addTails(survey.rowCount / survey.unit());
  return box;
}

SharedDistributions GaussianFactor::unpack(Archive& archive) const {
  return std::make_shared<GaussianDistributions>(archive.read<Gaussians>());
}

}  // namespace mixwell
