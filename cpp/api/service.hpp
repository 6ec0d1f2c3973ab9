#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "form/field.hpp"
#include "parallel/dispatch.hpp"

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

/// A service that a module links. Its first command is `name`, and its input names the `kind` of model, if
/// there is one.
struct LinkedService {
  std::string_view name;
  std::string_view kind;
  std::unique_ptr<Service> (*open)(const Field& input, Channel& channel);
};

template <class Derived>
std::unique_ptr<Service> openAs(const Field& input, Channel& channel) {
  return std::make_unique<Derived>(input, channel);
}

/// Each WebAssembly module defines this once.
std::span<const LinkedService> linkedServices();

/// The linked service of that name for the input's kind, or null if there is none of that name.
std::unique_ptr<Service> openService(const std::string& name, const Field& input, Channel& channel);

}  // namespace mixwell
