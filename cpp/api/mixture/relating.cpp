#include "api/mixture/relating.hpp"

#include <cmath>

#include "api/table.hpp"

namespace mixwell {
namespace {

/// The means of all the components have one covariance matrix, which is this wide at most.
constexpr int maxOutcomeMeans = 256;

Column readOutcome(const Field& input, const Density& density) {
  Column column{input["column"].text()};
  if (density.schema.find(column.name) >= 0) {
    fail("invalid-option", {"Column '", fact("column", column.name),
                            "' is one of the model's own, so it is no outcome. Fit the model without it."});
  }
  if (const Field levels = input["levels"][column.name]; levels.exists()) column.levels = levels.value();
  if (const int count = column.levelCount() * density.parameters.count(); count > maxOutcomeMeans) {
    fail("limit-exceeded", {"Column '", fact("column", column.name), "' has ", column.levelCount(),
                            " levels, which makes ", fact("count", count), " shares, and the limit is ",
                            fact("limit", maxOutcomeMeans), ". Merge its rare levels."});
  }
  return column;
}

Value describeTest(const WaldTest& test) {
  Value record = Value::record();
  record.setNumber("statistic", test.statistic);
  record.setNumber("degreesOfFreedom", test.degreesOfFreedom);
  record.setNumber("pValue", test.pValue);
  return record;
}

}  // namespace

Relating::Relating(const Field& input, Channel& channel)
    : MixtureQuerying(input, channel),
      column_(readOutcome(input, density())),
      tally_(density().parameters.count() + (density().parameters.box.exists() ? 1 : 0), column_.levelCount(),
             input["relativeWeights"].flag()) {}

Value Relating::opened() const { return TableShape{density().schema}.layout(); }

Task<Value> Relating::call(const std::string& command, Value& input) {
  if (command != "append") co_return means();
  co_await add(input);
  co_return Value();
}

Task<> Relating::add(Value& chunk) {
  const std::vector<double> outcomes = chunk.takeNumbers("outcome");
  std::vector<int> impossible;
  Records rows = admit(takeRecords(chunk, density().schema), chunk, impossible);
  const Records weights{.weights = std::exchange(rows.weights, {})};
  const int k = density().parameters.count();
  for (const int label : rows.labels) {
    if (label >= k) clash({"`labels` names component ", label, ", but `k` is ", k, ". Labels count from 0."});
  }
  const Matrix responsibilities = (co_await score(density(), rows)).responsibilities;
  Vector own;
  for (int i = 0; i < rows.size(); ++i) {
    if (std::isinf(outcomes[i]))
      refuseCell(chunk, {{column_}}, i, {"is infinite. Use NaN or null for a missing cell."});
    tally_.add(own = responsibilities.col(i), outcomes[i], weights.weight(i));
  }
}

Value Relating::means() const {
  if (tally_.rowCount() == 0)
    fail("invalid-data", {"Column '", fact("column", column_.name), "' has no values, so it is no outcome."});
  const int k = density().parameters.count();
  const OutcomeMeans found = tally_.correct(k);
  Value result = Value::record();
  result.set("column", column_.name);
  result.setNumber("rowCount", tally_.rowCount());
  if (column_.levelCount() > 0) {
    result.set("kind", "categorical");
    result.set("levels", column_.levels);
    result.set("shares", Value::ofColumns(found.means));
    result.set("standardErrors", Value::ofColumns(found.standardErrors()));
  } else {
    result.set("kind", numericKind);
    result.set("means", Vector(found.means.row(0)));
    result.set("standardErrors", Vector(found.standardErrors().row(0)));
  }
  result.set("wald", describeTest(found.testEqual(indicesBelow(k))));
  Value pairs = Value::list();
  for (int a = 0; a < k; ++a) {
    for (int b = a + 1; b < k; ++b) {
      Value pair = describeTest(found.testEqual({a, b}));
      pair.set("components", describeIndices({a, b}));
      pairs.add(std::move(pair));
    }
  }
  result.set("pairs", std::move(pairs));
  return result;
}

}  // namespace mixwell
