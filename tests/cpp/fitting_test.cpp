// Whole fits through the API, so that the sanitizers see every structure, variant and query.

#include <algorithm>

#include "api/mixture/fitting.hpp"
#include "api/mixture/querying.hpp"
#include "support.hpp"

namespace mixwell {
namespace {

using Members = std::initializer_list<std::pair<const char*, Value>>;

Value recordOf(Members members) {
  Value record = Value::record();
  for (const auto& [name, member] : members) record.set(name, member);
  return record;
}

Value ask(Service& service, const std::string& command, Value input = Value::record()) {
  return complete(service.call(command, input));
}

Value fitTo(const Records& rows, Members options) {
  const Value input = recordOf({{"columns", describeColumns(numberedColumns(rows.width))},
                                {"rows", rows.size()},
                                {"options", recordOf(options)},
                                {"stepped", false},
                                {"observed", true},
                                {"workers", 1},
                                {"workersGiven", true}});
  Channel channel;
  Fitting fitting({input, "invalid-data"}, channel);
  ask(fitting, "append", recordOf({{"first", 0}, {"shard", 0}, {"values", rows.values}}));
  return ask(fitting, "fit");
}

/// The saved model opens, and its rows' log densities add up to its log-likelihood.
void expectConsistent(const Value& model, const Records& rows) {
  const Value input = recordOf({{"model", model}, {"saved", true}});
  Querying querying({input, "invalid-data"});
  const Value chunk = recordOf({{"first", 0}, {"values", rows.values}});
  const std::vector<double> densities = ask(querying, "logDensity", chunk).numbers();
  EXPECT_NEAR(std::reduce(densities.begin(), densities.end()), model.find("logLikelihood")->number(), 0.01);
  const std::vector<double> imputed = ask(querying, "impute", chunk).numbers();
  EXPECT_TRUE(std::ranges::all_of(imputed, [](double cell) { return std::isfinite(cell); }));
}

Records threeClusters(double missing) {
  Random random(5);
  MixtureParameters truth = randomMixture(3, 3, 1, random);
  truth.gaussians.means += 10 * Matrix::Identity(3, 3);
  return drawRows(truth, 100, missing, random);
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
