// The collapse rule of components of low rank, and what a user should be told of them.

#include <algorithm>
#include <cmath>

#include "families/low_rank/factor.hpp"
#include "form/notices.hpp"
#include "numeric/special.hpp"

namespace mixwell {
namespace {

/// The fewest rows from which a component of this form can be told from an accident. Any q + 1 rows lie
/// exactly on q factors.
double minRowsFor(Form form) {
  return form.rank > 0 ? minRowsToSpan(form.rank) : Structure::of(form).minRows(0);
}

/// Whether component `j` is a compact group of rows, where the other components would put next to none.
bool liesApart(const std::vector<LowRank>& components, const Vector& counts, int j) {
  const LowRank& own = components[j];
  double intruders = 0;
  for (int other = 0; other < counts.size(); ++other) {
    if (other == j) continue;
    const double apart = components[other].distance(own.mean);
    const double spread = components[other].relativeSize(own);
    if (spread > std::max(3.0 * own.width(), apart / 50)) return false;
    // A row that a component was not fitted to lies further from it than its own rows do, by this factor.
    const double rows = counts[other];
    const double strangeness = (rows + own.rank() + 1) / std::max(rows - own.rank() - 3, 0.1);
    intruders += rows * chiSquaredTail((apart + spread) / strangeness, own.width());
  }
  return intruders < 0.01 * counts[j];
}

}  // namespace

Vector LowRankFactor::meansIn(const Distributions& distributions, int column) const {
  return Vector::NullaryExpr(distributions.count(),
                             [&](Index j) { return lowRankOf(distributions).components[j].mean[column]; });
}

/// Thinness is judged by each column's variance given the others. That stays well above 0 in a Heywood case,
/// whose likelihood is bounded.
std::vector<Health> LowRankFactor::diagnose(const FitView& fit) const {
  const std::vector<LowRank>& components = lowRankOf(fit.distributions).components;
  const int k = fit.distributions.count();
  const double unit = profile().observationWeightIn(fit.rowCount());
  const Vector counts = fit.statistics.counts() / unit;
  Vector typical = Vector::Zero(width());
  for (int j = 0; j < k; ++j)
    typical += fit.weights[j] / fit.weights.sum() * components[j].precisions.cwiseInverse();
  std::vector<Health> health(k, Health::sound);
  for (int j = 0; j < k; ++j) {
    const LowRank& own = components[j];
    const bool proven = !own.floored && counts[j] >= 10 * (fit.form.rank + 2);
    const bool thin = !proven && typical.cwiseProduct(own.precisions).maxCoeff() > thinness(own.floored);
    if (isSpike(fit, j, [&](const Vector& row) { return own.distance(row); })) {
      health[j] = Health::collapsed;
    } else if (thin || counts[j] < minRowsFor(fit.form)) {
      const bool isolated =
          counts[j] >= std::max(1.5, fit.noiseCount / unit) && liesApart(components, counts, j);
      health[j] = isolated ? Health::isolated : Health::collapsed;
    }
  }
  return health;
}

bool LowRankFactor::isOverfitted(const FitView& fit, bool strict) const {
  const Vector counts = fit.statistics.counts() / profile().observationWeightIn(fit.rowCount());
  const double inSmallGroups = (counts.array() < minRowsFor(fit.form)).select(counts, 0).sum();
  return inSmallGroups > counts.sum() / (strict && fit.form.rank > 1 ? 5 : 2);
}

void LowRankFactor::warnOfColumns(Value& warnings) const {
  warnOfCollinearity(warnings);
  const Form simplest = std::ranges::min(forms_, {}, &Form::rank);
  if (const int most = identifiableRank(simplest, width()); simplest.rank > most) {
    warn(warnings, "not-identified",
         {width(), " columns can identify at most ", fact("limit", most), " factors, and the model has ",
          fact("count", simplest.rank), ". Its covariances are sound, but other loadings would fit as well.",
          " Use fewer `factors`, or 'ppca'."});
  }
  if (simplest.rank > 0 && profile().survey.rows < minRowsFor(simplest)) {
    warn(warnings, "few-rows",
         {"There are only ", profile().survey.rows, " rows, too few to estimate ", simplest.rank,
          " factors. Use fewer `factors`, or diagonal covariances."});
  }
}

/// Names the first column that the factors explain almost wholly, or that is held at the floor.
void LowRankFactor::warnOfFloor(const LowRank& component, std::string_view noun, int j,
                                Value& warnings) const {
  constexpr double heywoodShare = 0.002;
  const Vector variances = component.variances();
  const bool spherical = component.uniquenesses.minCoeff() == component.uniquenesses.maxCoeff();
  for (int c = 0; c < width(); ++c) {
    if (profile().isConstant(c)) continue;
    const double uniqueness = component.uniquenesses[c];
    const Phrase column = fact("column", schema()[c].name);
    if (!spherical && uniqueness < heywoodShare * variances[c]) {
      warn(
          warnings, "heywood-case",
          {"In ", noun, " ", fact("component", j), " the factors explain nearly all of column '", column,
           "', so its uniqueness is close to 0. If that is implausible, use fewer `factors`, or a `prior`."});
      return;
    }
    if (floor_.size() > 0 && uniqueness < 1.01 * floor_[c]) {
      warn(warnings, "variance-floor",
           {"In ", noun, " ", fact("component", j), " the uniqueness of column '", column,
            "' is held at the variance floor. The column may be rounded coarsely, or constant there."});
      return;
    }
  }
}

void LowRankFactor::warnOfComponents(const FitView& fit, Value& warnings) const {
  const std::vector<Health> health = diagnose(fit);
  for (int j = 0; j < fit.distributions.count(); ++j) {
    const LowRank& own = lowRankOf(fit.distributions).components[j];
    if (!warnOfHealth(fit, j, health[j], own.floored, warnings)) warnOfFloor(own, "component", j, warnings);
  }
  if (forms_.size() > 1 && fit.form.rank == maxChosenRank && forms_[0].rank < maxChosenRank) {
    warn(warnings, "no-spare-factor",
         {"The choice stopped at ", fact("limit", maxChosenRank),
          " factors, and more may fit better. Give a greater number as `factors`, and compare the `bic`."});
  }
}

void LowRankFactor::warnOfState(const Distributions& distributions, int j, Value& warnings) const {
  warnOfFloor(lowRankOf(distributions).components[j], "state", j, warnings);
}

}  // namespace mixwell
