#pragma once

#include <memory>
#include <optional>
#include <string>

#include "api/field.hpp"
#include "em/dispatch.hpp"

namespace mixwell {

/// What a computation tells its caller before it ends.
class Channel {
 public:
  Dispatch dispatch;

  /// Whether it is time for another report. Only what the caller hears depends on the clock.
  [[nodiscard]] bool progressIsDue() const { return millisecondsNow() >= nextReport_; }
  /// The fraction that the caller hears never falls.
  void report(double fraction, std::optional<Value> best = {});
  std::optional<Value> takeProgress() { return std::exchange(progress_, std::nullopt); }

 private:
  std::optional<Value> progress_;
  double fraction_ = 0;
  double nextReport_ = 0;
};

/// What one caller keeps in one worker, such as a fit's rows, and the commands that act on it.
/// Its constructor takes the input of the caller's first command, and the channel.
class Service {
 public:
  Service() = default;
  Service(const Service&) = delete;
  Service(Service&&) = delete;
  Service& operator=(const Service&) = delete;
  Service& operator=(Service&&) = delete;
  virtual ~Service() = default;

  /// The answer to the first command.
  [[nodiscard]] virtual Value opened() const { return Value(); }
  virtual Task<Value> call(const std::string& command, Value& input) = 0;
};

/// The service of that name, or null. Each WebAssembly module defines this once.
std::unique_ptr<Service> openService(const std::string& name, const Field& input, Channel& channel);

}  // namespace mixwell
