#include "api/service.hpp"

namespace mixwell {

void Channel::report(double fraction, std::optional<Value> best) {
  progress_ = Value::record();
  progress_->setNumber("fraction", fraction);
  if (best) progress_->set("best", std::move(*best));
  nextReport_ = millisecondsNow() + 50;
}

}  // namespace mixwell
