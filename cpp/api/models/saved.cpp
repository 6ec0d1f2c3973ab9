#include "api/models/saved.hpp"

#include "api/runs.hpp"

namespace mixwell {
namespace {

constexpr int formatVersion = 1;

}  // namespace

Value saveSummary(const Summary& summary) {
  Value saved = Value::record();
  saved.setNumber("formatVersion", formatVersion);
  saved.set("kind", summary.kind);
  saved.set("columns", describeColumns(summary.columns));
  saved.setNumber("logLikelihood", summary.scores.logLikelihood);
  saved.setNumber("parameterCount", summary.scores.parameterCount);
  saved.setNumber("bic", summary.scores.value(Criterion::bic));
  saved.setNumber("aic", summary.scores.value(Criterion::aic));
  saved.setNumber("rowCount", summary.scores.rowCount);
  saved.setNumber("iterations", summary.iterations);
  describeStop(summary.stopReason, saved);
  saved.set("trace", summary.trace);
  saved.set("warnings", Value::list());
  saved.set("options", summary.options);
  saved.setNumber("seed", static_cast<double>(readSeed({summary.options, "invalid-option"})));
  return saved;
}

Value readSummary(const Field& saved) {
  checkHistory(saved);
  Value summary = Value::record();
  for (const char* name :
       {"formatVersion", "kind", "columns", "rowCount", "iterations", "trace", "warnings", "options", "seed"})
    summary.set(name, saved[name].value());
  for (const char* name : {"logLikelihood", "bic", "aic"}) summary.set(name, saved[name].number());
  summary.set("parameterCount", saved["parameterCount"].integer(0));
  summary.set("converged", saved["converged"].flag());
  if (saved["stopReason"].exists()) summary.set("stopReason", saved["stopReason"].value());
  return summary;
}

void checkMagnitude(const Field& field, const Matrix& sizes) {
  constexpr double greatest = 1e300;
  if (!(sizes.array().abs() <= greatest).all())
    fail(field.code(), {"`", field.path(), "` has a number so large that the model's arithmetic would pass ",
                        fact("limit", greatest), "."});
}

void checkVersion(const Field& saved) { checkFormat(saved, saved["kind"].text(), formatVersion); }

}  // namespace mixwell
