// Whole fits through the API, so that the sanitizers see every structure, variant and query.

#include <algorithm>

#include "api/mixture/fitting.hpp"
#include "api/mixture/querying.hpp"
#include "families/gaussian/structure.hpp"
#include "support.hpp"

namespace mixwell {
namespace {

Value fitTo(const Records& rows, Members options) {
  const Value input = fitInput(rows, recordOf(options));
  Channel channel;
  MixtureFitting fitting({input, "invalid-data"}, channel);
  ask(fitting, "append", chunkOf(rows));
  return ask(fitting, "fit");
}

/// The saved model opens, and its rows' log densities add up to its log-likelihood.
void expectConsistent(const Value& model, const Records& rows) {
  const Value input = recordOf({{"model", model}});
  Channel channel;
  MixtureQuerying querying({input, "invalid-data"}, channel);
  const Value chunk = chunkOf(rows);
  const std::vector<double> densities = ask(querying, "logDensity", chunk).numbers();
  EXPECT_NEAR(std::reduce(densities.begin(), densities.end()), model.find("logLikelihood")->number(), 0.01);
  const std::vector<double> imputed = ask(querying, "impute", chunk).numbers();
  EXPECT_TRUE(std::ranges::all_of(imputed, [](double cell) { return std::isfinite(cell); }));
}

Records threeClusters(double missing) {
  Random random(5);
  return drawRows(randomMixture(3, 3, 1, random, 10), 100, missing, random);
}

}  // namespace

TEST(Fitting, NeverFallsInAnyStructure) {
  const Records rows = threeClusters(0.1);
  for (const Structure& structure : Structure::all(3)) {
    SCOPED_TRACE(structure.code(3));
    const Value model = fitTo(rows, {{"k", 3}, {"covariance", structure.code(3)}, {"restarts", 2}});
    EXPECT_EQ(model.find("stopReason")->text(), "converged");
    EXPECT_TRUE(std::ranges::is_sorted(model.find("trace")->numbers()));
    expectConsistent(model, rows);
  }
}

TEST(Fitting, ScoresEveryVariantByItsLogLikelihood) {
  const Records rows = threeClusters(0);
  for (const char* algorithm : {"hard", "annealed", "online", "variational", "generalized", "alpha"}) {
    SCOPED_TRACE(algorithm);
    expectConsistent(fitTo(rows, {{"k", 3}, {"algorithm", algorithm}, {"restarts", 1}}), rows);
  }
  expectConsistent(fitTo(rows, {{"k", 3}, {"family", "t"}, {"restarts", 1}}), rows);
}

TEST(Fitting, ChoosesThreeClustersAndCallsAFarRowNoise) {
  Records rows = threeClusters(0);
  rows.values.insert(rows.values.end(), {900, -700, 800});
  const Value model = fitTo(rows, {});
  EXPECT_EQ(model.find("k")->number(), 3);
  EXPECT_NEAR(model.find("noise")->number(), 1.0 / 101, 1e-3);
  expectConsistent(model, rows);
}

TEST(Fitting, ScoresRunsThatSpareTheirScatters) {
  Random random(7);
  const Records rows = drawRows(randomMixture(5, 2, 1, random), 100, 0, random);
  for (const char* covariance : {"full", "tied"})
    expectConsistent(fitTo(rows, {{"k", 2}, {"covariance", covariance}, {"restarts", 1}}), rows);
}

TEST(Fitting, RefusesAnUnknownOption) { EXPECT_THROW(fitTo(threeClusters(0), {{"clusters", 3}}), Error); }

}  // namespace mixwell
