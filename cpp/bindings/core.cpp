// The services of the core module.

#include "api/mixture/fitting.hpp"
#include "api/mixture/querying.hpp"
#include "api/viewing.hpp"

namespace mixwell {

std::unique_ptr<Service> openService(const std::string& name, const Field& input, Channel& channel) {
  if (name == "fitting") return std::make_unique<Fitting>(input, channel);
  if (name == "querying") return std::make_unique<Querying>(input);
  if (name == "viewing") return std::make_unique<Viewing>(input);
  return nullptr;
}

}  // namespace mixwell
