#include "api/mixture/request.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "api/mixture/variant_request.hpp"

namespace mixwell {
namespace {

using Kind = Value::Kind;

constexpr std::string_view optionNames =
    "k covariance criterion columns transform init regularization precision rowWeights sampleWeights labels "
    "fixed prior noise algorithm alpha family degreesOfFreedom parameterExpansion";

[[noreturn]] void clash(std::initializer_list<Phrase> message) { fail("incompatible-options", message); }

/// Calls `read` with each item of a list, or with the field itself if it is no list.
void forEachOption(const Field& field, const auto& read) {
  if (field.isList() && field.size() == 0) field.refuse({"a list of at least one"});
  for (int i = 0; i < (field.isList() ? field.size() : 1); ++i) read(field.isList() ? field[i] : field);
}

/// The numbers that are marked, in ascending order.
std::vector<int> marked(const std::array<bool, mostComponents + 1>& marks) {
  std::vector<int> numbers;
  for (int i = 0; i <= mostComponents; ++i) {
    if (marks.at(i)) numbers.push_back(i);
  }
  return numbers;
}

std::vector<int> readCounts(const Field& k) {
  if (!k.exists() || k.is("auto")) return {};
  std::array<bool, mostComponents + 1> marks{};
  forEachOption(k, [&](const Field& count) {
    if (count.is(Kind::number) && std::isfinite(count.value().number())) checkCount(count.number(), count);
    marks.at(count.integer(1, mostComponents, ", a list of them, or 'auto'")) = true;
  });
  return marked(marks);
}

std::vector<Structure> readStructures(const Field& covariance, int width, bool oneCount) {
  if (!covariance.exists() && oneCount) return {Structure{}.forWidth(width)};
  if (!covariance.exists() || covariance.is("auto")) return Structure::all(width);
  std::vector<Structure> structures;
  forEachOption(covariance, [&](const Field& name) {
    const Structure structure = readStructure(name, width);
    if (std::ranges::find(structures, structure) == structures.end()) structures.push_back(structure);
  });
  return structures;
}

void readStart(const Field& init, MixtureRequest& request) {
  if (!init.exists()) return;
  if (request.run.restarts > 1) clash({"`init` makes one run, so it cannot be used with `restarts`."});
  if (init["labels"].exists()) {
    if (init.value().names().size() > 1) clash({"`init` takes either `labels` alone, or parameters."});
    request.startsFromLabels = true;
    return;
  }
  // A snapshot or a model will do as a start.
  if (!init["logLikelihood"].exists()) init.allow("weights means covariances noise degreesOfFreedom labels");
  request.start = GivenStart::read(init, request.width());
  const auto k = static_cast<int>(request.start->means.cols());
  if (!request.counts.empty() && request.counts != std::vector{k}) {
    clash({"`init` has ", k, " components, which is not `k`. Leave `k` out."});
  }
  request.counts = {k};
}

std::vector<int> readComponents(const Field& which, int k) {
  std::array<bool, mostComponents + 1> marks{};
  if (which.isList()) {
    for (int i = 0; i < which.size(); ++i) marks.at(which[i].integer(0, k - 1)) = true;
  } else if (which.exists()) {
    if (!which.is(Kind::flag)) which.refuse({"true, false or a list of components"});
    std::fill_n(marks.begin(), k, which.flag());
  }
  return marked(marks);
}

void readFixed(const Field& field, MixtureRequest& request) {
  if (!field.exists()) return;
  field.allow("weights means covariances");
  const int k = request.start ? request.counts[0] : mostComponents;
  Fixed& fixed = request.fixed;
  fixed = {readComponents(field["weights"], k), readComponents(field["means"], k),
           readComponents(field["covariances"], k)};
  if (!fixed.any()) return;
  if (!request.start) clash({"`fixed` keeps the parameters in `init`, so it needs `init` with `means`."});
  if (!fixed.covariances.empty() && request.start->covariances.size() == 0) {
    clash({"`fixed.covariances` needs `init.covariances`."});
  }
  if (std::ssize(fixed.weights) == k && request.noise != NoiseUse::never) {
    clash({"With all of `fixed.weights`, no weight is left for `noise`."});
  }
  const auto shares = [](const Structure& structure) { return structure.has(Sharing::equal); };
  if (!fixed.covariances.empty() && std::ssize(fixed.covariances) < k &&
      std::ranges::any_of(request.structures, shares)) {
    clash(
        {"This `covariance` is shared between components, so `fixed.covariances` must be all of them or "
         "none."});
  }
}

std::optional<GivenPrior> readPrior(const Field& field, int width, bool variational) {
  if (!field.exists() || (field.is(Kind::flag) && !field.flag())) return std::nullopt;
  GivenPrior prior;
  if (field.is(Kind::flag)) return prior;
  if (!field.is(Kind::record)) field.refuse({"true, false or the prior's parameters"});
  field.allow("mean shrinkage degreesOfFreedom scale concentration");
  if (field["mean"].exists()) prior.components.mean = field["mean"].vector(width);
  if (field["shrinkage"].exists()) prior.components.shrinkage = field["shrinkage"].positive();
  if (const Field degrees = field["degreesOfFreedom"]; degrees.exists()) {
    if (degrees.number() <= width - 1) degrees.refuse({"above ", width - 1});
    prior.components.degreesOfFreedom = degrees.number();
  }
  if (field["scale"].exists()) prior.components.scale = field["scale"].covariance(width);
  // Below 1 the posterior has no mode, but it still has a mean.
  if (field["concentration"].exists())
    prior.concentration = field["concentration"].number(variational ? 1e-6 : 1);
  return prior;
}

NoiseUse usualNoise(const MixtureRequest& request) {
  if (request.start && request.start->noise > 0) return NoiseUse::always;
  const bool plain = request.variant.is(Algorithm::em) && request.variant.degreesOfFreedom == 0;
  return request.hasStart() || request.stepped || !plain ? NoiseUse::never : NoiseUse::automatic;
}

template <class Choice, std::size_t Count>
void readChoice(const Field& field, const std::array<std::string_view, Count>& names, Choice& choice) {
  if (field.exists()) choice = static_cast<Choice>(field.choice(names));
}

void checkOneRun(const MixtureRequest& request) {
  if (request.counts.size() != 1 && !request.startsFromLabels) {
    fail("invalid-option", {"`start` makes one run, so it needs one count as `k`, or `init`."});
  }
  if (request.structures.size() > 1 || request.noise == NoiseUse::automatic || request.run.restarts > 1) {
    clash(
        {"`start` makes one run, so it cannot choose a `covariance` or `noise`, or make `restarts`. Use "
         "`fit`."});
  }
}

}  // namespace

void checkCount(double count, const Field& place) {
  if (count <= mostComponents) return;
  fail("limit-exceeded", {"`", place.path(), "` asks for ", fact("count", count),
                          " components, and the limit is ", fact("limit", mostComponents), "."});
}

GivenStart GivenStart::read(const Field& parameters, int width, int count) {
  const Field means = parameters["means"];
  count = means.size(count);
  if (count == 0) means.refuse({"a list of at least one mean"});
  checkCount(count, means);
  GivenStart start{Vector::Ones(count), means.columns(count, width)};
  if (parameters["covariances"].exists())
    start.covariances = parameters["covariances"].covariances(count, width);
  start.degreesOfFreedom = readDegrees(parameters, count);
  if (parameters["noise"].exists()) start.noise = parameters["noise"].number(0, 1);
  if (const Field weights = parameters["weights"]; weights.exists()) {
    start.weights = weights.vector(count, 0, 1e300);
    if (start.weights.sum() == 0 && start.noise < 1) weights.refuse({"a list with a weight above 0"});
  }
  // Weights that sum to 1 already are kept to the bit.
  const double total = start.weights.sum();
  if (std::abs(total + start.noise - 1) > 1e-12) start.weights *= (1 - start.noise) / total;
  start.weights = start.weights.cwiseMax(leastWeight);
  return start;
}

NoiseUse readNoise(const Field& noise, NoiseUse usual) {
  if (noise.is("auto")) return NoiseUse::automatic;
  if (noise.is(Kind::flag)) return noise.flag() ? NoiseUse::always : NoiseUse::never;
  if (noise.exists()) noise.refuse({"true, false or 'auto'"});
  return usual;
}

Structure readStructure(const Field& name, int width) {
  const auto structure = name.is(Kind::text) ? Structure::named(name.text()) : std::nullopt;
  if (!structure) name.refuse({"'full', 'tied', 'diag', 'spherical', or a code from 'EII' to 'VVV'"});
  if (name.text().size() == 1 && width > 1)
    name.refuse({"a code of three letters, for more than one column"});
  return structure->forWidth(width);
}

std::optional<double> readRegularization(const Field& floor) {
  if (!floor.exists() || floor.is("auto")) return std::nullopt;
  if (!floor.is(Kind::number)) floor.refuse({"a least variance, 0, or 'auto'"});
  return floor.number(0);
}

std::vector<Transform> readTransforms(const Field& transforms, const Names& columns) {
  std::vector<Transform> result(columns.size(), Transform::none);
  if (!transforms.exists()) return result;
  if (!transforms.is(Kind::record)) transforms.refuse({"an object such as { income: 'log' }"});
  for (const std::string& name : transforms.value().names()) {
    const auto column = std::ranges::find(columns, name);
    if (column == columns.end())
      transforms[name].refuse({"left out, as the model has no column of that name"});
    result[column - columns.begin()] =
        static_cast<Transform>(1 + transforms[name].choice(std::span(transformNames).subspan(1)));
  }
  return result;
}

MixtureRequest MixtureRequest::read(const Field& options, Names columns, bool stepped) {
  using namespace std::string_view_literals;
  options.allow(optionNames, runOptionNames);
  MixtureRequest request{.columns = std::move(columns),
                         .run = RunRequest::read(options, stepped),
                         .counts = readCounts(options["k"]),
                         .relativeWeights = options["sampleWeights"].exists(),
                         .stepped = stepped};
  readStart(options["init"], request);
  request.openCount = request.counts.empty() && !request.hasStart() && !stepped;
  readVariant(options, request);
  request.structures = readStructures(
      options["covariance"], request.width(),
      options["k"].is(Kind::number) || request.hasStart() || stepped || request.variant.runsAlone());
  request.noise = readNoise(options["noise"], usualNoise(request));
  readFixed(options["fixed"], request);
  request.prior = readPrior(options["prior"], request.width(), request.variant.is(Algorithm::variational));
  readChoice(options["criterion"], std::array{"bic"sv, "icl"sv, "aic"sv}, request.criterion);
  readChoice(options["precision"], std::array{"auto"sv, "float32"sv, "float64"sv}, request.precision);
  reconcileVariant(options, request);

  request.regularization = readRegularization(options["regularization"]);
  request.chooseTransforms = options["transform"].is("auto");
  // A model's parameters mean nothing without its transform.
  const Field transforms =
      request.start && !options["transform"].exists() ? options["init"]["transform"] : options["transform"];
  request.transforms = request.chooseTransforms ? std::vector(request.width(), Transform::none)
                                                : readTransforms(transforms, request.columns);
  if (request.chooseTransforms &&
      (request.start ||
       (request.prior &&
        request.prior->components.mean.size() + request.prior->components.scale.size() > 0))) {
    clash(
        {"Parameters in `init` or `prior` are on the transformed scale, so `transform` must be named, not "
         "'auto'."});
  }
  if (stepped) checkOneRun(request);
  return request;
}

}  // namespace mixwell
