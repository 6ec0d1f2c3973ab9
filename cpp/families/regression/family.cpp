// The options of a regression, and what follows from the data before a fit.

#include "families/regression/family.hpp"

#include <array>
#include <cmath>

#include "data/tally.hpp"
#include "families/regression/factor.hpp"
#include "form/notices.hpp"

namespace mixwell {

constinit const RegressionFamily regressionFamily(
    {.kind = regressionGroup,
     .isKind = false,
     .name = "t",
     .impliedBy = "errorDegreesOfFreedom",
     .parameters = "coefficients sigmas errorDegreesOfFreedom response predictors predictorTerms",
     .prior = "strength",
     .fixed = "coefficients sigmas"});

std::unique_ptr<Factor> RegressionFamily::factor(const FactorRequest& request) const {
  return std::make_unique<RegressionFactor>(request);
}

SharedDistributions RegressionFamily::read(const Field& model, const Schema& schema,
                                           ColumnRange columns) const {
  const Response response = Response::of(schema[columns.first]);
  if (response.isNumeric() && !model["sigmas"].exists()) model["sigmas"].refuse({"a list"});
  return Regressions::read(model, columns, Design(schema, &Column::predictor), response);
}

RegressionFactor::RegressionFactor(const FactorRequest& request)
    : LinearFactor(request, &Column::predictor, "coefficients"),
      response_(Response::of(schema()[columns().first])) {
  if (!response_.isNumeric()) return;
  const Field& options = request.options;
  const Field degrees = options["degreesOfFreedom"];
  heavyTails_ = options["family"].exists()
                    ? options["family"].choice(std::array<std::string_view, 2>{"gaussian", "t"}) == 1
                    : degrees.exists() || options["init"]["errorDegreesOfFreedom"].exists();
  if (degrees.exists() && !heavyTails_) clash({"`degreesOfFreedom` needs `family: 't'`."});
  estimatesDegrees_ = heavyTails_ && !degrees.exists();
  if (degrees.exists()) degrees_ = degrees.number(0.1, 1e6);
  const int k = countIn(options["init"]);
  fixedSigmas_ = options["fixed"]["sigmas"].components(k > 0 ? k : maxComponents);
  if (!fixedSigmas_.empty() && !options["init"]["sigmas"].exists())
    clash({"`fixed.sigmas` needs `init.sigmas`."});
  if (const Field floor = options["regularization"]; floor.exists() && !floor.is("auto"))
    regularization_ = floor.number(0);
}

int RegressionFactor::checkStart(const Field& parameters) const {
  return countIn(parameters) > 0 ? Regressions::read(parameters, columns(), design_, response_)->count() : 0;
}

void RegressionFactor::prepare(const Profile& profile, int soleCount) {
  LinearFactor::prepare(profile, soleCount);
  if (const Tally tally(profile.sample, columns().first); response_.isNumeric() && tally.size() > 0) {
    response_.centre = tally.at(0.5);
    response_.scale = tally.size() > 1 ? tally.spread() : 1;
    // Rounding to a step adds the variance step² / 12. Two values alone are no sign of rounding.
    const double floor = regularization_.value_or(tally.size() > 2 ? std::pow(tally.step(), 2) / 12 : 0);
    minSigma_ = std::sqrt(floor) / response_.scale;
  }
  // Below this, the sums of squares have too few digits.
  minSigma_ = std::max(minSigma_, 1e-5);
  pooled_.setZero(design_.size());
  const Quadratic whole = ownSums(*summarize(profile.sample, std::vector<int>(profile.sample.size()), 1), 0);
  pooled_ = solve(whole);
  pooledSigma_ = sigmaAt(whole, pooled_);
  typical_ = whole.sums / std::max(whole[Quadratic::rows], 1e-300);
}

NoiseBox RegressionFactor::noiseBox() const {
  NoiseBox box = LinearFactor::noiseBox();
  if (!response_.isNumeric()) return box;
  const Survey& survey = profile().survey;
  const double margin = minSigma_ * response_.scale;
  NoiseBox own{survey.lowest.segment(columns().first, 1).array() - margin,
               survey.highest.segment(columns().first, 1).array() + margin};
  own.logWidths = (own.highest - own.lowest).array().log();
  own.addTails(survey.rowCount / survey.unit());
  for (Vector NoiseBox::* member :
       {&NoiseBox::lowest, &NoiseBox::highest, &NoiseBox::logWidths, &NoiseBox::margins})
    (box.*member)[0] = (own.*member)[0];
  return box;
}

int RegressionFactor::parameterCount(Form /*form*/, int k) const {
  return static_cast<int>(k * flatRows() - std::ssize(fixed_) * design_.size() - std::ssize(fixedSigmas_));
}

std::shared_ptr<Regressions> RegressionFactor::regressionsWith(Matrix coefficients,
                                                               const Vector& sigmas) const {
  Errors errors{response_.isNumeric() ? sigmas : Vector(),
                Vector::Constant(heavyTails_ ? sigmas.size() : 0, degrees_)};
  return std::make_shared<Regressions>(columns(), design_, std::move(coefficients), response_,
                                       std::move(errors));
}

Task<SharedDistributions> RegressionFactor::startFrom(const Field& parameters, Form /*form*/,
                                                      const Partitioner& /*partition*/) const {
  const std::shared_ptr<Regressions> given = Regressions::read(parameters, columns(), design_, response_);
  const Vector sigmas =
      given->errors.sigmas.size() > 0 ? given->errors.sigmas : Vector::Constant(given->count(), pooledSigma_);
  const std::shared_ptr<Regressions> start = regressionsWith(given->coefficients, sigmas.cwiseMax(minSigma_));
  if (estimatesDegrees_ && given->hasHeavyTails()) start->errors.degrees = given->errors.degrees;
  co_return start;
}

SharedDistributions RegressionFactor::unpack(Archive& archive) const {
  auto terms = archive.read<Design>();
  auto coefficients = archive.read<Matrix>();
  const auto response = archive.read<Response>();
  return std::make_shared<Regressions>(columns(), std::move(terms), std::move(coefficients), response,
                                       archive.read<Errors>());
}

}  // namespace mixwell
