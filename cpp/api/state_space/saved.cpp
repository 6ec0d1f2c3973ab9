#include "api/state_space/saved.hpp"

#include <array>

#include "api/saved.hpp"
#include "data/schema.hpp"

namespace mixwell {
namespace {

constexpr int maxStates = 64;

void checkStates(int states) {
  if (states <= maxStates) return;
  fail("limit-exceeded", {"The model has ", fact("count", states), " states, and the limit is ",
                          fact("limit", maxStates), "."});
}

/// A covariance in which a variance may be 0, if its whole row and column are.
Matrix readSemidefinite(const Field& field, int size) {
  Matrix matrix = field.columns(size, size);
  checkMagnitude(field, matrix);
  const auto regression = Regression::from({}, matrix);
  const Vector deviations = matrix.diagonal().cwiseAbs().cwiseSqrt();
  const Matrix slack = 1e-6 * product(deviations, deviations.transpose());
  if (!regression || ((regression->covariance() - matrix).cwiseAbs().array() > slack.array()).any()) {
    field.refuse({"symmetric and positive definite, apart from rows and columns of zeros"});
  }
  return matrix;
}

/// The numbers must be in range, and so must the products that the filter's first step makes of them.
void checkMagnitudes(const Field& field, const Blueprint& blueprint) {
  checkMagnitude(field["observationCovariance"], blueprint.observationCovariance);
  checkMagnitude(field["offset"], blueprint.offset);
  checkMagnitude(field["initialMean"], blueprint.initialMean);
  const auto checkFactor = [&](std::string_view name, const Matrix& factor) {
    checkMagnitude(field[name], factor);
    for (const Matrix* covariance : {&blueprint.processCovariance, &blueprint.initialCovariance}) {
      if (covariance->size() > 0) checkMagnitude(field[name], congruence(*covariance, factor.transpose()));
    }
  };
  checkFactor("transition", blueprint.transition);
  checkFactor("observation", blueprint.observation);
}

}  // namespace

Blueprint readMatrices(const Field& field, int width, bool whole) {
  const auto wanted = [&](std::string_view name) { return whole || field[name].exists(); };
  const Field transition = field["transition"];
  const int m = transition.is(Value::Kind::number) ? 1 : transition.size();
  if (m == 0) transition.refuse({"a list of at least one row"});
  checkStates(m);
  Blueprint blueprint{.transition = transition.columns(m, m).transpose(),
                      .observation = field["observation"].columns(width, m).transpose()};
  blueprint.model.process.learnsCoefficients = blueprint.model.sensor.learnsCoefficients = false;
  if (wanted("processCovariance"))
    blueprint.processCovariance = readSemidefinite(field["processCovariance"], m);
  if (wanted("observationCovariance"))
    blueprint.observationCovariance = field["observationCovariance"].covariance(width);
  if (wanted("offset")) blueprint.offset = field["offset"].vector(width);
  if (wanted("initialMean")) blueprint.initialMean = field["initialMean"].vector(m);
  if (field["initialCovariance"].exists())
    blueprint.initialCovariance = readSemidefinite(field["initialCovariance"], m);
  checkMagnitudes(field, blueprint);
  return blueprint;
}

Blueprint readBlueprint(const Field& model, int width) {
  if (model.is(Value::Kind::record)) {
    // A snapshot or a model will do as a start.
    if (!model["logLikelihood"].exists()) {
      model.allow(
          "transition observation processCovariance observationCovariance offset initialMean "
          "initialCovariance");
    }
    return readMatrices(model, width, false);
  }
  constexpr std::array<std::string_view, 3> presets{"level", "trend", "ar1"};
  if (!model.is(Value::Kind::text)) model.refuse({"'level', 'trend', 'ar1' or an object of matrices"});
  Blueprint blueprint = Blueprint::of(static_cast<Blueprint::Preset>(model.choice(presets)), width);
  checkStates(static_cast<int>(blueprint.transition.rows()));
  return blueprint;
}

void readWhatIsLearnt(const Field& options, Blueprint& blueprint) {
  auto& [process, sensor] = blueprint.model;
  if (const Field learn = options["learn"]; learn.exists()) {
    constexpr std::array<std::string_view, 4> names{"transition", "observation", "processCovariance",
                                                    "observationCovariance"};
    const std::array flags{&process.learnsCoefficients, &sensor.learnsCoefficients, &process.learnsNoise,
                           &sensor.learnsNoise};
    for (bool* flag : flags) *flag = false;
    for (int i = 0; i < learn.size(); ++i) *flags.at(learn[i].choice(names)) = true;
  }
  if (const Field covariance = options["covariance"]; covariance.exists()) {
    process.diagonal = sensor.diagonal =
        covariance.choice(std::array<std::string_view, 2>{"full", "diag"}) == 1;
  }
  const auto check = [](const RegressionRules& rules, const Matrix& given, std::string_view name) {
    if (!rules.learnsNoise && given.size() == 0)
      fail("incompatible-options", {"`learn` leaves out '", name, "', so `model.", name, "` must be given."});
    if (rules.learnsNoise && rules.diagonal && given.size() > 0 && !given.isDiagonal(0))
      fail("incompatible-options", {"`covariance` is 'diag', so `model.", name, "` must be diagonal."});
  };
  check(process, blueprint.processCovariance, "processCovariance");
  check(sensor, blueprint.observationCovariance, "observationCovariance");
}

void describeStateSpace(const StateSpaceParameters& parameters, Value& record) {
  record.set("transition", describeRows(parameters.process.coefficients));
  record.set("observation", describeRows(parameters.sensor.coefficients));
  record.set("processCovariance", describeRows(parameters.process.covariance()));
  record.set("observationCovariance", describeRows(parameters.sensor.covariance()));
  record.set("offset", parameters.offset);
  record.set("initialMean", parameters.initialMean);
  if (parameters.initialCovariance.size() > 0)
    record.set("initialCovariance", describeRows(parameters.initialCovariance));
}

void copyStateSpace(const Field& saved, Value& copy) {
  const int width = Schema::named(saved["columns"]).width();
  copyMembers(saved, "columns", copy);
  describeStateSpace(readMatrices(saved, width, true).parameters(), copy);
  if (const Field outliers = saved["outliers"]; outliers.exists()) {
    for (int i = 0; i < outliers.size(); ++i) std::ignore = outliers[i].integer(0);
    copy.set("outliers", outliers.value());
  }
}

}  // namespace mixwell
