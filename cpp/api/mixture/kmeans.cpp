#include "api/mixture/kmeans.hpp"

#include "api/mixture/request.hpp"
#include "api/saved.hpp"
#include "models/mixture/equal_weights.hpp"

namespace mixwell {

ComponentRequest readKMeansRequest(const Field& input, Schema schema) {
  const Field options = input.root("options", "invalid-option");
  const auto refuseIf = [](bool found, const char* other, const char* reason) {
    if (found) clash({"`algorithm: 'kmeans'` cannot be used with ", other, ": ", reason, "."});
  };
  const Field covariance = options["covariance"];
  refuseIf(covariance.exists() && !covariance.is("EII") && !covariance.is("E"), "this `covariance`",
           "its components have one spherical variance. Use `algorithm: 'hard'`");
  refuseIf((options["family"].exists() && !options["family"].is("gaussian")) ||
               options["degreesOfFreedom"].exists() || options["init"]["degreesOfFreedom"].exists(),
           "this `family`", "its components are Gaussian. Use `algorithm: 'hard'`");
  refuseIf(!schema.isAllNumeric(), "columns that are not numeric",
           "it measures distances. Use `algorithm: 'hard'`");
  refuseIf(options["noise"].isOn(), "`noise`", "every row goes to its nearest mean. Use `algorithm: 'hard'`");
  refuseIf(options["prior"].isOn(), "a `prior`", "its means are plain averages. Use `algorithm: 'hard'`");
  refuseIf(options["accelerate"].isOn(), "`accelerate`", "its steps are jumps, with no trend to follow");

  Value hard = input.value();
  Value& own = hard.member("options");
  own.set("algorithm", "hard");
  own.set("covariance", "EII");
  own.set("noise", false);
  ComponentRequest request = readBasicMixtureRequest({hard, "invalid-option"}, std::move(schema));
  request.settings->membership = std::make_unique<EqualWeights>();
  return request;
}

Value inputForChoiceOfCount(const Field& input) {
  Value ordinary = input.value();
  copyMembers(input["options"], "k criterion seed", ordinary.member("options") = Value::record());
  return ordinary;
}

}  // namespace mixwell
