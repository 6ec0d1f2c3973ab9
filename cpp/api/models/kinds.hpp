#pragma once

#include <memory>
#include <string_view>

#include "api/service.hpp"

namespace mixwell {

/// All that the module offers for one kind of model.
struct ModelKind {
  /// The `kind` of its saved form.
  std::string_view name;
  std::unique_ptr<Service> (*solver)(const Field& input, Channel& channel);
  std::unique_ptr<Service> (*query)(const Field& input);
  /// Adds the members of `saved` that are this kind's own to `copy`, checked.
  void (*copyParameters)(const Field& saved, int width, Value& copy);
};

template <class Derived, class... Arguments>
std::unique_ptr<Service> openAs(const Field& input, Arguments&... arguments) {
  return std::make_unique<Derived>(input, arguments...);
}

extern const ModelKind hmmKind;
extern const ModelKind stateSpaceKind;
extern const ModelKind censoredKind;

}  // namespace mixwell
