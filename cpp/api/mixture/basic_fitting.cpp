#include "api/mixture/basic_fitting.hpp"

#include "api/mixture/request.hpp"
#include "api/mixture/saved.hpp"

namespace mixwell {

BasicMixtureFitting::BasicMixtureFitting(const Field& input, Channel& channel)
    : ComponentFitting(input, channel, readBasicMixtureRequest(input, Schema::named(input["columns"]))) {}

Task<Value> BasicMixtureFitting::obey(const std::string& command, Value& input) {
  if (command != "evaluate") co_return co_await ComponentFitting::obey(command, input);
  const Field field(input, "invalid-option");
  co_return co_await evaluate(field);
}

void BasicMixtureFitting::describe(const ComponentParameters& parameters, Value& record) const {
  describeMixture(parameters, settings().schema, record);
}

Value BasicMixtureFitting::save(const Outcome& outcome) const {
  const Entry& fit = outcome.winner;
  return saveMixture({fit.parameters(), settings().schema}, *settings().factor, fit.candidate.form,
                     historyOf(fit));
}

Task<Value> BasicMixtureFitting::evaluate(const Field& input) {
  const ComponentModel& model = run().model();
  const Variant& variant = *request().variant;
  const bool crossProducts = settings().factor->needsCrossProducts(model.candidate().form);
  ComponentStatistics first;
  double entropy = 0;
  std::vector<double> likelihoods;
  std::vector<double> objectives;
  std::vector<double> bounds;
  for (int i = -1; i < input["others"].size(); ++i) {
    const Field given = i < 0 ? input["at"] : input["others"][i];
    ComponentParameters parameters = co_await startAt(given);
    variant.prepare(model, parameters);
    ComponentStatistics found = co_await exactPass(parameters, crossProducts);
    const double objective = variant.objective(model, found, parameters);
    if (i < 0) {
      first = std::move(found);
      entropy = objective - variant.expectedObjective(model, first, parameters);
      continue;
    }
    objectives.push_back(objective + logJacobian());
    bounds.push_back(variant.expectedObjective(model, first, parameters) + entropy + logJacobian());
    if (!std::exchange(parameters.mode, {}).isPlain()) found = co_await exactPass(parameters, false);
    likelihoods.push_back(found.logLikelihood + logJacobian());
  }
  Value answer = Value::record();
  answer.set("logLikelihood", std::move(likelihoods));
  answer.set("objectiveValue", std::move(objectives));
  answer.set("lowerBound", std::move(bounds));
  co_return answer;
}

}  // namespace mixwell
