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

}  // namespace mixwell
