#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace mixwell {

/// Runs one chain of tasks in short turns. A computation is written as straight-line code, and still
/// hands control back in the middle of a pass, or to wait for another worker.
///
/// Tasks never resume one another: each names its successor and returns here. WebAssembly has no
/// guaranteed tail calls, so direct transfer would grow the stack.
class Fiber {
 public:
  explicit Fiber(std::coroutine_handle<> first) : next_(first) {}

  /// Runs until the chain ends (true), or pauses or has had its time (false).
  bool advance(double milliseconds);

  static Fiber& current() { return *running; }
  void continueWith(std::coroutine_handle<> next) { next_ = next; }
  void pauseAt(std::coroutine_handle<> next) {
    next_ = next;
    paused_ = true;
  }
  /// Counts `work`, in rough floating-point operations. The clock is slow, so it is read only now and then.
  bool hasTimeAfter(double work) { return (work_ += work) < workBetweenReadings || readClock(); }

 private:
  static constexpr double workBetweenReadings = 1e6;
  static inline Fiber* running = nullptr;

  bool readClock();

  std::coroutine_handle<> next_;
  double deadline_ = 0;
  double work_ = 0;
  bool paused_ = false;
};

double millisecondsNow();

/// `co_await Pause{}` ends the turn.
struct Pause : std::suspend_always {
  static void await_suspend(std::coroutine_handle<> self) { Fiber::current().pauseAt(self); }
};

/// `co_await Checkpoint(work)` ends the turn if its time is up.
class Checkpoint : public Pause {
 public:
  explicit Checkpoint(double work) : work_(work) {}
  [[nodiscard]] bool await_ready() const { return Fiber::current().hasTimeAfter(work_); }

 private:
  double work_;
};

namespace detail {

template <class T>
struct Outcome {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
  T take() { return std::move(value).value(); }
};

template <>
struct Outcome<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

/// A computation that starts when it is awaited. Destroying it cancels it, and all that it awaits.
/// Its reference arguments must outlive it, as they do in `co_await f(x)`.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : detail::Outcome<T> {
    std::coroutine_handle<> caller;
    std::exception_ptr failure;

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept {
      Fiber::current().continueWith(caller);
      return {};
    }
    void unhandled_exception() { failure = std::current_exception(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (handle_) handle_.destroy();
  }

  [[nodiscard]] bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    Fiber::current().continueWith(handle_);
  }
  T await_resume() {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
    return handle_.promise().take();
  }

  [[nodiscard]] Fiber fiber() const { return Fiber(handle_); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}
  Handle handle_;
};

/// Runs a task to its end, for native callers that have nothing else to do.
template <class T>
T complete(Task<T> task) {
  Fiber fiber = task.fiber();
  while (!fiber.advance(1000)) {
  }
  return task.await_resume();
}

}  // namespace mixwell
