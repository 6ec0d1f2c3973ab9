#include "families/covariates/family.hpp"

#include <cmath>

#include "families/covariates/logit.hpp"
#include "families/linear/factor.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

constexpr const char* logitName = "membershipCoefficients";

const Matrix& logitOf(const Distributions& distributions) { return as<Logit>(distributions).coefficients; }

/// Covariates follow the components, and have no say in where starts and moves put them.
class CovariatesFactor final : public LinearFactor {
 public:
  explicit CovariatesFactor(const FactorRequest& request)
      : LinearFactor(request, &Column::covariate, logitName) {
    const Field prior = request.options["prior"];
    if (request.options["fixed"]["weights"].isOn() ||
        (prior.is(Value::Kind::record) && prior["concentration"].exists()))
      clash(
          {"With `covariates`, each row has weights of its own, so `fixed.weights` and `prior.concentration` "
           "have no meaning."});
  }

  [[nodiscard]] int checkStart(const Field& parameters) const override { return countIn(parameters); }
  void prepare(const Profile& profile, int soleCount) override {
    LinearFactor::prepare(profile, soleCount);
    const Vector sums = sumsOf(*summarize(profile.sample, std::vector<int>(profile.sample.size()), 1))[0];
    typical_ = sums / sums[Quadratic::rows];
  }
  /// The intercepts are counted as the mixture's weights.
  [[nodiscard]] int parameterCount(Form /*form*/, int k) const override {
    return std::max(0, k - std::max<int>(1, std::ssize(fixed_))) * design_.size() - (k - 1);
  }

  [[nodiscard]] double possibleRows() const override { return 1; }

  /// From each component's mean of the covariates, as in linear discriminant analysis. Unlike the quadratic,
  /// that still holds after a merge or a split.
  [[nodiscard]] SharedDistributions estimate(const FactorStatistics& statistics, Form /*form*/,
                                             const Distributions* like) const override {
    const Matrix& totals = sumsOf(statistics)[1];
    const double sliver = 1e-3 * profile().survey.unit();
    Matrix coefficients(design_.size(), statistics.count());
    for (int j = 0; j < statistics.count(); ++j) {
      Quadratic towards{typical_, design_.size()};
      towards.b() = totals.col(j) / (totals(0, j) + sliver);
      towards.b()[0] = 0;
      coefficients.col(j) = towards.stepFrom(Vector::Zero(design_.size()));
      coefficients(0, j) = std::log(totals(0, j) + sliver) - towards.b().dot(coefficients.col(j)) / 2;
      if (like != nullptr && isFixed(j)) coefficients.col(j) = logitOf(*like).col(j);
    }
    return logitWith(std::move(coefficients));
  }
  [[nodiscard]] SharedDistributions maximize(const FactorStatistics& statistics,
                                             const Distributions& previous, Form /*form*/,
                                             const StepRules& rules) const override {
    Matrix coefficients = logitOf(previous);
    for (int j = 0; j < statistics.count(); ++j) {
      if (isFixed(j)) continue;
      const Quadratic sums = posteriorOf(statistics, j);
      const Vector step = sums.stepFrom(coefficients.col(j));
      coefficients.col(j) +=
          rules.stepSize * dampingOf(step, sums, rules.cautious ? &reach_ : nullptr) * step;
    }
    return logitWith(std::move(coefficients));
  }
  [[nodiscard]] bool mayOvershoot() const override { return true; }
  Task<SharedDistributions> startFrom(const Field& parameters, Form /*form*/,
                                      const Partitioner& /*partition*/) const override {
    co_return logitWith(design_.fromPlain(readCoefficients(parameters[logitName], design_)));
  }

  [[nodiscard]] Index flatSize(Form /*form*/, int k) const override { return k * design_.size(); }
  void flatten(const Distributions& distributions, Form /*form*/, double* flat) const override {
    Square(flat, design_.size(), distributions.count()) = logitOf(distributions);
  }
  [[nodiscard]] SharedDistributions restore(const double* flat, const Vector& /*weights*/,
                                            const Distributions& nearby, Form /*form*/) const override {
    Matrix coefficients = ConstSquare(flat, design_.size(), nearby.count());
    for (const int j : fixed_) coefficients.col(j) = logitOf(nearby).col(j);
    return logitWith(std::move(coefficients));
  }
  void gradient(const FactorStatistics& statistics, const Distributions& distributions, Form /*form*/,
                double* flat) const override {
    for (int j = 0; j < statistics.count(); ++j)
      Square(flat, design_.size(), statistics.count()).col(j) =
          (isFixed(j) ? 0 : 1) * posteriorOf(statistics, j).slopeAt(logitOf(distributions).col(j));
  }
  [[nodiscard]] SharedDistributions unpack(Archive& archive) const override {
    auto terms = archive.read<Design>();
    return std::make_shared<Logit>(columns(), std::move(terms), archive.read<Matrix>());
  }

  [[nodiscard]] SharedStatistics summarize(const Records& rows, const std::vector<int>& labels,
                                           int k) const override {
    return leastSquares(rows, labels, k, [](const double* /*row*/) { return std::pair(1.0, 0.0); });
  }
  [[nodiscard]] Matrix coordinates(const Records& rows, Metric /*metric*/) const override {
    return Matrix::Zero(rows.size(), 0);
  }
  [[nodiscard]] SharedDistributions centredOn(const FactorStatistics& statistics,
                                              Metric /*metric*/) const override {
    return logitWith(Matrix::Zero(design_.size(), statistics.count()));
  }
  [[nodiscard]] Matrix mergeCosts(const FactorStatistics& statistics) const override {
    return Matrix::Zero(statistics.count(), statistics.count());
  }
  [[nodiscard]] Vector heterogeneity(const FactorStatistics& statistics) const override {
    return Vector::Zero(statistics.count());
  }
  void separate(FactorStatistics& /*statistics*/, int /*a*/, int /*b*/, Cut /*cut*/,
                Random& /*random*/) const override {}

  void warnOfComponents(const FitView& fit, Value& warnings) const override {
    const Matrix& logit = logitOf(fit.distributions);
    warnOfSeparation(logit.rowwise().maxCoeff() - logit.rowwise().minCoeff(), warnings);
  }

 private:
  [[nodiscard]] SharedDistributions logitWith(Matrix coefficients) const {
    return std::make_shared<Logit>(columns(), design_, std::move(coefficients));
  }
};

}  // namespace

constinit const CovariatesFamily covariatesFamily(
    {.kind = covariatesGroup,
     .isKind = false,
     .parameters = "membershipCoefficients covariates covariateTerms",
     .prior = "strength",
     .fixed = "membershipCoefficients"});

std::unique_ptr<Factor> CovariatesFamily::factor(const FactorRequest& request) const {
  return std::make_unique<CovariatesFactor>(request);
}

SharedDistributions CovariatesFamily::read(const Field& model, const Schema& schema,
                                           ColumnRange columns) const {
  const Design design(schema, &Column::covariate);
  return std::make_shared<Logit>(columns, design, readCoefficients(model[logitName], design));
}

}  // namespace mixwell
