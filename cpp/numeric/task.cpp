#include "numeric/task.hpp"

#include <chrono>

namespace mixwell {

double millisecondsNow() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

bool Fiber::advance(double milliseconds) {
  Fiber* const outer = std::exchange(running, this);
  deadline_ = millisecondsNow() + milliseconds;
  paused_ = false;
  while (next_ && !paused_) std::exchange(next_, {}).resume();
  running = outer;
  return !next_;
}

bool Fiber::readClock() {
  work_ = 0;
  return millisecondsNow() < deadline_;
}

}  // namespace mixwell
