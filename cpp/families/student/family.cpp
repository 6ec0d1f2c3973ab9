#include "families/student/family.hpp"

#include <algorithm>
#include <cmath>

#include "families/student/distributions.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

/// Tails heavy enough that outliers cannot drag the first steps.
constexpr double firstDegrees = 4;
constexpr double minGivenDegrees = 0.1;
constexpr double maxGivenDegrees = 1e6;

Vector readDegrees(const Field& parameters, int k) {
  return parameters["degreesOfFreedom"].vector(k, minGivenDegrees, maxGivenDegrees);
}

const Vector& degreesOf(const Distributions& distributions) {
  return as<StudentDistributions>(distributions).degrees;
}

class StudentFactor final : public GaussianFactor {
 public:
  explicit StudentFactor(const FactorRequest& request) : GaussianFactor(request) {
    const Field degrees = request.options["degreesOfFreedom"];
    const Field expansion = request.options["parameterExpansion"];
    estimatesDegrees_ = !degrees.exists();
    if (degrees.exists()) startDegrees_ = degrees.number(minGivenDegrees, maxGivenDegrees);
    expands_ = !expansion.exists() || expansion.flag();
  }

  [[nodiscard]] int checkStart(const Field& parameters) const override {
    const int k = GaussianFactor::checkStart(parameters);
    if (parameters["degreesOfFreedom"].exists()) readDegrees(parameters, k);
    return k;
  }

  Task<SharedDistributions> startFrom(const Field& parameters, Form form,
                                      const Partitioner& partition) const override {
    Gaussians scales = co_await givenGaussians(parameters, form, partition);
    if (!estimatesDegrees_ || !parameters["degreesOfFreedom"].exists())
      co_return distributionsOf(std::move(scales), nullptr);
    Vector degrees = readDegrees(parameters, scales.count());
    co_return std::make_shared<StudentDistributions>(std::move(scales), std::move(degrees));
  }

  [[nodiscard]] bool allowsForOutliers() const override { return true; }

  [[nodiscard]] int parameterCount(Form form, int k) const override {
    return GaussianFactor::parameterCount(form, k) + (estimatesDegrees_ ? k : 0);
  }

  [[nodiscard]] SharedDistributions maximize(const FactorStatistics& statistics,
                                             const Distributions& previous, Form form,
                                             const StepRules& rules) const override {
    const Tails& tails = as<StudentStatistics>(statistics).tails;
    Moments moments = posteriorMoments(statistics, &previous, rules.part == StepRules::Part::spreads);
    // The means are weighted by r u, but EM divides the scatter by Σ r.
    moments.counts += tails.counts - momentsOf(statistics).counts;
    if (expands_ && !rules.cautious) expand(moments, statistics, previous, form);

    Vector degrees = degreesOf(previous);
    for (int j = 0; estimatesDegrees_ && j < degrees.size(); ++j) {
      const double step = rules.cautious ? tails.safeStep(j) : rules.stepSize * tails.newtonStep(j);
      degrees[j] = clampDegrees(degrees[j] * std::exp(step), degrees[j]);
    }
    return std::make_shared<StudentDistributions>(maximizeFrom(std::move(moments), &previous, form, rules),
                                                  std::move(degrees));
  }
  [[nodiscard]] bool mayOvershoot() const override { return true; }

  /// Any free log ν comes after the Gaussians' coordinates.
  [[nodiscard]] Index flatSize(Form form, int k) const override {
    return GaussianFactor::flatSize(form, k) + (estimatesDegrees_ ? k : 0);
  }

  void flatten(const Distributions& distributions, Form form, double* flat) const override {
    GaussianFactor::flatten(distributions, form, flat);
    flat += GaussianFactor::flatSize(form, distributions.count());
    for (int j = 0; estimatesDegrees_ && j < distributions.count(); ++j)
      flat[j] = std::log(degreesOf(distributions)[j]);
  }

