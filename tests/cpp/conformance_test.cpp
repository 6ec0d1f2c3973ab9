// Every model, family and structure, put through the checks in conformance.hpp.

#include "conformance.hpp"

#include "api/components/columns.hpp"
#include "api/hmm/saved.hpp"
#include "api/hmm/services.hpp"
#include "api/mixture/querying.hpp"
#include "components/model.hpp"
#include "families.hpp"
#include "families/gaussian/structure.hpp"
#include "models/censored/model.hpp"
#include "models/hmm/chain.hpp"
#include "models/state_space/starts.hpp"

namespace mixwell {
namespace {

Task<ComponentStatistics> expectOn(const Settings& settings, const ComponentParameters& parameters, Form form,
                                   Rows rows) {
  const PassRules rules = settings.passRules(form);
  co_return co_await settings.membership->expect(parameters, rules, rows);
}

/// The settings of a fit, as the library works them out from its options and its rows.
class Prepared {
 public:
  Prepared(const FamilyCase& family, Members more)
      : input_(family.input(more)), fitting_({input_, "invalid-data"}, channel_), rows_(family.rows) {
    Value chunk = chunkOf(rows_);
    rows_ = takeRecords(chunk, settings().schema);
    complete(fitting_.hold(rows_));
    complete(fitting_.prepare());
    settings().precision = Precision::float64;
  }

  [[nodiscard]] Settings& settings() const { return *fitting_.request().settings; }

  /// A mixture, or a hidden Markov model of sequences of those `lengths`, from a seeded start.
  [[nodiscard]] Subject<ComponentModel> subject(int k, bool noise = false,
                                                const std::vector<int>& lengths = {}) const {
    if (!lengths.empty()) settings().membership = std::make_unique<MarkovChain>();
    const Candidate candidate{k, settings().factor->forms()[0], noise};
    const ComponentModel model(settings(), candidate);
    const auto expect = [this, candidate, lengths](const ComponentParameters& at, const Records& some) {
      return expectOn(settings(), at, candidate.form,
                      lengths.empty() ? Rows(some) : inSequences(some, lengths));
    };
    const Variant& variant = *fitting_.request().variant;
    ComponentParameters start =
        model.estimate(complete(Seeder(rows_, settings()).partition(candidate, 1, 3)));
    variant.prepare(model, start);
    return {model, rows_, expect, start, variant};
  }

