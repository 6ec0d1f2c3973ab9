#include "families/student/family.hpp"

#include <algorithm>

#include "families/student/degrees.hpp"
#include "families/student/distributions.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

const Vector& degreesOf(const Distributions& distributions) {
  return as<StudentDistributions>(distributions).degrees;
}

class StudentFactor final : public GaussianFactor {
 public:
  explicit StudentFactor(const FactorRequest& request) : GaussianFactor(request), degrees_(request.options) {}

  [[nodiscard]] int checkStart(const Field& parameters) const override {
    const int k = GaussianFactor::checkStart(parameters);
    if (parameters["degreesOfFreedom"].exists()) readDegrees(parameters, k);
    return k;
  }

  Task<SharedDistributions> startFrom(const Field& parameters, Form form,
                                      const Partitioner& partition) const override {
    Gaussians scales = co_await givenGaussians(parameters, form, partition);
    Vector degrees = degrees_.startFrom(parameters, scales.count());
    co_return std::make_shared<StudentDistributions>(std::move(scales), std::move(degrees));
  }

  [[nodiscard]] bool allowsForOutliers() const override { return true; }

  [[nodiscard]] int parameterCount(Form form, int k) const override {
    return GaussianFactor::parameterCount(form, k) + degrees_.parameterCount(k);
  }

  [[nodiscard]] SharedDistributions maximize(const FactorStatistics& statistics,
                                             const Distributions& previous, Form form,
                                             const StepRules& rules) const override {
    const Tails& tails = as<StudentStatistics>(statistics).tails;
    Moments moments = posteriorMoments(statistics, &previous, rules.part == StepRules::Part::spreads);
    // The means are weighted by r u, but EM divides the scatter by Σ r.
    moments.counts += tails.counts - momentsOf(statistics).counts;
    if (degrees_.expands(rules)) expand(moments, statistics, previous, form);
    return std::make_shared<StudentDistributions>(maximizeFrom(std::move(moments), &previous, form, rules),
                                                  degrees_.next(tails, degreesOf(previous), rules));
  }
  [[nodiscard]] bool mayOvershoot() const override { return true; }

  /// Any free log ν comes after the Gaussians' coordinates.
  [[nodiscard]] Index flatSize(Form form, int k) const override {
    return GaussianFactor::flatSize(form, k) + degrees_.parameterCount(k);
  }

  void flatten(const Distributions& distributions, Form form, double* flat) const override {
    GaussianFactor::flatten(distributions, form, flat);
    flat += GaussianFactor::flatSize(form, distributions.count());
    degrees_.flatten(degreesOf(distributions), flat);
  }

  [[nodiscard]] SharedDistributions restore(const double* flat, const Vector& weights,
                                            const Distributions& nearby, Form form) const override {
    auto scales = gaussiansAt(flat, weights, gaussiansOf(nearby), form);
    if (!scales) return nullptr;
    flat += GaussianFactor::flatSize(form, nearby.count());
    return std::make_shared<StudentDistributions>(std::move(*scales),
                                                  degrees_.restore(flat, degreesOf(nearby)));
  }

  void gradient(const FactorStatistics& statistics, const Distributions& distributions, Form form,
                double* flat) const override {
    GaussianFactor::gradient(statistics, distributions, form, flat);
    flat += GaussianFactor::flatSize(form, distributions.count());
    degrees_.gradient(as<StudentStatistics>(statistics).tails, degreesOf(distributions), flat);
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
    Vector degrees = like != nullptr ? degreesOf(*like) : degrees_.start(gaussians.count());
    return std::make_shared<StudentDistributions>(std::move(gaussians), std::move(degrees));
  }

  /// PX-EM needs a volume that is free to take the mean of u.
  void expand(Moments& moments, const FactorStatistics& statistics, const Distributions& previous,
              Form form) const {
    if (!hasFreeCovariances() || std::ranges::count(gaussiansOf(previous).floored, 1) > 0) return;
    const Tails& tails = as<StudentStatistics>(statistics).tails;
    const bool ownVolumes = Structure::of(form).volume == Sharing::variable;
    const Vector factors = tails.expansions(momentsOf(statistics).counts, degreesOf(previous), ownVolumes);
    for (int j = 0; j < moments.count(); ++j) moments.scatters.col(j) *= factors[j];
  }

  DegreesRule degrees_;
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
