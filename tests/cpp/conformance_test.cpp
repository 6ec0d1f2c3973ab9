// Every model, family and structure, put through the checks in conformance.hpp.

#include "conformance.hpp"

#include "models/censored/model.hpp"
#include "models/hmm/starts.hpp"
#include "models/mixture/model.hpp"
#include "models/state_space/starts.hpp"
#include "numeric/error.hpp"
#include "support.hpp"

namespace mixwell {
namespace {

Settings settingsFor(const Records& rows) {
  Settings settings = Settings::of(Profile::of(Survey::of(Rows(rows), rows.width), rows), {});
  settings.precision = Precision::float64;
  return settings;
}

/// Three overlapping clusters in three columns, with a tenth of the cells missing.
Records overlappingClusters() {
  Random random(1);
  return drawRows(randomMixture(3, 3, 2, random), 70, 0.1, random);
}

Task<MixtureStatistics> expectOn(const MixtureParameters& parameters, PassRules rules, Rows rows) {
  co_return co_await expect(parameters, rules, rows);
}

Subject<MixtureModel> mixtureOn(const Records& rows, const Settings& settings, const Candidate& candidate) {
  const MixtureModel model(settings, candidate);
  Random random(3);
  MixtureParameters start = randomMixture(rows.width, candidate.k, 1, random);
  if (candidate.noise) start = {0.9 * start.weights, start.gaussians, 0.1, settings.box};
  const PassRules rules = settings.passRules(candidate.structure);
  return {
      model, rows,
      [rules](const MixtureParameters& at, const Records& some) { return expectOn(at, rules, Rows(some)); },
      model.complete(model.conform(start))};
}

/// What a mixture's settings may add to plain Gaussians.
struct Flavour {
  const char* name;
  Variant variant;
  bool prior = false;
  bool noise = false;
};

TEST(Conformance, MixturesInEveryStructureAndFamily) {
  const Records rows = overlappingClusters();
  Settings settings = settingsFor(rows);
  for (const double degrees : {0, 4}) {
    settings.variant.degreesOfFreedom = degrees;
    for (const Structure& structure : Structure::all(rows.width)) {
      SCOPED_TRACE(structure.code(rows.width) + (degrees > 0 ? ", Student-t" : ""));
      const auto subject = mixtureOn(rows, settings, {3, structure});
      EXPECT_TRUE(climbs(subject));
      EXPECT_TRUE(hasTrueGradient(subject));
      EXPECT_TRUE(hasAdditiveStatistics(subject));
      EXPECT_TRUE(takesWeightsAsCopies(subject));
    }
  }
}

TEST(Conformance, MixturesWithNoisePriorsAndEveryMonotoneVariant) {
  const Records rows = overlappingClusters();
  for (const auto& [name, variant, prior, noise] : std::initializer_list<Flavour>{
           {.name = "noise", .noise = true},
           {.name = "a prior", .prior = true},
           {.name = "Student-t with noise", .variant = {.degreesOfFreedom = 4}, .noise = true},
           {.name = "Student-t by plain EM", .variant = {.degreesOfFreedom = 4, .expands = false}},
           {.name = "hard EM", .variant = {Algorithm::hard}},
           {.name = "generalised EM", .variant = {Algorithm::generalized}},
           {.name = "variational Bayes", .variant = {Algorithm::variational}, .prior = true}}) {
    SCOPED_TRACE(name);
    Settings settings = settingsFor(rows);
    settings.variant = variant;
    if (prior) settings.prior = {{settings.profile.mean, 0.1, 5, settings.profile.covariance}, 1.5};
    const auto subject = mixtureOn(rows, settings, {.k = 3, .noise = noise});
    EXPECT_TRUE(climbs(subject));
    EXPECT_TRUE(hasAdditiveStatistics(subject));
    EXPECT_TRUE(takesWeightsAsCopies(subject));
    if (variant.is(Algorithm::em)) EXPECT_TRUE(hasTrueGradient(subject));
  }
}

TEST(Conformance, HiddenMarkovModels) {
  const Records series = wanderingSeries(150, 2);
  const Rows rows(series, Rows::Order::asGiven);
  const Sequences sequences = Sequences::of(rows, {64, 1, 85});
  const Settings settings = settingsFor(series);
  for (const auto& [k, noise] : {std::pair{3, true}, {5, false}, {9, false}}) {
    SCOPED_TRACE(k);
    const HmmModel model(settings, {.k = k, .noise = noise});
    const Pass<HmmModel> pass = model.passOver(sequences);
    const Subject<HmmModel> subject{
        model, series, [&](const HmmParameters& at, const Records& /*series*/) { return pass(at); },
        complete(HmmSeeder(series, settings).start(model, 0, 0))};
    EXPECT_TRUE(climbs(subject));
    EXPECT_TRUE(hasTrueGradient(subject));
  }
}

TEST(Conformance, StateSpaceModels) {
  using Preset = Blueprint::Preset;
  for (const int width : {1, 2}) {
    for (const Preset preset : {Preset::level, Preset::trend, Preset::ar1}) {
      SCOPED_TRACE(sentence({width, " columns, preset ", static_cast<int>(preset)}));
      const Records series = wanderingSeries(40, width);
      Blueprint blueprint = Blueprint::of(preset, width);
      blueprint.model.sensor.learnsCoefficients = preset == Preset::ar1;
      blueprint.fitTo(complete(SeriesScales::of(series)));
      const Subject<StateSpaceModel> subject{blueprint.model, series, StateSpaceModel::expect,
                                             blueprint.shaken(0)};
      EXPECT_TRUE(climbs(subject));
      EXPECT_TRUE(hasTrueGradient(subject));
    }
  }
}

TEST(Conformance, CensoredAndTruncatedRegressions) {
  Random random(3);
  Observations rows{random.normals(3 * 150).reshaped(3, 150), random.normals(150)};
  rows.inputs.row(0).setOnes();
  rows.responses += rows.inputs.row(1);
  complete(rows.recentre());
  const auto subjectOf = [&]<class M>(const M& model, const Limits& limits) {
    const auto pass = [&rows, limits](const Regression& at, const Records& /*none*/) {
      return M::expect(at, rows, limits);
    };
    return Subject<M>{model, {}, pass, complete(model.start(rows))};
  };
  const LimitedModel common{LimitedModel::rulesFor(rows, 1)};
  const auto censored = subjectOf(CensoredModel{common}, {-0.5, 1});
  EXPECT_TRUE(climbs(censored));
  EXPECT_TRUE(hasTrueGradient(censored));
  EXPECT_TRUE(
      climbs(subjectOf(TruncatedModel{common}, {rows.responses.minCoeff(), rows.responses.maxCoeff()})));
}

/// A mixture whose M-step moves each mean the wrong way.
struct Backwards : MixtureModel {
  Task<Parameters> maximize(const Statistics& statistics, const Parameters& parameters,
                            const Pass<MixtureModel>& pass) const {
    Parameters next = co_await MixtureModel::maximize(statistics, parameters, pass);
    next.gaussians.means = 2 * parameters.gaussians.means - next.gaussians.means;
    co_return next;
  }
};

TEST(Conformance, FailsAnMStepWithAWrongSign) {
  const Records rows = overlappingClusters();
  const Settings settings = settingsFor(rows);
  const auto sound = mixtureOn(rows, settings, {.k = 3});
  EXPECT_FALSE(climbs(Subject<Backwards>{{sound.model}, rows, sound.expect, sound.start}));
}

}  // namespace
}  // namespace mixwell
