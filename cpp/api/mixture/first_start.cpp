#include "api/mixture/first_start.hpp"

namespace mixwell {
namespace {

/// The noise component's weight, where a start does not give one.
constexpr double firstNoise = 0.02;

Ground sampleGround(Store& store, const Candidate& candidate) {
  return store.ground(store.sample().records().size(), candidate.structure);
}

/// Gives the noise component its share, out of the weights that are free.
MixtureParameters withNoise(MixtureParameters parameters, double noise, const Candidate& candidate,
                            const Settings& settings) {
  if (candidate.noise) parameters.box = settings.box;
  if (candidate.noise == (noise > 0)) {
    parameters.noise = noise;
    return parameters;
  }
  Vector free = parameters.weights;
  for (const int j : settings.fixed.weights) free[j] = 0;
  parameters.noise = candidate.noise ? firstNoise * free.sum() : 0;
  parameters.weights += free * ((noise - parameters.noise) / std::max(free.sum(), leastWeight));
  return parameters;
}

/// The M-step for the rows' start labels. It takes two passes, since missing cells and rows without a
/// label need parameters to be estimated from.
Task<MixtureParameters> startFromLabels(Candidate candidate, Crew& crew) {
  const Settings& settings = crew.store().settings;
  const Profile& profile = settings.profile;
  const int k = candidate.k;
  const MixtureModel model(settings, {k, candidate.structure});
  PassRules rules = settings.passRules(candidate.structure);
  rules.startLabels = true;
  rules.precision = Precision::float64;

  MixtureParameters parameters{Vector::Constant(k, 1.0 / k),
                               Gaussians::alike(profile.mean.replicate(1, k), profile.covariance)};
  for (int round = 0; round < 2; ++round) {
    const MixtureStatistics statistics = co_await crew.pass(parameters, rules);
    for (int j = 0; j < k; ++j) {
      if (statistics.moments.counts[j] > 0) continue;
      fail("invalid-option", {"`init.labels` gives no row to component ", fact("component", j),
                              ". Labels count from 0, with no gaps."});
    }
    parameters = model.estimate(statistics, nullptr);
  }
  co_return withNoise(std::move(parameters), 0, candidate, settings);
}

/// Online EM has no second try, so its start is the best of a few short runs of EM on the sample.
Task<MixtureParameters> bestOnSample(Candidate candidate, Seed seed, const Ground& sample) {
  constexpr int starts = 6;
  constexpr int passes = 10;
  Settings plain = sample.settings;
  plain.variant.algorithm = Algorithm::em;
  const Ground ground{plain, sample.pass, sample.seeder, sample.rows};
  Entry best{.candidate = candidate, .seed = seed};
  for (int recipe = 0; recipe < starts; ++recipe) {
    Entry entry = co_await advance(
        {.candidate = candidate, .recipe = recipe, .seed = deriveSeed(seed, recipe)}, ground, {}, passes);
    if (!entry.standing.beats(best.standing)) continue;
    best = std::move(entry);
    best.stage = Entry::Stage::parameters;
  }
  co_return co_await startOf(best, ground);
}

}  // namespace

Task<MixtureParameters> completeStart(GivenStart given, Candidate candidate, Store& store) {
  const Settings& settings = store.settings;
  const Frame& frame = settings.profile.frame;
  if (!((given.means.colwise() - frame.centre)
            .cwiseAbs()
            .rowwise()
            .maxCoeff()
            .cwiseQuotient(frame.scale)
            .maxCoeff() < 1e30)) {
    fail("invalid-option", {"A starting mean is more than 1e30 standard deviations from the data."});
  }
  std::optional<Gaussians> gaussians;
  if (given.covariances.size() > 0) {
    gaussians = Gaussians::from(given.means, given.covariances);
  } else {
    // The spread of the rows about their nearest mean, and a little of the whole, which keeps it regular.
    const Ground ground = sampleGround(store, candidate);
    Moments moments = (co_await ground.seeder->partitionAround(given.means, *ground.rows)).moments;
    for (int j = 0; j < candidate.k; ++j) moments.recentre(j, given.means.col(j));
    Matrix pooled = moments.pooledCovariance().reshaped(store.width, store.width);
    pooled.diagonal() += 1e-6 * (pooled.diagonal() + settings.profile.localScale.cwiseAbs2());
    gaussians = Gaussians::alike(given.means, pooled);
  }
  const MixtureModel model(settings, candidate);
  co_return withNoise(
      model.conform({given.weights, std::move(gaussians).value(), 0, {}, given.degreesOfFreedom}),
      given.noise, candidate, settings);
}

Task<MixtureParameters> firstStart(const MixtureRequest& request, Candidate candidate, Crew& crew,
                                   int attempt) {
  if (request.start) co_return co_await completeStart(*request.start, candidate, crew.store());
  if (wholeLibrary && request.startsFromLabels) co_return co_await startFromLabels(candidate, crew);
  const Ground ground = sampleGround(crew.store(), candidate);
  const bool rehearses =
      request.variant.is(Algorithm::online) && !request.stepped && request.run.restarts == 0;
  if (wholeLibrary && rehearses) co_return co_await bestOnSample(candidate, request.run.seed, ground);
  co_return co_await startOf({.candidate = candidate, .recipe = attempt, .seed = request.run.seed + attempt},
                             ground);
}

}  // namespace mixwell
