// The other models' searches and methods, under the sanitizers.

#include "models/censored/separation.hpp"
#include "models/hmm/search.hpp"
#include "models/state_space/outliers.hpp"
#include "models/state_space/starts.hpp"
#include "support.hpp"

namespace mixwell {
namespace {

TEST(OtherModels, HmmDecodesSeveralSequences) {
  const Rows rows(wanderingSeries(150, 2), Rows::Order::asGiven);
  const Sequences sequences = Sequences::of(rows, {64, 1, 85});
  const Records sample = sampleRows(sequences, 2, 100, 0);
  const Settings settings = Settings::of(Profile::of(Survey::of(rows, 2), sample), {});
  for (const auto& [k, noise] : {std::pair{3, true}, {5, false}, {9, false}}) {
    const HmmModel model(settings, {.k = k, .noise = noise});
    const HmmParameters start = complete(HmmSeeder(sample, settings).start(model, 0, 0));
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
