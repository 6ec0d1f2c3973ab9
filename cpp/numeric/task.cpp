#include "numeric/task.hpp"

#include <ctime>

namespace mixwell {

/// `std::chrono`'s clock can throw, which would link the text of every system error.
double millisecondsNow() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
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
