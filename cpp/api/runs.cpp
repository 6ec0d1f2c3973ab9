#include "api/runs.hpp"

#include <array>

namespace mixwell {
namespace {

constexpr std::array<std::string_view, 3> stopReasonNames = {"max-iterations", "converged", "stalled"};

}  // namespace

Seed readSeed(const Field& options) {
  constexpr double largest = 0x1p53 - 1;
  const Field seed = options["seed"];
  return seed.exists() ? static_cast<Seed>(seed.whole(0, largest)) : 0;
}

RunRequest RunRequest::read(const Field& options, bool stepped) {
  constexpr int mostRestarts = 10'000;
  RunRequest request{.seed = readSeed(options),
                     .acceleration = stepped ? Acceleration::none : Acceleration::fastest};
  if (const Field restarts = options["restarts"]; restarts.exists() && !restarts.is("auto")) {
    request.restarts = restarts.integer(1, mostRestarts, ", or 'auto'");
  }
  if (const Field most = options["maxIterations"]; most.exists()) {
    constexpr int endless = 1'000'000'000;
    request.maxIterations =
        most.is(Value::Kind::number) && most.value().number() > endless ? endless : most.integer(0);
  }
  if (const Field tolerance = options["tolerance"]; tolerance.exists())
    request.tolerance = tolerance.number(0);

  const Field accelerate = options["accelerate"];
  if (accelerate.is(Value::Kind::flag)) {
    request.acceleration = accelerate.flag() ? Acceleration::fastest : Acceleration::none;
  } else if (accelerate.is("squarem")) {
    request.acceleration = Acceleration::squarem;
  } else if (accelerate.is("conjugate-gradient")) {
    request.acceleration = Acceleration::conjugateGradient;
  } else if (accelerate.exists()) {
    accelerate.refuse({"true, false, 'squarem' or 'conjugate-gradient'"});
  }
  return request;
}

void checkFormat(const Field& saved, std::string_view kind, int version) {
  const int found = saved["formatVersion"].integer(1);
  if (found > version) {
    fail("unsupported-version",
         {"The model has `formatVersion` ", found, ", but this Mixwell reads up to version ", version,
          ". Upgrade Mixwell to open it."});
  }
  if (!saved["kind"].is(kind)) saved["kind"].refuse({"'", kind, "'"});
}

void checkHistory(const Field& saved) {
  std::ignore = saved["rowCount"].number(0);
  std::ignore = saved["iterations"].integer(0);
  if (saved["stopReason"].exists()) std::ignore = saved["stopReason"].choice(stopReasonNames);
  std::ignore = saved["trace"].vector(Field::anySize);
  std::ignore = saved["seed"].number(0);
  if (!saved["options"].is(Value::Kind::record)) saved["options"].refuse({"an object"});
  for (int i = 0; i < saved["warnings"].size(); ++i) {
    for (const char* name : {"code", "message"}) std::ignore = saved["warnings"][i][name].text();
  }
}

Value stepAnswer(Value snapshot, bool finished) {
  Value answer = Value::record();
  answer.set("snapshot", std::move(snapshot));
  answer.set("finished", finished);
  return answer;
}

void describeStop(StopReason reason, Value& record) {
  record.set("converged", reason == StopReason::converged);
  record.set("stopReason", stopReasonNames.at(static_cast<int>(reason)));
}

Value describeNotice(const Notice& notice) {
  Value record = Value::record();
  record.set("code", notice.code);
  record.set("message", notice.message);
  for (const auto& [name, text, number] : notice.facts)
    record.set(name, number ? Value(*number) : Value(text));
  return record;
}

void warn(Value& warnings, const char* code, std::initializer_list<Phrase> message) {
  warnings.add(describeNotice(Notice(code, message)));
}

void warnOfStop(Value& warnings, StopReason reason, int iterations, const RunOptions& run) {
  if (reason == StopReason::stalled) {
    warn(warnings, "stalled",
         {"The fit stalled after ", iterations,
          " iterations: a step lowered the objective, or gave NaN. The result is the last point before it, "
          "which may not be a maximum."});
  } else if (reason == StopReason::unfinished && run.tolerance > 0 && run.maxIterations > 0 &&
             iterations >= run.maxIterations) {
    warn(warnings, "not-converged",
         {"The fit had not converged after ", fact("limit", run.maxIterations),
          " iterations. Raise `maxIterations`."});
  }
}

}  // namespace mixwell
