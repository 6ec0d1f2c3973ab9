// The other models' searches and methods, under the sanitizers.

#include "api/hmm/services.hpp"
#include "models/censored/separation.hpp"
#include "models/hmm/chain.hpp"
#include "models/state_space/outliers.hpp"
#include "models/state_space/starts.hpp"
#include "support.hpp"

namespace mixwell {
namespace {

TEST(OtherModels, HmmDecodesSeveralSequences) {
  const Rows rows = inSequences(wanderingSeries(150, 2), {64, 1, 85});
  Random random(1);
  for (const int k : {3, 5, 9}) {
    ComponentParameters parameters = randomMixture(2, k, 2, random);
    parameters.transitions = evenChain(k, 0.8);
    EXPECT_LT(complete(likeliestPath(parameters, rows)).maxCoeff(), k);
  }
}

TEST(OtherModels, HmmSearchSetsAFarRowAside) {
  Records series = wanderingSeries(1200, 1);
  series.values[700] = 1e4;
  const Value input = fitInput(series, recordOf({{"k", 2}}));
  Channel channel;
  const std::unique_ptr<Service> fitting = openHmmFitting({input, "invalid-data"}, channel);
  ask(*fitting, "append", chunkOf(series));
  EXPECT_NEAR(1200 * ask(*fitting, "fit").find("noise")->number(), 1, 0.2);
}

TEST(OtherModels, HmmKeepsToItsAllowedMoves) {
  // The series steps down and then up again, which a chain that only goes on cannot follow.
  Records series = wanderingSeries(150, 1);
  for (int t = 50; t < 100; ++t) series.values[t] -= 30;
  ComponentParameters parameters =
      mixtureOf(Vector::Ones(2), Gaussians::alike(Matrix{{0, -30}}, Matrix::Ones(1, 1)));
  parameters.transitions = Matrix{{0.9, 0, 1}, {0.1, 1, 0}};
  const Matrix moves = complete(forwardBackward(parameters, {}, inSequences(series, {150}))).transitions;
  EXPECT_EQ(moves(0, 1), 0);
  EXPECT_NEAR(moves.sum(), 150, 1e-9);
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
