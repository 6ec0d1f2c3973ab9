// The services of the core module.

#include <algorithm>
#include <array>

#include "api/mixture/fitting.hpp"
#include "api/mixture/querying.hpp"
#include "api/mixture/saved.hpp"
#include "api/mixture/stream.hpp"
#include "api/viewing.hpp"

namespace mixwell {
namespace {

constexpr auto savedMembers = std::to_array<std::string_view>(
    {"formatVersion", "kind",       "family",      "columns",          "transform",
     "weights",       "means",      "covariances", "degreesOfFreedom", "noise",
     "noiseBox",      "k",          "covariance",  "logLikelihood",    "parameterCount",
     "bic",           "aic",        "icl",         "rowCount",         "iterations",
     "converged",     "stopReason", "trace",       "candidates",       "warnings",
     "options",       "seed",       "passes"});

/// Its first answer is a checked copy of a saved mixture, without the members that the format does not have.
class Loading final : public Service {
 public:
  explicit Loading(const Field& saved) {
    checkSaved(saved);
    for (const std::string& name : saved.value().names()) {
      if (std::ranges::count(savedMembers, name) > 0) copy_.set(name, saved[name].value());
    }
  }

  [[nodiscard]] Value opened() const override { return copy_; }
  Task<Value> call(const std::string& /*command*/, Value& /*input*/) override { co_return Value(); }

 private:
  Value copy_ = Value::record();
};

}  // namespace

std::unique_ptr<Service> openService(const std::string& name, const Field& input, Channel& channel) {
  if (name == "fitting") return std::make_unique<Fitting>(input, channel);
  if (name == "querying") return std::make_unique<Querying>(input);
  if (name == "viewing") return std::make_unique<Viewing>(input);
  if constexpr (wholeLibrary) {
    if (name == "streaming") return std::make_unique<Streaming>(input, channel);
    if (name == "loading") return std::make_unique<Loading>(input.root("model", "invalid-model"));
  }
  return nullptr;
}

}  // namespace mixwell
