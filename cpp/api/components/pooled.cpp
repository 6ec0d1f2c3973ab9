#include "api/components/pooled.hpp"

#include <algorithm>

namespace mixwell {

PoolSize poolSizeFor(const Field& input, const ComponentRequest& request, const Layout& layout) {
  const Settings& settings = *request.settings;
  const std::vector<Form> forms = settings.factor->forms();
  const int d = settings.schema.width();
  const double rows = input["rows"].number();
  const int k = request.counts.empty() ? 4 : request.counts.back();
  const std::size_t counts = request.counts.empty() ? ComponentRequest::usualMaxCount : request.counts.size();
  const auto runs = static_cast<double>(std::max<std::size_t>(12, forms.size() * counts));
  // Three copies of the sample, and about four squares for each component of each run.
  const double held = 3.0 * std::min<double>(rows, maxSampleRows(d)) * d + 4 * runs * k * d * d;
  return PoolSize::of(input["workers"].integer(1), input["workersGiven"].flag(),
                      {rows * d, held, rows * settings.workPerRow({k, forms.back()}), layout.shards});
}

void warnOfOutcome(Value& warnings, const Outcome& outcome, const Plan& plan) {
  const Entry& fit = outcome.winner;
  if (outcome.cutShort) {
    warn(warnings, "search-budget",
         {"The search spent its budget while it was still finding slightly better fits.",
          " The data may be no mixture of a few such components, and then components are not clusters."});
  }
  warnOfStop(warnings, fit.state.stopReason, fit.state.iterations, plan.run);
}

}  // namespace mixwell
