#pragma once

#include "api/viewing.hpp"

namespace mixwell {

/// The same views, also of tables too wide for a correlation matrix. Of those it finds only the leading axes.
class WideViewing final : public Viewing {
 public:
  WideViewing(const Field& input, Channel& channel) : Viewing(input, channel, maxColumns) {}

  Task<Value> call(const std::string& command, Value& input) override;
};

}  // namespace mixwell
