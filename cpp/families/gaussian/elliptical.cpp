// The options, floors and moves that elliptical components have in common.

#include "families/gaussian/elliptical.hpp"

#include <algorithm>
#include <cmath>

#include "form/notices.hpp"

namespace mixwell {
namespace {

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

}  // namespace

int countOfMeans(const Field& parameters) {
  const Field means = parameters["means"];
  if (means.size() == 0) means.refuse({"a list of at least one mean"});
  checkCount(means.size(), means);
  return means.size();
}

EllipticalFactor::EllipticalFactor(const FactorRequest& request, std::vector<Form> forms)
    : Factor(request.schema, request.columns),
      forms_(std::move(forms)),
      regularization_(readRegularization(request.options["regularization"])),
      prior_(readPrior(request.options["prior"], width())) {
  readFixed(request.options);
  if (request.options["transform"].is("auto") && prior_ && prior_->mean.size() + prior_->scale.size() > 0)
    clash({"Parameters in `prior` are on the transformed scale, so `transform` must be named, not 'auto'."});
}

void EllipticalFactor::readFixed(const Field& options) {
  const Field init = options["init"];
  const int k = init["means"].exists() ? countOfMeans(init) : maxComponents;
  fixedMeans_ = options["fixed"]["means"].components(k);
  fixedCovariances_ = options["fixed"]["covariances"].components(k);
  if (fixedCovariances_.empty() || !init["means"].exists()) return;
  if (!init["covariances"].exists() && !init["uniquenesses"].exists())
    clash({"`fixed.covariances` needs `init.covariances`."});
  const auto isShared = [](Form form) { return Structure::of(form).has(Sharing::equal); };
  if (std::ssize(fixedCovariances_) < k && std::ranges::any_of(forms_, isShared)) {
    clash(
        {"This `covariance` is shared between components, so `fixed.covariances` must be all of them or "
         "none."});
  }
}

void EllipticalFactor::checkColumns(const Survey& survey, bool iterates) const {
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

void EllipticalFactor::setFloor(const Vector& natural) {
  floor_ = naturalFloor_ = natural;
  if (regularization_) floor_.setConstant(*regularization_ > 0 ? width() : 0, *regularization_);
  guardedFloor_ = floor_;
  for (const Pile& pile : profile().piles) {
    if (needsGuard())
      guardedFloor_[pile.column] = std::max(guardedFloor_[pile.column], pile.spread * pile.spread);
  }
}

NoiseBox EllipticalFactor::noiseBox() const {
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

Matrix EllipticalFactor::startingMeans(const Field& parameters) const {
  const int k = parameters["means"].size();
  Matrix means = parameters["means"].columns(k, width());
  const auto& [centre, scale] = profile().frame;
  if (!((means.colwise() - centre).cwiseAbs().rowwise().maxCoeff().cwiseQuotient(scale).maxCoeff() < 1e30))
    fail("invalid-option", {"A starting mean is more than 1e30 standard deviations from the data."});
  return means;
}

std::string_view EllipticalFactor::causeOfCollapse() const {
  return "its covariance is singular, so the likelihood has no maximum. Use `regularization: 'auto'`, a "
         "smaller `k`, or in a mixture a `prior`.";
}

Form EllipticalFactor::withCommonSpread(Form form) const {
  const Structure tied{Sharing::equal, Sharing::equal,
                       Structure::of(form).diagonal() ? Sharing::identity : Sharing::equal};
  return {tied.forWidth(width()).form().code, form.guarded};
}

Form EllipticalFactor::withOwnShapes(Form form) const {
  const Structure freer{Sharing::variable, Sharing::variable, Structure::of(form).orientation};
  return {freer.forWidth(width()).form().code, form.guarded};
}

}  // namespace mixwell
