#include "families/categorical/family.hpp"

#include "families/categorical/categorical.hpp"

namespace mixwell {
namespace {

/// Which of a numeric column's piles a cell is on. Level 0 is none, and its probability is not written.
class Piles final : public Categorical {
 public:
  Piles(const Field& settings, const Column& /*column*/) : Categorical(1 + settings["piles"].size()) {}

  void describe(const Matrix& p, Value& record) const override {
    Categorical::describe(p.bottomRows(parameterCount()), record);
  }
  [[nodiscard]] Matrix read(const Field& record) const override {
    const Field probabilities = record["probabilities"];
    Matrix p(1 + parameterCount(), probabilities.size());
    for (int j = 0; j < p.cols(); ++j) {
      const Vector own = probabilities[j].vector(parameterCount(), 0, 1);
      if (own.sum() > 1.01) probabilities[j].refuse({"probabilities that sum to 1 or less"});
      p.col(j) << 1 - own.sum(), own;
    }
    return toProbabilities(p);
  }
};

}  // namespace

constinit const UnivariateFamily categoricalFamily("categorical", "levels",
                                                   UnivariateFamily::make<Categorical>);
constinit const UnivariateFamily pilesFamily(pilesGroup, "", UnivariateFamily::make<Piles>, false);

}  // namespace mixwell
