#include <array>

#include "api/models/kinds.hpp"
#include "api/models/query.hpp"
#include "api/models/solver.hpp"
#include "models/state_space/starts.hpp"

namespace mixwell {
namespace {

constexpr int mostStates = 64;

void checkStates(int states) {
  if (states <= mostStates) return;
  fail("limit-exceeded", {"The model has ", states, " states, and the limit is ", mostStates, "."});
}

/// A covariance in which a variance may be 0, if its whole row and column are.
Matrix readSemidefinite(const Field& field, int size) {
  Matrix matrix = field.columns(size, size);
  const auto regression = Regression::from({}, matrix);
  const Vector deviations = matrix.diagonal().cwiseAbs().cwiseSqrt();
  const Matrix slack = 1e-6 * product(deviations, deviations.transpose());
  if (!regression || ((regression->covariance() - matrix).cwiseAbs().array() > slack.array()).any()) {
    field.refuse({"symmetric and positive definite, apart from rows and columns of zeros"});
  }
  return matrix;
}

/// With `whole`, the covariances and the offset may not be left out.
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

/// Room for a series, if there is also room for a belief at each of its rows.
Records emptySeries(int rows, int width, Index states) {
  checkRoom(rows, static_cast<double>(states + states * states));
  Records series{.width = width};
  series.values.reserve(static_cast<std::size_t>(rows) * width);
  return series;
}

void extend(Records& series, const Records& chunk) {
  series.values.insert(series.values.end(), chunk.values.begin(), chunk.values.end());
}

class StateSpaceSolver final : public Solver<StateSpaceModel> {
 public:
  StateSpaceSolver(const Field& input, Channel& channel)
      : Solver(input, channel, stateSpaceKind.name, "model learn covariance"),
        blueprint_(readBlueprint(options()["model"], width())),
        series_(emptySeries(rowCount(), width(), blueprint_.transition.rows())) {
    readWhatIsLearnt(options(), blueprint_);
  }

 private:
  [[nodiscard]] bool scans() const {
    return blueprint_.preset == Blueprint::Preset::ar1 && blueprint_.model.process.learnsCoefficients;
  }

  void keep(const Records& records, Value& /*chunk*/) override { extend(series_, records); }

  Task<Problem> pose() override {
    for (int c = 0; c < width(); ++c) {
      if (survey().lowest[c] == survey().highest[c]) {
        fail("invalid-data", {"Column '", columns()[c], "' has only the value ", survey().lowest[c],
                              ", so its noise cannot be estimated. It needs values that differ."});
      }
    }
    // A short series can have several maxima, often one with a variance at 0.
    const int starts = rowCount() <= 1000 && blueprint_.processCovariance.size() == 0 ? 4 : (scans() ? 2 : 1);
    blueprint_.fitTo(co_await SeriesScales::of(series_));
    co_return Problem{
        blueprint_.model,
        [this](const Parameters& parameters) { return StateSpaceModel::expect(parameters, series_); }, starts,
        1e-3};
  }

  [[nodiscard]] int parameterCount(const Parameters& parameters) const override {
    return model().process.parameterCount(parameters.process) +
           model().sensor.parameterCount(parameters.sensor) +
           (blueprint_.preset == Blueprint::Preset::ar1 ? width() : 0);
  }

  Task<Parameters> start(int index, Seed seed) override {
    if (index == 1 && scans()) co_return co_await blueprint_.scanned(series_);
    co_return index == 0 ? blueprint_.parameters() : blueprint_.shaken(seed);
  }

  void describe(const Parameters& parameters, Value& record) const override {
    describeStateSpace(parameters, record);
  }

  Task<> conclude(const Point<StateSpaceModel>& point, Value& /*saved*/, Value& warnings) override {
    if (point.parameters.process.noise.held[0] != 0 && point.parameters.sensor.noise.held[0] != 0) {
      warn(warnings, "variance-floor",
           {"The model fits the series exactly in some direction, so its noise is held at a floor."});
    }
    co_return;
  }

  Blueprint blueprint_;
  Records series_;
};

class StateSpaceQuery final : public Query {
 public:
  explicit StateSpaceQuery(const Field& input)
      : Query(input),
        parameters_(readMatrices(input["model"], width(), true).parameters()),
        series_(emptySeries(rowCount(), width(), parameters_.states())) {
    checkSize(rowCount(), width());
  }

 private:
  void append(const Records& records, Value& /*chunk*/) override { extend(series_, records); }

  Task<Answer> answer(const std::string& question, const Field& options) override {
    const int steps = question == "forecast" ? options["steps"].integer(0) : 0;
    checkRoom(steps, width() + width() * width());
    Track track = co_await filter(parameters_, series_);
    if (question == "forecast")
      co_return Answer{co_await forecast(parameters_, track, steps), track.logLikelihood};
    if (question == "smooth") co_await smooth(parameters_, series_, track);
    track.revealIgnorance();
    co_return Answer{std::move(track.beliefs), track.logLikelihood};
  }

  StateSpaceParameters parameters_;
  Records series_;
};

void copyStateSpace(const Field& saved, int width, Value& copy) {
  describeStateSpace(readMatrices(saved, width, true).parameters(), copy);
}

}  // namespace

const ModelKind stateSpaceKind{"state-space", openAs<StateSpaceSolver>, openAs<StateSpaceQuery>,
                               copyStateSpace};

}  // namespace mixwell
