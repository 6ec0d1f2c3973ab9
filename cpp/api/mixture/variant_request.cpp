#include "api/mixture/variant_request.hpp"

#include <array>

#include "models/mixture/variational.hpp"

namespace mixwell {
namespace {

constexpr std::array<std::string_view, 7> algorithmNames = {
    "em", "hard", "annealed", "online", "variational", "generalized", "alpha"};
constexpr std::array<std::string_view, 2> familyNames = {"gaussian", "t"};

constexpr double usualAlpha = 0.8;
/// Tails heavy enough that outliers cannot drag the first steps.
constexpr double firstDegrees = 4;
constexpr double fewestGivenDegrees = 0.1;
constexpr double mostGivenDegrees = 1e6;
/// Less than what one row gains by changing sides, so that hard EM stops only when none does.
constexpr double hardTolerance = 1e-6;

void require(bool holds, const char* option, const char* needed) {
  if (!holds) fail("incompatible-options", {"`", option, "` needs ", needed, "."});
}

void forbid(bool found, const Variant& variant, const char* other, const char* reason) {
  if (!found) return;
  fail("incompatible-options", {"`algorithm: '", algorithmNames.at(static_cast<int>(variant.algorithm)),
                                "'` cannot be used with ", other, ": ", reason, "."});
}

void readFamily(const Field& options, MixtureRequest& request) {
  Variant& variant = request.variant;
  const Field degrees = options["degreesOfFreedom"];
  const Field family = options["family"];
  const Field expansion = options["parameterExpansion"];
  variant.holdsDegrees = degrees.exists();
  const bool implied = degrees.exists() || (request.start && request.start->degreesOfFreedom.size() > 0);
  if (family.exists() ? family.choice(familyNames) == 0 : !implied) {
    require(!degrees.exists() && !expansion.exists(),
            degrees.exists() ? "degreesOfFreedom" : "parameterExpansion", "`family: 't'`");
    return;
  }
  variant.degreesOfFreedom =
      degrees.exists() ? degrees.number(fewestGivenDegrees, mostGivenDegrees) : firstDegrees;
  variant.expands = !expansion.exists() || expansion.flag();
}

}  // namespace

Vector readDegrees(const Field& parameters, int count) {
  const Field degrees = parameters["degreesOfFreedom"];
  return degrees.exists() ? degrees.vector(count, fewestGivenDegrees, mostGivenDegrees) : Vector();
}

void readVariant(const Field& options, MixtureRequest& request) {
  Variant& variant = request.variant;
  RunRequest& run = request.run;
  if (const Field name = options["algorithm"]; name.exists())
    variant.algorithm = static_cast<Algorithm>(name.choice(algorithmNames));
  readFamily(options, request);

  const Field alpha = options["alpha"];
  const bool accelerated = options["accelerate"].exists() && run.acceleration != Acceleration::none;
  require(!alpha.exists() || variant.is(Algorithm::alpha), "alpha", "`algorithm: 'alpha'`");
  if (variant.is(Algorithm::alpha)) {
    forbid(accelerated, variant, "`accelerate`", "it is an acceleration itself");
    run.alpha = alpha.exists() ? alpha.number(-1, 1) : usualAlpha;
    run.acceleration = run.alpha > -1 ? Acceleration::alpha : Acceleration::none;
  } else if (variant.is(Algorithm::hard)) {
    forbid(accelerated, variant, "`accelerate`", "its steps are jumps, with no trend to follow");
    run.acceleration = Acceleration::none;
    run.tolerance = run.tolerance.value_or(hardTolerance);
  } else if (variant.is(Algorithm::generalized)) {
    // What is accelerated is a whole cycle of conditional steps after one E-step, and that is the M-step.
    if (accelerated) variant.algorithm = Algorithm::em;
    if (!accelerated) run.acceleration = Acceleration::none;
  }
}

void reconcileVariant(const Field& options, MixtureRequest& request) {
  Variant& variant = request.variant;
  if (!variant.is(Algorithm::variational)) return;
  forbid(variant.degreesOfFreedom > 0, variant, "`family: 't'`", "it is for Gaussian components");
  forbid(request.fixed.any(), variant, "`fixed`", "every parameter has a posterior. Use a narrow `prior`");
  forbid(options["criterion"].exists(), variant, "`criterion`", "it chooses by its evidence bound");
  forbid(options["prior"].exists() && !request.prior, variant, "`prior: false`", "it needs a prior");
  variant.merges = request.run.acceleration != Acceleration::none && !request.hasStart();
  if (!request.prior) request.prior.emplace();
  if (request.counts.empty() && !request.startsFromLabels) request.counts = {usualUpperBound};
  const auto dropped =
      std::erase_if(request.structures, [](const Structure& each) { return !Variational::suits(each); });
  forbid(dropped > 0 && !options["covariance"].is("auto"), variant, "this `covariance`",
         "only EII, VII, EEI, VVI, EEE and VVV have a conjugate prior");
}

}  // namespace mixwell
