#include "api/models/intake.hpp"

namespace mixwell {

Intake::Intake(const Field& input)
    : columns_(readColumns(input["columns"])), rowCount_(input["rows"].integer(0)) {
  checkRoom(rowCount_, width());
}

Value Intake::opened() const {
  constexpr int chunkValues = 1 << 15;
  Value layout = Value::record();
  const int chunkRows = chunkValues / width() / blockRows * blockRows;
  layout.setNumber("chunkRows", chunkRows);
  layout.setNumber("shards", 1);
  layout.setNumber("holders", 1);
  layout.setNumber("workers", 1);
  return layout;
}

Task<Value> Intake::call(const std::string& command, Value& input) {
  if (command != "append") co_return co_await obey(command, {input, "invalid-option"});
  append(takeRecords(input, columns_), input);
  co_return Value();
}

void checkRoom(double rows, double each) {
  if (rows * each <= mostValues) return;
  fail("limit-exceeded", {"This needs ", fact("count", rows * each), " values (", rows, " rows of ", each,
                          "), and the limit is ", fact("limit", mostValues), ". Use fewer rows."});
}

}  // namespace mixwell