 private:
  Value input_;
  Channel channel_;
  MixtureFitting fitting_;
  Records rows_;
};

void expectConformance(const Subject<ComponentModel>& subject, bool hasGradient = true) {
  EXPECT_TRUE(climbs(subject));
  EXPECT_TRUE(hasAdditiveStatistics(subject));
  EXPECT_TRUE(takesWeightsAsCopies(subject));
  if (hasGradient) EXPECT_TRUE(hasTrueGradient(subject));
}

/// The saved form of a service's fit to the family's rows.
Value savedFit(decltype(LinkedService::open) open, const FamilyCase& family) {
  const Value input = family.input({{"k", 2}, {"restarts", 1}, {"noise", false}});
  Channel channel;
  const std::unique_ptr<Service> fitting = open({input, "invalid-data"}, channel);
  ask(*fitting, "append", chunkOf(family.rows));
  return ask(*fitting, "fit");
}

class EveryFamily : public testing::TestWithParam<FamilyCase> {};
INSTANTIATE_TEST_SUITE_P(Conformance, EveryFamily, testing::ValuesIn(familyCases()),
                         [](const auto& test) { return test.param.name; });

TEST_P(EveryFamily, InAMixture) { expectConformance(Prepared(GetParam(), {{"k", 3}}).subject(3)); }

TEST_P(EveryFamily, WithNoise) { expectConformance(Prepared(GetParam(), {{"k", 3}}).subject(3, true)); }

TEST_P(EveryFamily, WithAPrior) {
  expectConformance(Prepared(GetParam(), {{"k", 3}, {"prior", true}}).subject(3));
}

TEST_P(EveryFamily, InEveryMonotoneVariant) {
  for (const char* algorithm : {"hard", "generalized"}) {
    SCOPED_TRACE(algorithm);
    expectConformance(Prepared(GetParam(), {{"k", 3}, {"algorithm", algorithm}}).subject(3), false);
  }
}

TEST_P(EveryFamily, InAHiddenMarkovModel) {
  if (GetParam().options.find("covariates") != nullptr)
    GTEST_SKIP() << "A series has no weights for covariates to set.";
  for (const auto& [k, noise] : {std::pair{3, true}, {2, false}}) {
    SCOPED_TRACE(k);
    const Prepared prepared(GetParam(), {{"k", k}});
    const auto subject = prepared.subject(k, noise, {64, 1, GetParam().rows.size() - 65});
    EXPECT_TRUE(climbs(subject));
    EXPECT_TRUE(hasTrueGradient(subject));
  }
}

TEST_P(EveryFamily, HasTheSamePassIn32Bits) {
  const Prepared prepared(GetParam(), {{"k", 3}});
  const auto subject = prepared.subject(3);
  const double exact = subject.objectiveAt(subject.start);
  prepared.settings().precision = Precision::float32;
  EXPECT_NEAR(subject.objectiveAt(subject.start), exact, 2e-3);
}

TEST_P(EveryFamily, TravelsToAWorkerUnchanged) {
  const Prepared prepared(GetParam(), {{"k", 3}});
  const auto subject = prepared.subject(3);
  const Point<ComponentModel> point{subject.start, complete(subject.pass()(subject.start))};
  const Factor* const factor = prepared.settings().factor.get();
  Archive sent;
  sent.write(point);
  const auto arrived = Archive(sent.release(), factor).read<Point<ComponentModel>>();
  EXPECT_EQ(subject.objectiveAt(arrived.parameters), subject.objectiveAt(point.parameters));
  EXPECT_TRUE(areEquivalent(subject, arrived.statistics, point.statistics));
}

TEST_P(EveryFamily, GivesTheSameAnswersOnceSaved) {
  const Value saved = savedFit(openAs<MixtureFitting>, GetParam());
  const Value input = recordOf({{"model", loadSaved({saved, "invalid-model"}, {mixtureKind})}});
  Channel channel;
  MixtureQuerying querying({input, "invalid-data"}, channel);
  const std::vector<double> densities = ask(querying, "logDensity", chunkOf(GetParam().rows)).numbers();
  EXPECT_NEAR(std::reduce(densities.begin(), densities.end()), saved.find("logLikelihood")->number(), 0.01);
}

TEST_P(EveryFamily, GivesASeriesTheSameLikelihoodOnceSaved) {
  const FamilyCase& family = GetParam();
  if (family.options.find("covariates") != nullptr)
    GTEST_SKIP() << "A series has no weights for covariates to set.";
  const Value saved = savedFit(openHmmFitting, family);
  const Value model = loadSaved({saved, "invalid-model"}, {hmmKind});
  const Schema schema = schemaOfModel({model, "invalid-model"});
  Value chunk = chunkOf(family.rows);
  const Records rows = takeRecords(chunk, schema);
  Matrix posteriors;
  const double found = complete(findPosteriors(readHmm({model, "invalid-model"}, schema),
                                               inSequences(rows, {rows.size()}), posteriors));
  EXPECT_NEAR(found, saved.find("logLikelihood")->number(), 1e-6);
}

TEST(Conformance, EveryCovarianceStructure) {
  for (const FamilyCase& family : {familyCases()[0], familyCases()[1]}) {
    for (const Structure& structure : Structure::all(3)) {
      SCOPED_TRACE(structure.code(3) + ", " + family.name);
      expectConformance(Prepared(family, {{"k", 3}, {"covariance", structure.code(3)}}).subject(3));
    }
  }
}

TEST(Conformance, VariationalBayes) {
  expectConformance(Prepared(familyCases()[0], {{"k", 3}, {"algorithm", "variational"}}).subject(3), false);
}

TEST(Conformance, ChainsOfManyStates) {
  for (const int k : {5, 9}) {
    const Prepared prepared({"series", Value::record(), wanderingSeries(150, 2)}, {{"k", k}});
    const auto subject = prepared.subject(k, false, {64, 1, 85});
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

/// A schedule whose M-step moves each parameter the wrong way.
struct Backwards final : Variant {
  Task<Parameters> maximize(const ComponentModel& model, const Point<ComponentModel>& from,
                            const Pass<ComponentModel>& /*pass*/) const override {
    const Vector here = model.flatten(from.parameters);
    const Vector step = model.flatten(model.step(from.statistics, from.parameters)) - here;
    co_return model.restore(here - 0.01 * step, from.parameters).value();
  }
};

TEST_P(EveryFamily, FailsWithAnMStepOfTheWrongSign) {
  const Prepared prepared(GetParam(), {{"k", 3}});
  const auto sound = prepared.subject(3);
  const Backwards backwards;
  EXPECT_FALSE(
      climbs(Subject<ComponentModel>{sound.model, sound.rows, sound.expect, sound.start, backwards}));
}

}  // namespace
}  // namespace mixwell
