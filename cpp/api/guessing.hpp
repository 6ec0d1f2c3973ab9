#pragma once

#include "api/service.hpp"
#include "api/table.hpp"
#include "data/kind_survey.hpp"

namespace mixwell {

/// Serves `kinds: 'auto'`. It is opened with a table's `{ columns, rows }`, and is sent the rows. Then, given
/// a flag for each column that says whether it is coded, it gives a list of their kinds.
class Guessing final : public Service {
 public:
  Guessing(const Field& input, Channel& /*channel*/)
      : shape_(TableShape::read(input)), survey_(shape_.schema.width()) {}

  [[nodiscard]] Value opened() const override { return shape_.layout(); }
  Task<Value> call(const std::string& command, Value& input) override {
    Value kinds = Value::list();
    if (command == "append") {
      survey_.add(takeNumbers(input, shape_.schema));
      co_return kinds;
    }
    for (int c = 0; c < shape_.schema.width(); ++c) {
      kinds.add(survey_.kindOf(c, Field(input, "invalid-data")[c].flag()));
      co_await Checkpoint(1e6);
    }
    co_return kinds;
  }

 private:
  TableShape shape_;
  KindSurvey survey_;
};

}  // namespace mixwell
