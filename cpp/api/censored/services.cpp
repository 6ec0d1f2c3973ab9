#include "api/censored/services.hpp"

#include <cmath>

#include "api/query.hpp"
#include "api/solver.hpp"
#include "models/censored/model.hpp"
#include "models/censored/separation.hpp"

namespace mixwell {
namespace {

Limits readLimits(const Field& field) {
  const auto read = [](const Field& limit, double none) {
    return !limit.exists() || limit.value().number() == none ? none : limit.number();
  };
  Limits limits{read(field["lower"], -infinity), read(field["upper"], infinity)};
  if (field["truncated"].exists()) limits.truncated = field["truncated"].flag();
  if (limits.upper <= limits.lower) field["upper"].refuse({"above `lower`"});
  return limits;
}

Regression readLine(const Field& model, int width) {
  const double sigma = model["sigma"].number(1e-150, 1e150);
  const Vector coefficients = model["coefficients"].vector(width + 1);
  checkMagnitude(model["coefficients"], coefficients);
  return lineOf(coefficients.transpose(), sigma * sigma);
}

void describeLine(const Vector& coefficients, double sigma, const Limits& limits, Value& record) {
  record.set("coefficients", coefficients);
  record.setNumber("sigma", sigma);
  if (std::isfinite(limits.lower)) record.setNumber("lower", limits.lower);
  if (std::isfinite(limits.upper)) record.setNumber("upper", limits.upper);
  record.set("truncated", limits.truncated);
}

Observations emptyObservations(int rows, int width) { return {Matrix(width + 1, rows), Vector(rows)}; }

/// Takes a chunk, and its member `responses`. Those that are not sent are missing.
void takeObservations(const Records& records, Value& chunk, const Schema& schema, Observations& rows) {
  const auto first = static_cast<int>(chunk.find("first")->number());
  for (std::size_t cell = 0; cell < records.values.size(); ++cell) {
    if (std::isnan(records.values[cell]))
      refuseCell(chunk, schema, cell, {"is missing. A regression needs whole rows: leave this one out."});
  }
  auto inputs = rows.inputs.middleCols(first, records.size());
  inputs.row(0).setOnes();
  inputs.bottomRows(records.width) =
      Eigen::Map<const Matrix>(records.values.data(), records.width, records.size());
  std::vector<double> responses = chunk.takeNumbers("responses");
  responses.resize(records.size(), missingCell);
  for (int i = 0; i < records.size(); ++i) {
    if (std::isinf(responses[i]))
      fail("invalid-data",
           {"`y[", fact("row", first + i), "]` is infinite. Give a censored value as its limit."});
  }
  std::ranges::copy(responses, &rows.responses[first]);
}

/// Names the first input that adds nothing to those before it.
void checkIndependent(const Matrix& gram, const Schema& schema) {
  const auto independent = [&](Index size) {
    const auto inverse = invertPositive(gram.topLeftCorner(size, size));
    return inverse && inverse->inverse.diagonal().dot(gram.diagonal().head(size)) < 1e12;
  };
  if (independent(gram.rows())) return;
  Index size = 2;
  while (independent(size)) ++size;
  fail("invalid-data", {"Column '", fact("column", schema[size - 2].name),
                        "' is constant, or follows from the columns before it. Leave it out: the intercept "
                        "is added for you."});
}

template <class M>
class RegressionSolver final : public TableSolver<M> {
 public:
  RegressionSolver(const Field& input, Channel& channel)
      : TableSolver<M>(input, channel, censoredKind, "lower upper truncated"),
        limits_(readLimits(this->options())),
        rows_(emptyObservations(this->rowCount(), this->width())) {
    if (limits_.truncated && this->options()["accelerate"].is(Value::Kind::text)) {
      fail("incompatible-options",
           {"A `truncated` fit takes Newton's steps, so `accelerate` cannot name a method."});
    }
  }

 private:
  using Problem = typename Solver<M>::Problem;

  void keep(const Records& records, Value& chunk) override {
    takeObservations(records, chunk, this->schema(), rows_);
  }

  /// Checks each response, and moves one that is beyond a limit onto it.
  void confineResponses() {
    rows_.restoreLimits(limits_);
    for (int row = 0; row < this->rowCount(); ++row) {
      double& response = rows_.responses[row];
      if (std::isnan(response)) {
        fail("invalid-data",
             {"`y[", fact("row", row), "]` is missing. A regression needs whole rows: leave this one out."});
      }
      const double confined = std::clamp(response, limits_.lower, limits_.upper);
      if (limits_.truncated && confined != response) {
        fail("invalid-data",
             {"`y[", fact("row", row), "]` is ", fact("value", response), ", beyond the limit ",
              fact("limit", confined), ", but `truncated` says that no such row was recorded."});
      }
      response = confined;
    }
  }

