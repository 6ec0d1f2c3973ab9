#include "components/block_posterior.hpp"
#include "components/row_posterior.hpp"

namespace mixwell {
namespace {

class KeptPosterior final : public RowPosterior {
 public:
  explicit KeptPosterior(const ComponentParameters& parameters) : posterior_(parameters, rules_) {}

  void evaluate(const Block& block, double* responsibilities) override {
    posterior_.evaluate(block);
    for (int j = 0; j < posterior_.terms(); ++j) responsibilities[j] = *posterior_.responsibilities(j);
  }

  [[nodiscard]] double logDensity(const Block& block) const override {
    double value = 0;
    posterior_.logDensities(block, &value);
    return value;
  }

 private:
  PassRules rules_;
  BlockPosterior<double> posterior_;
};

}  // namespace

std::unique_ptr<RowPosterior> RowPosterior::of(const ComponentParameters& parameters) {
  return std::make_unique<KeptPosterior>(parameters);
}

}  // namespace mixwell
