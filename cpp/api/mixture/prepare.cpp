#include "api/mixture/prepare.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "api/mixture/skew.hpp"

namespace mixwell {
namespace {

/// Enough to measure scales and to pick seeds, where there is no search.
constexpr int leastSample = 1024;

/// Whether the fit will estimate each column's variance with nothing to hold it above 0.
bool needsSpread(const MixtureRequest& request) {
  const auto spherical = [](const Structure& structure) { return structure.shape == Sharing::identity; };
  return request.regularization == 0.0 && !request.stepped && request.run.maxIterations > 0 &&
         !request.fixed.any() && !request.prior && std::ranges::none_of(request.structures, spherical);
}

void checkColumns(const Survey& survey, const MixtureRequest& request) {
  if (survey.rows == 0) {
    fail("invalid-option", {"Every one of `", request.relativeWeights ? "sampleWeights" : "rowWeights",
                            "` is 0, so there are no rows to fit."});
  }
  checkHaveValues(survey, request.columns);
  for (int c = 0; c < request.width(); ++c) {
    const Phrase name = fact("column", request.columns[c]);
    if (survey.lowest[c] == survey.highest[c] && needsSpread(request)) {
      fail(
          "collapsed",
          {"Column '", name,
           "' is constant, so every covariance is singular. Leave it out, or use `regularization: 'auto'`."});
    }
    if (survey.lowest[c] <= lowerLimit(request.transforms[c])) {
      fail("invalid-data",
           {"Column '", name, "' has the value ", fact("value", survey.lowest[c]), ", but the `transform` '",
            transformNames.at(static_cast<int>(request.transforms[c])), "' needs values above ",
            lowerLimit(request.transforms[c]), ". Use 'asinh', which takes any."});
    }
  }
}

std::vector<int> countsFor(const MixtureRequest& request, const Survey& survey) {
  std::vector<int> counts = request.counts;
  if (request.startsFromLabels) {
    if (survey.startLabelCount == 0) fail("invalid-option", {"`init.labels` labels no row."});
    if (!counts.empty() && counts != std::vector{survey.startLabelCount}) {
      fail("incompatible-options",
           {"`init.labels` has ", survey.startLabelCount, " components, which is not `k`. Leave `k` out."});
    }
    counts = {survey.startLabelCount};
  }
  for (int k = 1;
       request.counts.empty() && !request.hasStart() && k <= std::max(usualMostCount, survey.labelCount); ++k)
    counts.push_back(k);
  const int most = counts.back();
  std::erase_if(counts, [&](int k) { return k < survey.labelCount; });
  if (counts.empty()) {
    fail("incompatible-options", {"`labels` names component ", survey.labelCount - 1, ", but `k` is ", most,
                                  ". Labels count from 0."});
  }
  if (request.hasStart()) return counts;
  // There can be no more components than different rows.
  const int limit = std::max(survey.distinctRows(), survey.labelCount);
  std::erase_if(counts, [&](int k) { return k > limit; });
  return counts.empty() ? std::vector{limit} : counts;
}

Plan planFor(const MixtureRequest& request, const Survey& survey) {
  Plan plan{.counts = countsFor(request, survey),
            .structures = request.structures,
            .noise = request.noise,
            .criterion = request.criterion,
            .restarts = request.run.restarts,
            .seed = request.run.seed,
            .run = request.run.options(survey.rowCount)};
  // Weights that are shares make a log-likelihood that is small, and no less in need of converging.
  if (!request.run.tolerance) plan.run.tolerance *= survey.unit();
  plan.listsEveryChoice = !request.openCount;
  plan.mostCount = request.openCount ? std::min(mostComponents, survey.distinctRows()) : plan.counts.back();
  return plan;
}

/// A small share of the distinct rows is enough to fill their sample. How many there are is not known at
/// first, so a survey that finds too few is made again, with a share that follows from what it found.
Task<Survey> surveyRows(Crew& crew, double rows) {
  for (double expected = rows;;) {
    const double share = std::min(1.0, 1.25 * DistinctRows::capacity / expected);
    Survey survey = co_await crew.onShards(SurveyJob{share});
    if (share == 1 || survey.distinctRows() == DistinctRows::capacity) co_return survey;
    expected = 0.8 * survey.distinctRows() / share;
  }
}

Task<> drawSample(Crew& crew, const Survey& survey, int size, Seed seed) {
  const auto shards = static_cast<int>(crew.store().shards.size());
  const int each = survey.rows <= size ? size : (size + shards - 1) / shards;
  crew.store().setSample(co_await crew.onShards(DrawJob{each, deriveSeed(seed, 1)}));
}

/// Leaves a sample of that `size` in the store.
Task<Profile> profileRows(Crew& crew, const Survey& survey, int size, Seed seed) {
  co_await drawSample(crew, survey, size, seed);
  co_return Profile::of(survey, crew.store().sample().subsample(size, survey.unit()));
}

MixturePrior priorFor(const GivenPrior& given, const Profile& profile, const Variant& variant) {
  // The defaults are mclust's (Fraley and Raftery 2007). Variational Bayes takes scikit-learn's broader
  // components, and a small concentration, under which spare ones empty (Bishop 2006, section 10.2.1).
  const bool broad = variant.is(Algorithm::variational);
  MixturePrior prior{given.components, given.concentration, given.components.scale.size() == 0 && !broad};
  GaussianPrior& components = prior.components;
  if (components.mean.size() == 0) components.mean = profile.mean;
  // The space between far clusters must not count as a component's width, or the prior would join them.
  const Vector narrowing =
      (2 * profile.localScale.array() / profile.covariance.diagonal().array().sqrt()).min(1);
  if (components.shrinkage == 0) components.shrinkage = broad ? narrowing.cwiseAbs2().minCoeff() : 0.01;
  if (components.degreesOfFreedom == 0) components.degreesOfFreedom = profile.width() + (broad ? 0 : 2);
  if (components.scale.size() == 0) {
    components.scale = profile.covariance;
    if (broad) components.scale.array() *= narrowing.lazyProduct(narrowing.transpose()).array();
  }
  if (prior.concentration == 0) prior.concentration = broad ? 0.01 : 1;
  return prior;
}

Precision precisionFor(const MixtureRequest& request, const Plan& plan, const Profile& profile) {
  if (request.precision != Precision::automatic) return request.precision;
  const Survey& survey = profile.survey;
  const double tolerance = plan.run.tolerance / survey.unit();
  const bool exacting = tolerance > 0 && tolerance < 0.99 * defaultTolerance(survey.rowCount);
  // Where each step is looked at and a pass costs next to nothing, the numbers shown should be exact.
  const bool watched = request.stepped && survey.rows * profile.width() < 100'000;
  const bool farFlung = (survey.highest - survey.lowest).cwiseQuotient(profile.frame.scale).maxCoeff() > 1e6;
  return exacting || watched || farFlung || survey.unit() < 1e-6 ? Precision::float64 : Precision::automatic;
}

}  // namespace

Task<Prepared> prepare(const MixtureRequest& request, Crew& crew, double rows) {
  Store& store = crew.store();
  Survey survey = co_await surveyRows(crew, rows);
  checkColumns(survey, request);
  if (wholeLibrary && request.relativeWeights) {
    const double factor = survey.rows / survey.rowCount;
    if (std::isinf(factor)) fail("invalid-option", {"`sampleWeights` are too small to compute with."});
    co_await crew.onShards(ScaleJob{factor});
    survey = co_await surveyRows(crew, rows);
    survey.rowCount = survey.rows;
  }
  Prepared prepared{planFor(request, survey), request.transforms};
  Plan& plan = prepared.plan;

  if (wholeLibrary && request.chooseTransforms) {
    co_await drawSample(crew, survey, leastSample, plan.seed);
    prepared.transforms =
        co_await chooseTransforms(store.sample().subsample(leastSample, survey.unit()), survey, plan.seed);
  }
  if (wholeLibrary && std::ranges::count(prepared.transforms, Transform::none) < request.width()) {
    prepared.logJacobian = co_await crew.onShards(TransformJob{prepared.transforms});
    survey = co_await surveyRows(crew, rows);
  }
  checkSpreads(survey, request.columns);

  const bool searches = !request.hasStart() && !request.stepped && !request.variant.runsAlone();
  const int size = searches ? plan.levels(survey.rows, request.width()).back()
                            : std::max(leastSample, 32 * plan.counts.back());
  prepared.rowCount = survey.rowCount;
  Profile profile = co_await profileRows(crew, survey, size, plan.seed);
  // Variational Bayes chooses k as it fits, so its weights themselves must count observations.
  const bool choosesAsItFits =
      request.variant.is(Algorithm::variational) && !request.hasStart() && !request.stepped;
  if (wholeLibrary && choosesAsItFits && profile.observationWeight != 1) {
    prepared.weightUnit = profile.observationWeight;
    if (!request.run.tolerance) plan.run.tolerance = defaultTolerance(profile.observations());
    co_await crew.onShards(ScaleJob{1 / prepared.weightUnit});
    survey = co_await surveyRows(crew, rows);
    profile = co_await profileRows(crew, survey, size, plan.seed);
  }
  if (!plan.chooses() && plan.structures[0].orientation == Sharing::variable)
    profile.freeCovariances = plan.counts[0];
  // With a component for each different row, each is a spike, whatever the rounding.
  if (!request.hasStart() && !plan.choosesCount() && plan.counts[0] >= survey.distinctRows()) {
    profile.step.setZero();
    profile.piles.clear();
    if (plan.noise == NoiseUse::automatic) plan.noise = NoiseUse::never;
    const Records& sample = store.sample().records();
    if (Survey::of(Rows(sample), sample.width).distinctRows() == survey.distinctRows()) plan.restarts = 1;
  }

  store.settings = Settings::of(std::move(profile), request.regularization);
  store.settings.box.addTails(survey.rowCount / survey.unit());
  store.settings.precision = precisionFor(request, plan, store.settings.profile);
  store.settings.fixed = request.fixed;
  store.settings.variant = request.variant;
  if (request.prior) store.settings.prior = priorFor(*request.prior, store.settings.profile, request.variant);
  co_return prepared;
}

}  // namespace mixwell
