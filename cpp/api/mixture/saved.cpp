#include "api/mixture/saved.hpp"

#include <cmath>

#include "api/mixture/request.hpp"

namespace mixwell {
namespace {

constexpr int formatVersion = 2;
constexpr std::string_view kind = "mixture";

std::string_view familyOf(const MixtureParameters& parameters) {
  return parameters.hasTails() ? "t" : "gaussian";
}

void describeScores(const Scores& scores, Value& record) {
  record.setNumber("logLikelihood", scores.logLikelihood);
  record.setNumber("parameterCount", scores.parameterCount);
  record.setNumber("bic", scores.value(Criterion::bic));
  record.setNumber("aic", scores.value(Criterion::aic));
  record.setNumber("icl", scores.value(Criterion::icl));
}

void describeScores(const Candidate& candidate, int width, const Scores& scores, Value& record) {
  record.setNumber("k", candidate.k);
  record.set("covariance", candidate.structure.code(width));
  describeScores(scores, record);
}

/// What a model and each of its candidates both have.
void checkScores(const Field& record, int width) {
  std::ignore = record["k"].integer(1, mostComponents);
  readStructure(record["covariance"], width);
  for (const char* name : {"logLikelihood", "bic", "aic", "icl"}) std::ignore = record[name].number();
  std::ignore = record["parameterCount"].integer(0);
  std::ignore = record["noise"].number(0, 1);
  std::ignore = record["converged"].flag();
}

Names columnsOf(const Field& model) {
  if (model["columns"].exists()) return readColumns(model["columns"]);
  const Field means = model["means"];
  return numberedColumns(means.size() > 0 && means[0].isList() ? means[0].size() : 1);
}

}  // namespace

NoiseBox readBox(const Field& field, int width) {
  NoiseBox box{field["lowest"].vector(width), field["highest"].vector(width), Vector(width)};
  const Vector densities = field["densities"].vector(width, 1e-300);
  for (int c = 0; c < width; ++c) {
    if (box.highest[c] < box.lowest[c]) field["highest"].refuse({"no lower than `lowest`"});
    box.logWidths[c] = -std::log(densities[c]);
  }
  if (field["margins"].exists()) box.margins = field["margins"].vector(width, 1e-300);
  return box;
}

NamedDensity NamedDensity::read(const Field& model) {
  Names columns = columnsOf(model);
  const auto width = static_cast<int>(columns.size());
  const GivenStart given = GivenStart::read(model, width);
  if (given.covariances.size() == 0) model["covariances"].refuse({"a list of matrices"});
  MixtureParameters parameters{given.weights,
                               Gaussians::from(given.means, given.covariances).value(),
                               given.noise,
                               {},
                               given.degreesOfFreedom};
  if (const Field family = model["family"]; family.exists() && !family.is(familyOf(parameters)))
    family.refuse({"'t' with `degreesOfFreedom`, and 'gaussian' without"});
  if (given.noise > 0) parameters.box = readBox(model["noiseBox"], width);
  return {{std::move(parameters), readTransforms(model["transform"], columns)}, std::move(columns)};
}

void describeParameters(const MixtureParameters& parameters, Value& record) {
  record.set("weights", parameters.weights);
  record.set("means", Value::ofColumns(parameters.gaussians.means));
  record.set("covariances", Value::ofSquares(parameters.gaussians.covariances, parameters.width()));
  if (parameters.hasTails()) record.set("degreesOfFreedom", parameters.degreesOfFreedom);
  describeNoise(parameters, record);
}

void describeNoise(const MixtureParameters& parameters, Value& record) {
  record.setNumber("noise", parameters.noise);
  if (parameters.noise == 0) return;
  Value box = Value::record();
  box.set("lowest", parameters.box.lowest);
  box.set("highest", parameters.box.highest);
  box.set("densities",
          Vector(parameters.box.logWidths.unaryExpr([](double logWidth) { return std::exp(-logWidth); })));
  if (parameters.box.margins.size() > 0) box.set("margins", parameters.box.margins);
  record.set("noiseBox", std::move(box));
}

Value save(const NamedDensity& density, const Provenance& provenance) {
  const int width = density.width();
  Value saved = Value::record();
  saved.setNumber("formatVersion", formatVersion);
  saved.set("kind", kind);
  saved.set("family", familyOf(density.parameters));
  saved.set("columns", describeColumns(density.columns));
  Value transforms = Value::record();
  for (int c = 0; c < width; ++c) {
    const auto transform = static_cast<int>(density.transforms[c]);
    if (transform != 0) transforms.set(density.columns[c], transformNames.at(transform));
  }
  saved.set("transform", std::move(transforms));
  describeParameters(density.parameters, saved);
  describeScores({density.parameters.count(), provenance.structure}, width, provenance.scores, saved);
  saved.setNumber("rowCount", provenance.scores.rowCount);
  saved.setNumber("iterations", provenance.iterations);
  describeStop(provenance.stopReason, saved);
  saved.set("trace", provenance.trace);

  Value candidates = Value::list();
  for (const Trial& trial : provenance.trials) {
    Value candidate = Value::record();
    describeScores(trial.candidate, width, trial.scores, candidate);
    candidate.setNumber("noise", trial.noise);
    candidate.set("converged", trial.converged);
    candidates.add(std::move(candidate));
  }
  saved.set("candidates", std::move(candidates));
  saved.set("warnings", provenance.warnings);
  saved.set("options", provenance.options);
  saved.setNumber("seed", static_cast<double>(readSeed({provenance.options, "invalid-option"})));
  return saved;
}

Value save(const NamedDensity& density) {
  const MixtureParameters& parameters = density.parameters;
  const Candidate candidate{parameters.count(), Structure{}.forWidth(density.width()), parameters.noise > 0};
  return save(density, {candidate.structure,
                        {.parameterCount = parameterCount(candidate, density.width(), {}) +
                                           static_cast<int>(parameters.degreesOfFreedom.size())}});
}

void rescore(Value& saved, const Scores& scores) {
  describeScores(scores, saved);
  saved.setNumber("rowCount", scores.rowCount);
  saved.set("trace", std::vector{scores.logLikelihood});
  saved.set("candidates", Value::list());
}

void checkSaved(const Field& saved) {
  checkFormat(saved, kind, formatVersion);
  const auto width = static_cast<int>(readColumns(saved["columns"]).size());
  checkScores(saved, width);
  const int k = saved["means"].size(saved["k"].integer(1));
  for (int j = 0; j < k; ++j) {
    // The shorthands of `init` are not part of the format.
    std::ignore = saved["means"][j].size(width);
    for (int c = 0; c < width && saved["covariances"].size(k) > 0 && saved["covariances"][j].size(width) > 0;
         ++c) {
      std::ignore = saved["covariances"][j][c].size(width);
    }
  }
  if (std::abs(saved["weights"].vector(saved["weights"].size(k), 0, 1).sum() + saved["noise"].number() - 1) >
      1e-6) {
    fail("invalid-model", {"`weights` and `noise` must sum to 1."});
  }
  if (!saved["transform"].exists()) saved["transform"].refuse({"an object"});
  const Gaussians gaussians = NamedDensity::read(saved).parameters.gaussians;
  for (int j = 0; j < k; ++j) {
    const Vector span = gaussians.means.rowwise().maxCoeff() - gaussians.means.rowwise().minCoeff();
    if (span.cwiseProduct(gaussians.precision(j).diagonal().cwiseSqrt()).maxCoeff() > 1e280)
      fail("invalid-model", {"`means` lie too many standard deviations apart to compute with."});
  }

  std::ignore = saved["family"].text();
  for (int i = 0; i < saved["candidates"].size(); ++i) checkScores(saved["candidates"][i], width);
  checkHistory(saved);
}

}  // namespace mixwell
