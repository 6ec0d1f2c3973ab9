// All that JavaScript sees of a module: sessions, and calls on them that advance in short turns.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <new>

#include "api/service.hpp"
#include "bindings/values.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

using emscripten::val;
using Kind = Value::Kind;

/// One caller's service. The first command names it.
class Session {
 public:
  Channel channel;

  Task<Value> call(std::string command, val argument) {
    Value input = fromJs(std::exchange(argument, val::undefined()));
    if (service_) co_return co_await service_->call(command, input);
    service_ = openService(command, Field(input, "invalid-data"), channel);
    if (!service_) fail("disposed", {"The computation has ended."});
    co_return service_->opened();
  }

 private:
  std::unique_ptr<Service> service_;
};

/// A command in progress. Deleting it cancels it, and must come before deleting its session.
class Call {
 public:
  Call(Session& session, std::string command, val input)
      : channel_(session.channel),
        task_(session.call(std::move(command), std::move(input))),
        fiber_(task_.fiber()) {}

  /// Works for about that long. Gives a record with `value` or `error` at the end, and before that
  /// with `orders` if it must wait for their answers. Any of them may have `progress`.
  val advance(double milliseconds) {
    Value turn = Value::record();
    try {
      if (fiber_.advance(milliseconds)) turn.set("value", task_.await_resume());
      if (auto progress = channel_.takeProgress()) turn.set("progress", std::move(*progress));
      addOrders(turn);
    } catch (const Error& error) {
      turn = failure(error.notice());
    } catch (const std::bad_alloc&) {
      turn = failure(outOfMemory());
    }
    return toJs(turn);
  }

  void answer(const val& packets) {
    std::vector<Packet> answers;
    const Value list = fromJs(packets);
    for (const Value& packet : list.items()) answers.push_back(packet.numbers());
    channel_.dispatch.answer(std::move(answers));
  }

 private:
  static Value failure(const Notice& notice) {
    Value turn = Value::record();
    turn.set("error", describeNotice(notice));
    return turn;
  }

  void addOrders(Value& turn) {
    Value orders = Value::list();
    for (Order& order : channel_.dispatch.takeOrders()) {
      Value record = Value::record();
      record.setNumber("worker", order.worker);
      record.set("packet", {std::move(order.packet), Kind::bulk});
      orders.add(std::move(record));
    }
    if (!orders.items().empty()) turn.set("orders", std::move(orders));
  }

  Channel& channel_;
  Task<Value> task_;
  Fiber fiber_;
};

}  // namespace

std::string textOfNumber(double number) { return val::global("String")(number).as<std::string>(); }

// JavaScript holds sessions and calls by their addresses. Embind's classes would cost embed.js 4 KB.
EMSCRIPTEN_BINDINGS(mixwell) {
  using emscripten::function;
  function("newSession", +[] { return addressOf(new Session); });
  function("deleteSession", +[](Address session) { delete at<Session>(session); });
  function(
      "newCall", +[](Address session, std::string command, val input) {
        return addressOf(new Call(*at<Session>(session), std::move(command), std::move(input)));
      });
  function("deleteCall", +[](Address call) { delete at<Call>(call); });
  function(
      "advance", +[](Address call, double milliseconds) { return at<Call>(call)->advance(milliseconds); });
  function("answer", +[](Address call, const val& packets) { at<Call>(call)->answer(packets); });
}

}  // namespace mixwell
