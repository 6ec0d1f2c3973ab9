#include "families/counts/counts.hpp"
#include "families/counts/family.hpp"
#include "families/univariate/terms.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// The parameter is the rate λ, t(x) is (1, x, −log x!), and η is (−λ, log λ, 1).
class Poisson final : public Counts {
 public:
  Poisson(const Field& /*settings*/, const Column& /*column*/) {}

  [[nodiscard]] int parameterCount() const override { return 1; }

  [[nodiscard]] Matrix logDensities(const Vector& cells, const Matrix& rates) const override {
    return logDensitiesOf(termsOf(cells), naturalParameters(rates));
  }
  [[nodiscard]] Matrix statistics(const Vector& cells, const Matrix& responsibilities,
                                  const Matrix& /*rates*/) const override {
    return statisticsOf(termsOf(cells), responsibilities);
  }
  [[nodiscard]] Span tabulated(const Matrix& rates) const override {
    return likelyCounts(rates.row(0), rates.row(0));
  }

  [[nodiscard]] Matrix estimate(const Matrix& means) const override {
    return means.row(1).cwiseMax(minProbability);
  }
  [[nodiscard]] Matrix naturalParameters(const Matrix& rates) const override {
    Matrix natural = Matrix::Ones(3, rates.cols());
    natural.topRows(2) << -rates, rates.array().log();
    return natural;
  }
  [[nodiscard]] Matrix meanStatistics(const Matrix& rates) const override {
    Matrix means = Matrix::Zero(3, rates.cols());
    means.topRows(2) << Matrix::Ones(1, rates.cols()), rates;
    return means;
  }
  [[nodiscard]] Matrix broad() const override { return Matrix::Ones(1, 1); }

  [[nodiscard]] Matrix flatten(const Matrix& rates) const override { return 2 * rates.cwiseSqrt(); }
  [[nodiscard]] Matrix restore(const Matrix& flat) const override {
    return (flat / 2).cwiseAbs2().cwiseMax(minProbability);
  }
  [[nodiscard]] Matrix gradient(const Matrix& sums, const Matrix& rates) const override {
    return (sums.row(1) - sums.row(0).cwiseProduct(rates)).cwiseQuotient(rates.cwiseSqrt());
  }

  /// Anscombe's transform (1948).
  [[nodiscard]] Matrix coordinates(const Vector& cells) const override {
    return 2 * (cells.array() + 0.375).sqrt();
  }
  [[nodiscard]] double draw(const Vector& rate, Random& random) const override {
    return random.poisson(rate[0]);
  }

  void describe(const Matrix& rates, Value& record) const override {
    record.set("rates", Vector(rates.row(0)));
  }
  [[nodiscard]] Matrix read(const Field& record) const override {
    return readEach(record["rates"], 0, maxCount).cwiseMax(minProbability);
  }

 private:
  static Terms<3> termsOf(const Vector& cells) {
    Terms<3> terms(3, cells.size());
    for (Index i = 0; i < cells.size(); ++i) terms.col(i) << 1, cells[i], -logFactorial(cells[i]);
    return terms;
  }
};

}  // namespace

constinit const UnivariateFamily poissonFamily("poisson", "", UnivariateFamily::make<Poisson>);

}  // namespace mixwell
