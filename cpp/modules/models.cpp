// The services of the models module, which loads apart so that a mixture does not pay for it.

#include <array>

#include "api/censored/services.hpp"
#include "api/guessing.hpp"
#include "api/hmm/services.hpp"
#include "api/state_space/services.hpp"
#include "numeric/deadline.hpp"

namespace mixwell {

constinit const bool keepsDeadlines = true;

std::span<const LinkedService> linkedServices() {
  static constexpr auto services = std::to_array<LinkedService>({
      {"fitting", "hmm", openHmmFitting},
      {"querying", "hmm", openHmmQuerying},
      {"fitting", "state-space", openStateSpaceFitting},
      {"querying", "state-space", openStateSpaceQuerying},
      {"fitting", "censored-regression", openCensoredFitting},
      {"querying", "censored-regression", openCensoredQuerying},
      {"guessing", "", openAs<Guessing>},
      {"loading", "", openAs<Loading<hmmKind, stateSpaceKind, censoredKind>>},
  });
  return services;
}

}  // namespace mixwell
