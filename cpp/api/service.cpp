#include "api/service.hpp"

#include <algorithm>

namespace mixwell {

void Channel::report(double fraction, std::optional<Value> best) {
  progress_ = Value::record();
  // Only the caller knows that the work has ended, and reports 1.
  constexpr double nearlyDone = 0.999;
  fraction_ = std::clamp(fraction, fraction_, nearlyDone);
  progress_->setNumber("fraction", fraction_);
  if (best) progress_->set("best", std::move(*best));
  nextReport_ = millisecondsNow() + 50;
}

std::unique_ptr<Service> openService(const std::string& name, const Field& input, Channel& channel) {
  std::vector<const LinkedService*> services;
  std::vector<std::string_view> kinds;
  for (const LinkedService& service : linkedServices()) {
    if (service.name != name) continue;
    services.push_back(&service);
    kinds.push_back(service.kind);
  }
  if (services.empty()) return nullptr;
  if (services.size() == 1) return services[0]->open(input, channel);
  const Field kind = input["kind"].exists() ? input["kind"] : input.root("model", "invalid-model")["kind"];
  return services[kind.choice(kinds)]->open(input, channel);
}

}  // namespace mixwell
