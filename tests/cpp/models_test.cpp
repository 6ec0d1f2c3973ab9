// What the library's tests cannot see of the other models: their gradients, and their passes under the
// sanitizers.

#include <gtest/gtest.h>

#include "em/run.hpp"
#include "models/censored/model.hpp"
#include "models/censored/separation.hpp"
#include "models/hmm/search.hpp"
#include "models/state_space/outliers.hpp"
#include "models/state_space/starts.hpp"

namespace mixwell {
namespace {

/// Wandering columns, with a tenth of the cells missing.
Records wanderingSeries(int rows, int width) {
  Random random(1);
  Records series{.width = width};
  Vector level = Vector::Zero(width);
  for (int t = 0; t < rows; ++t) {
    level = 0.8 * level + random.normals(width);
    for (const double cell : level)
      series.values.push_back(random.uniform() < 0.1 ? missingCell : cell + random.normal());
  }
  return series;
}

/// After a few steps from `start`, the gradient equals central differences of the log-likelihood.
template <Differentiable M>
void expectTrueGradient(const M& model, const Pass<M>& pass, const typename M::Parameters& start) {
  Run<M> run(model, pass, {.maxIterations = 3});
  complete(run.begin(start));
  complete(run.advance());
  const Point<M>& point = run.state().point;
  const Vector place = model.flatten(point.parameters);
  const Vector gradient = model.gradient(point.statistics, point.parameters);
  const auto objectiveAt = [&](const Vector& flat) {
    return complete(pass(model.restore(flat, point.parameters).value())).logLikelihood;
  };
  Random random(2);
  for (int trial = 0; trial < 3; ++trial) {
    const Vector step = 1e-6 * random.normals(place.size());
    EXPECT_NEAR((objectiveAt(place + step) - objectiveAt(place - step)) / 2, gradient.dot(step), 1e-9);
  }
}

TEST(OtherModels, HmmHasATrueGradient) {
  const Rows rows(wanderingSeries(150, 2), Rows::Order::asGiven);
  const Sequences sequences = Sequences::of(rows, {64, 1, 85});
  const Records sample = sampleRows(sequences, 2, 100, 0);
  const Settings settings = Settings::of(Profile::of(Survey::of(rows, 2), sample), {});
  for (const auto& [k, noise] : {std::pair{3, true}, {5, false}, {9, false}}) {
    const HmmModel model(settings, {.k = k, .noise = noise});
    const HmmParameters start = complete(HmmSeeder(sample, settings).start(model, 0, 0));
    expectTrueGradient(model, model.passOver(sequences), start);
    EXPECT_LT(complete(likeliestPath(start, settings.profile.frame, sequences)).maxCoeff(), k);
  }
}

TEST(OtherModels, HmmSearchSetsAFarRowAside) {
  Records series = wanderingSeries(1200, 1);
  series.values[700] = 1e4;
  const Rows rows(series, Rows::Order::asGiven);
  const Sequences sequences = Sequences::of(rows, {1200});
  const Records sample = sampleRows(sequences, 1, 300, 0);
  const Settings settings = Settings::of(Profile::of(Survey::of(rows, 1), sample), {});
  const HmmSeeder seeder(sample, settings);
  const HmmQuest quest{rows, sequences, settings, seeder, {2, Structure{}.forWidth(1)}};
  EXPECT_NEAR(complete(searchHmm(quest)).point.statistics.emissions.noiseCount, 1, 0.2);
}

TEST(OtherModels, HmmKeepsToItsAllowedMoves) {
  // The series steps down and then up again, which a chain that only goes on cannot follow.
  Records series = wanderingSeries(150, 1);
  for (int t = 50; t < 100; ++t) series.values[t] -= 30;
  const Rows rows(series, Rows::Order::asGiven);
  const Sequences sequences = Sequences::of(rows, {150});
  const Settings settings = Settings::of(Profile::of(Survey::of(rows, 1), series), {});
  const Matrix chain{{0.9, 0, 1}, {0.1, 1, 0}};
  const HmmParameters parameters{
      chain, {Vector::Constant(2, 0.5), Gaussians::alike(Matrix{{0, -30}}, Matrix::Ones(1, 1))}};
  const HmmStatistics statistics =
      complete(forwardBackward(parameters, settings.profile.frame, sequences, true));
  EXPECT_EQ(statistics.moves(0, 1), 0);
  EXPECT_NEAR(statistics.moves.sum(), 150, 1e-9);
}

TEST(OtherModels, StateSpaceTellsAGlitchFromAJump) {
  Records series = wanderingSeries(200, 2);
  Blueprint blueprint = Blueprint::of(Blueprint::Preset::trend, 2);
  blueprint.fitTo(complete(SeriesScales::robust(series)));
  for (std::size_t cell = 200; cell < series.values.size(); ++cell) series.values[cell] += 100;
  series.values[80] = series.values[390] = 9999;
  Track track = complete(filter(blueprint.parameters(), series));
  EXPECT_EQ(complete(findOutliers(blueprint.parameters(), series, &track)), (std::vector{40, 195}));
}

TEST(OtherModels, StateSpaceHasATrueGradient) {
  for (const int width : {1, 2}) {
    for (const auto preset : {Blueprint::Preset::trend, Blueprint::Preset::ar1}) {
      const Records series = wanderingSeries(40, width);
      Blueprint blueprint = Blueprint::of(preset, width);
      blueprint.model.sensor.learnsCoefficients = preset == Blueprint::Preset::ar1;
      blueprint.fitTo(complete(SeriesScales::of(series)));
      const auto pass = [&](const StateSpaceParameters& at) { return StateSpaceModel::expect(at, series); };
      expectTrueGradient(blueprint.model, pass, blueprint.shaken(0));
    }
  }
}

TEST(OtherModels, CensoredRegressionHasATrueGradient) {
  Random random(3);
  Observations rows{random.normals(3 * 150).reshaped(3, 150), random.normals(150)};
  rows.inputs.row(0).setOnes();
  rows.responses += rows.inputs.row(1);
  complete(rows.recentre());
  const CensoredModel model{{LimitedModel::rulesFor(rows, 1)}};
  const Limits limits{-0.5, 1};
  const auto pass = [&](const Regression& line) { return fillIn(line, rows, limits); };
  expectTrueGradient(model, pass, complete(model.start(rows)));
}

TEST(OtherModels, CensoredRowsOnOneSideAreSeparated) {
  // The last three rows are censored. They lie in one half of the plane of the inputs, and then all round it.
  for (const double last : {0.2, -2.0}) {
    Observations rows{Matrix{{1, 1, 1, 1, 1, 1}, {0, 0, 0, 1, 1, last}, {0, 0, 0, 3, -1, -1}},
                      Vector{{1, 2, 3, 0, 0, 0}}};
    complete(rows.recentre());
    EXPECT_EQ(complete(separatingColumns(rows, {.lower = 0})).size(), last > 0 ? 2 : 0);
  }
}

}  // namespace
}  // namespace mixwell
