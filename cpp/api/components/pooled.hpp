#pragma once

#include "api/components/fitting.hpp"
#include "search/choice.hpp"
#include "search/pooled_workspace.hpp"

namespace mixwell {

/// How many workers a fit takes, from its `{ rows, workers, workersGiven }`.
PoolSize poolSizeFor(const Field& input, const ComponentRequest& request, const Layout& layout);

/// A fit that shares its work among workers, inspects the rows, and makes the whole search. Each worker that
/// takes part opens one, with the same input. The first leads, and the rest do `jobs`.
template <std::derived_from<ComponentFitting> Base>
class Pooled : public Base {
 public:
  template <class... Arguments>
  Pooled(const Field& input, Channel& channel, Arguments&&... arguments)
      : Base(input, channel, std::forward<Arguments>(arguments)...),
        size_(poolSizeFor(input, this->request(), this->layout())) {
    this->useWorkspace(std::make_unique<PooledWorkspace>(this->settings(), *this->request().variant,
                                                         this->layout().shards,
                                                         WorkerPool(channel.dispatch, size_)));
  }

  [[nodiscard]] Value opened() const final { return describeLayout(this->layout(), size_); }

  Task<Outcome> solve() override {
    if (this->request().searches())
      co_return co_await search(this->workspace(), this->plan(), this->observer());
    co_return co_await chooseAmong(co_await this->firstStarts(), this->workspace(), this->plan(),
                                   this->observer());
  }

 protected:
  Records take(Value& chunk) const override { return takeRecords(chunk, this->settings().schema); }

  Task<Value> obey(const std::string& command, Value& input) override {
    if (command != "jobs") co_return co_await Base::obey(command, input);
    Value answers = Value::list();
    for (const Value& packet : input.items())
      answers.add(
          {co_await as<PooledWorkspace>(this->workspace()).perform(packet.numbers()), Value::Kind::bulk});
    co_return answers;
  }

  Task<Profile> profileRows(Survey survey, int size) override {
    const Records sample = co_await this->drawSample(survey, size);
    co_return Profile::inspecting(std::move(survey), sample);
  }

 private:
  PoolSize size_;
};

/// Warns of a search that has stopped at its budget, and of a run that has not converged.
void warnOfOutcome(Value& warnings, const Outcome& outcome, const Plan& plan);

}  // namespace mixwell
