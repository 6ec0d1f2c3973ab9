#pragma once

#include <string_view>

#include "components/model.hpp"
#include "em/schedule.hpp"

namespace mixwell {

/// A schedule for a model with components, with what a fit must know of it. This class is plain EM.
class Variant : public Schedule<ComponentModel> {
 public:
  /// The name of what a run climbs at these parameters. It is empty for the likelihood or the posterior.
  [[nodiscard]] virtual std::string_view objectiveName(const Parameters& /*parameters*/) const { return {}; }
  /// The passes over the data that a run's `steps` come to, when a mini-batch is a fraction of one.
  [[nodiscard]] virtual double passesFor(const ComponentModel& /*model*/, const Parameters& /*parameters*/,
                                         int steps) const {
    return steps;
  }
  /// Adds to a snapshot what a learner needs to follow the schedule.
  virtual void describe(const Parameters& /*parameters*/, Value& /*snapshot*/) const {}

  /// Whether its runs cannot be ranked before they end, so that it takes the place of the search.
  [[nodiscard]] virtual bool replacesSearch() const { return false; }
  /// Whether it reads the rows too few times to recover from a poor start.
  [[nodiscard]] virtual bool needsGoodStart() const { return false; }
  /// Whether it chooses k as it fits, by emptying spare components. Its objective has then paid for the
  /// parameters, and an empty component is no flaw.
  [[nodiscard]] virtual bool emptiesComponents() const { return false; }
};

}  // namespace mixwell