  [[nodiscard]] SharedDistributions restore(const double* flat, const Vector& weights,
                                            const Distributions& nearby, Form form) const override {
    auto scales = gaussiansAt(flat, weights, gaussiansOf(nearby), form);
    if (!scales) return nullptr;
    flat += GaussianFactor::flatSize(form, nearby.count());
    Vector degrees = degreesOf(nearby);
    for (int j = 0; estimatesDegrees_ && j < degrees.size(); ++j)
      degrees[j] = clampDegrees(degrees[j] * std::exp(flat[j] - std::log(degrees[j])), degrees[j]);
    return std::make_shared<StudentDistributions>(std::move(*scales), std::move(degrees));
  }

  void gradient(const FactorStatistics& statistics, const Distributions& distributions, Form form,
                double* flat) const override {
    GaussianFactor::gradient(statistics, distributions, form, flat);
    flat += GaussianFactor::flatSize(form, distributions.count());
    for (int j = 0; estimatesDegrees_ && j < distributions.count(); ++j) {
      // At the end of its range, ν has nothing to gain beyond it.
      const double slope = as<StudentStatistics>(statistics).tails.sums(Tails::slope, j);
      const double degrees = degreesOf(distributions)[j];
      flat[j] = (slope > 0 ? degrees < maxDegrees : degrees > minDegrees) ? slope : 0;
    }
  }

  [[nodiscard]] SharedDistributions unpack(Archive& archive) const override {
    auto scales = archive.read<Gaussians>();
    return std::make_shared<StudentDistributions>(std::move(scales), archive.read<Vector>());
  }

  /// Each row's weight in the moments depends on the component, so they have no fixed sum.
  [[nodiscard]] std::unique_ptr<Shortcut> shortcut(Form /*form*/, bool /*pooled*/) const override {
    return nullptr;
  }

  [[nodiscard]] SharedStatistics summarize(const Records& rows, const std::vector<int>& labels,
                                           int k) const override {
    const SharedStatistics plain = GaussianFactor::summarize(rows, labels, k);
    return std::make_shared<StudentStatistics>(momentsOf(*plain),
                                               Tails{plain->counts(), Matrix::Zero(Tails::sumCount, k)});
  }

  void useConjugatePrior(const Field& /*options*/) override {
    clash({"`algorithm: 'variational'` cannot be used with `family: 't'`: it is for Gaussian components."});
  }

 private:
  [[nodiscard]] SharedDistributions distributionsOf(Gaussians gaussians,
                                                    const Distributions* like) const override {
    Vector degrees = like != nullptr ? degreesOf(*like) : Vector::Constant(gaussians.count(), startDegrees_);
    return std::make_shared<StudentDistributions>(std::move(gaussians), std::move(degrees));
  }

  /// PX-EM (Liu, Rubin and Wu 1998) also fits the mean of u, which the model fixes at 1, and moves it into
  /// the scale matrix. That needs a volume that is free to take it.
  void expand(Moments& moments, const FactorStatistics& statistics, const Distributions& previous,
              Form form) const {
    if (!hasFreeCovariances() || std::ranges::count(gaussiansOf(previous).floored, 1) > 0) return;
    const Tails& tails = as<StudentStatistics>(statistics).tails;
    const Vector& weighted = momentsOf(statistics).counts;
    const double common = tails.sums.row(Tails::degrees).sum() / degreesOf(previous).dot(weighted);
    const bool ownVolumes = Structure::of(form).volume == Sharing::variable;
    for (int j = 0; j < moments.count(); ++j) {
      if (weighted[j] > 0) moments.scatters.col(j) *= ownVolumes ? tails.counts[j] / weighted[j] : common;
    }
  }

  double startDegrees_ = firstDegrees;
  bool estimatesDegrees_ = true;
  bool expands_ = true;
};

}  // namespace

constinit const StudentFamily studentFamily(
    {.kind = numericKind,
     .name = "t",
     .impliedBy = "degreesOfFreedom",
     .options = "covariance regularization degreesOfFreedom parameterExpansion",
     .parameters = "degreesOfFreedom"});

std::unique_ptr<Factor> StudentFamily::factor(const FactorRequest& request) const {
  return std::make_unique<StudentFactor>(request);
}

SharedDistributions StudentFamily::read(const Field& model, const Schema& schema, ColumnRange columns) const {
  const SharedDistributions scales = GaussianFamily::read(model, schema, columns);
  return std::make_shared<StudentDistributions>(gaussiansOf(*scales), readDegrees(model, scales->count()));
}

}  // namespace mixwell
