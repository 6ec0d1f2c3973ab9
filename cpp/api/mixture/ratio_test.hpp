#pragma once

#include "api/components/request.hpp"
#include "api/service.hpp"
#include "api/table.hpp"

namespace mixwell {

/// The bootstrap likelihood ratio test of k components against k − 1 (McLachlan 1987). It is opened as a fit
/// is, with `test: { resamples }`, and is sent the rows. Each `test` of `{ smaller, larger, k }`, which has
/// two saved models, then gives a p-value.
///
/// The first worker draws tables from the smaller model, each from a seed of its own. Any worker fits both
/// models to one.
class RatioTesting final : public Service {
 public:
  RatioTesting(const Field& input, Channel& channel);

  [[nodiscard]] Value opened() const override { return describeLayout(layout_, pool_.size()); }
  Task<Value> call(const std::string& command, Value& input) override;

  /// What k components gain over k − 1 on these rows, or NaN if either fit fails.
  Task<double> gainOn(const Records& rows, int k);

 private:
  /// Keeps each of the observations that a chunk's rows stand for.
  Task<> keep(const Records& chunk);
  /// It gives nothing if the deadline comes first.
  Task<std::optional<double>> test(const Field& models);
  [[nodiscard]] bool hasRelativeWeights() const;

  Channel& channel_;
  ComponentRequest request_;
  Value input_;
  int resamples_;
  Layout layout_;
  WorkerPool pool_;
  Records rows_;
};

}  // namespace mixwell
