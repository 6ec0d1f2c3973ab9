// What JavaScript sees of a mixture's scorer. A row and its responsibilities pass through the module's
// memory.

#include "api/mixture/scorer.hpp"

#include <emscripten/bind.h>

#include <new>

#include "bindings/values.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

Value& lastFailure() {
  static Value failure;
  return failure;
}

/// What `work` gives; or NaN if it fails, and `lastFailure` then says why.
template <class Work>
double attempt(const Work& work) {
  try {
    return static_cast<double>(work());
  } catch (const Error& error) {
    lastFailure() = describeNotice(error.notice());
  } catch (const std::bad_alloc&) {
    lastFailure() = describeNotice(outOfMemory());
  }
  return missingCell;
}

/// It is detached when the memory grows.
emscripten::val viewOf(std::span<const double> numbers) {
  return emscripten::val(emscripten::typed_memory_view(numbers.size(), numbers.data()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(scorer) {
  using emscripten::function;
  function(
      "newScorer", +[](const emscripten::val& input) {
        return attempt([&] { return addressOf(new Scorer(Field(fromJs(input), "invalid-data"))); });
      });
  function("deleteScorer", +[](Address scorer) { delete at<Scorer>(scorer); });
  function("cellsOf", +[](Address scorer) { return viewOf(at<Scorer>(scorer)->cells()); });
  function(
      "responsibilitiesOf", +[](Address scorer) { return viewOf(at<Scorer>(scorer)->responsibilities()); });
  function("predict", +[](Address scorer) { return attempt([&] { return at<Scorer>(scorer)->predict(); }); });
  function(
      "logDensity",
      +[](Address scorer) { return attempt([&] { return at<Scorer>(scorer)->logDensity(); }); });
  function("takeFailure", +[] { return toJs(std::exchange(lastFailure(), Value())); });
}

}  // namespace mixwell
