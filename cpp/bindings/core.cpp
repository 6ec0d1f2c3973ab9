// The services of the core module.

#include "api/mixture/fitting.hpp"
#include "api/mixture/querying.hpp"
#include "api/mixture/stream.hpp"
#include "api/viewing.hpp"

namespace mixwell {

std::unique_ptr<Service> openService(const std::string& name, const Field& input, Channel& channel) {
  if (name == "fitting") return std::make_unique<Fitting>(input, channel);
  if (name == "querying") return std::make_unique<Querying>(input);
  if (name == "viewing") return std::make_unique<Viewing>(input);
  if constexpr (wholeLibrary) {
    if (name == "streaming") return std::make_unique<Streaming>(input, channel);
  }
  return nullptr;
}

}  // namespace mixwell
