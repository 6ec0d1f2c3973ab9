#include "api/query.hpp"

#include <cmath>

#include "api/saved.hpp"

namespace mixwell {

Task<Value> Query::call(const std::string& command, Value& input) {
  if (command == "append") {
    keep(takeRecords(input, schema()), input);
    co_return Value();
  }
  const Field field(input, "invalid-option");
  if (command == "fetch") co_return Value::bulk(values_.middleCols(field[0].integer(0), field[1].integer(0)));
  Answer found = co_await answer(command, field);
  if (found.values.hasNaN() || std::isnan(found.logLikelihood)) {
    fail("invalid-model",
         {"The arithmetic overflows with this model on these rows. Its numbers are too large, "
          "or too far from the scale of the data."});
  }
  values_ = std::move(found.values);
  Value shape = Value::record();
  shape.setNumber("width", static_cast<double>(values_.rows()));
  shape.setNumber("length", static_cast<double>(values_.cols()));
  shape.setNumber("logLikelihood", found.logLikelihood);
  shape.set("outliers", describeIndices(found.outliers));
  co_return shape;
}

}  // namespace mixwell
