#include "api/models/query.hpp"

namespace mixwell {

Task<Value> Query::obey(const std::string& command, const Field& input) {
  if (command == "fetch") co_return Value::bulk(values_.middleCols(input[0].integer(0), input[1].integer(0)));
  Answer found = co_await answer(command, input);
  values_ = std::move(found.values);
  Value shape = Value::record();
  shape.setNumber("width", static_cast<double>(values_.rows()));
  shape.setNumber("length", static_cast<double>(values_.cols()));
  shape.setNumber("logLikelihood", found.logLikelihood);
  co_return shape;
}

}  // namespace mixwell
