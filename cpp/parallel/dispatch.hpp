#pragma once

#include <utility>
#include <vector>

#include "numeric/archive.hpp"
#include "numeric/task.hpp"

namespace mixwell {

/// Work for a worker, which need know nothing about it but where it goes.
struct Order {
  static constexpr int anyWorker = -1;

  int worker = anyWorker;
  Packet packet;
};

/// The counter at which a computation leaves a round of orders, and waits for the answers.
class Dispatch {
 public:
  /// The answers come in the order of `orders`, wherever and whenever each was carried out.
  Task<std::vector<Packet>> send(std::vector<Order> orders) {
    orders_ = std::move(orders);
    co_await Pause{};
    co_return std::move(answers_);
  }

  std::vector<Order> takeOrders() { return std::exchange(orders_, {}); }
  void answer(std::vector<Packet> answers) { answers_ = std::move(answers); }

 private:
  std::vector<Order> orders_;
  std::vector<Packet> answers_;
};

}  // namespace mixwell