  Task<Problem> pose() override {
    confineResponses();
    const auto exact = std::ranges::count_if(rows_.responses, [&](double y) { return !limits_.censors(y); });
    if (const int needed = parameterCount({}); exact < needed) {
      fail("invalid-data",
           {"Only ", fact("count", exact), " rows lie within the limits, and ", fact("limit", needed),
            " are needed: one for each coefficient, and one for sigma."});
    }
    const Survey range{.lowest = Vector::Constant(1, rows_.responses.minCoeff()),
                       .highest = Vector::Constant(1, rows_.responses.maxCoeff())};
    checkSpreads(range, {{Column{"y"}}});
    const double span = range.highest[0] - range.lowest[0];
    if (span == 0) fail("invalid-data", {"`y` is constant, so there is nothing to explain."});
    co_await rows_.recentre();
    checkIndependent(rows_.gram, this->schema());
    separating_ = co_await separatingColumns(rows_, limits_);
    co_return Problem{.model = {{LimitedModel::rulesFor(rows_, span)}},
                      .pass = [this](const Regression& line) { return M::expect(line, rows_, limits_); },
                      .rowCount = static_cast<double>(this->rowCount()),
                      .toleranceShare = 1e-5,
                      .accelerates = !limits_.truncated};
  }

  [[nodiscard]] int parameterCount(const Regression& /*line*/) const override { return this->width() + 2; }

  /// There is one maximum, so every start is the same.
  Task<Regression> start(int /*index*/, Seed /*seed*/) override { return this->model().start(rows_); }

  void describe(const Regression& line, Value& record) const override {
    describeLine(product(rows_.uncentring(), line.coefficients.transpose()), sigmaOf(line), limits_, record);
    if (record.find("kind") != nullptr) record.set("standardErrors", Vector());
  }

  Task<> conclude(const Point<M>& point, Value& saved, Value& warnings) override {
    const Curvature curvature = co_await curvatureAt(point.parameters, rows_, limits_);
    const Vector errors = standardErrors(curvature, rows_);
    saved.set("standardErrors", errors);
    if (!separating_.empty()) {
      describeStop(StopReason::unfinished, saved);
      for (const int c : separating_) {
        warn(warnings, "no-maximum",
             {"The coefficient of column '", fact("column", this->schema()[c].name),
              "' has no finite estimate. It marks off rows that are all at a limit, so the likelihood "
              "keeps rising as the line moves beyond them. Leave those rows and the column out, or join "
              "their group to another."});
      }
    } else if (this->model().fitsExactly(point.parameters)) {
      warn(warnings, "variance-floor", {"The line fits the rows exactly, so `sigma` is held at a floor."});
    } else if (limits_.truncated && saved.find("converged")->number() != 0 && wantsInfiniteSigma(curvature)) {
      describeStop(StopReason::unfinished, saved);
      warn(warnings, "no-maximum",
           {"The likelihood keeps rising as `sigma` grows: `y` does not fall away like part of a Gaussian."});
    } else if (errors.size() == 0) {
      warn(warnings, "no-standard-errors",
           {"The likelihood has no peak here, so there are no standard errors."});
    }
  }

  Limits limits_;
  Observations rows_;
  /// The columns whose coefficients have no finite estimate.
  std::vector<int> separating_;
};

class RegressionQuery final : public Query {
 public:
  explicit RegressionQuery(const Field& input)
      : Query(input),
        line_(readLine(input["model"], width())),
        limits_(readLimits(input["model"])),
        rows_(emptyObservations(rowCount(), width())) {}

 private:
  void keep(Records records, Value& chunk) override { takeObservations(records, chunk, schema(), rows_); }

  Task<Answer> answer(const std::string& /*question*/, const Field& /*options*/) override {
    rows_.restoreLimits(limits_);
    co_return Answer{co_await expectedResponses(line_, rows_, limits_)};
  }

  Regression line_;
  Limits limits_;
  Observations rows_;
};

void copyLine(const Field& saved, Value& copy) {
  const int width = Schema::named(saved["columns"]).width();
  copyMembers(saved, "columns", copy);
  std::ignore = saved["truncated"].flag();
  describeLine(readLine(saved, width).coefficients.transpose(), saved["sigma"].number(), readLimits(saved),
               copy);
  const Field errors = saved["standardErrors"];
  copy.set("standardErrors", errors.vector(errors.size() == 0 ? 0 : width + 1, 0));
}

}  // namespace

std::unique_ptr<Service> openCensoredFitting(const Field& input, Channel& channel) {
  return readLimits(input.root("options", "invalid-option")).truncated
             ? openAs<RegressionSolver<TruncatedModel>>(input, channel)
             : openAs<RegressionSolver<CensoredModel>>(input, channel);
}

std::unique_ptr<Service> openCensoredQuerying(const Field& input, Channel& /*channel*/) {
  return std::make_unique<RegressionQuery>(input);
}

constinit const SavedKind censoredKind{"censored-regression", 1, copyLine};

}  // namespace mixwell
