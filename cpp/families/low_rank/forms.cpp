// The forms of covariances of low rank: how the options name them, and what the search needs to know.

#include <algorithm>
#include <cstdlib>

#include "families/gaussian/factor.hpp"
#include "families/low_rank/factor.hpp"
#include "form/notices.hpp"

namespace mixwell {
namespace {

/// That of a run that cannot choose, and that with which a choice scouts, beside the lowest.
constexpr int steppedRank = 2;
constexpr int scoutingRank = 6;

bool namesFactors(const Field& name) { return name.is("factor") || name.is("ppca"); }

[[noreturn]] void refuseWidth(int width) {
  fail("limit-exceeded",
       {"There are ", fact("count", width), " columns, and the limit is ", fact("limit", maxDenseColumns),
        " for whole covariances. Choose fewer with `columns`,",
        " or use `covariance: 'factor'`, 'ppca', 'diag' or 'spherical', which take ", maxColumns, "."});
}

/// Adds the form with each number of factors that the options allow.
void addRanks(Form form, const FactorRequest& request, std::vector<Form>& forms) {
  const int width = request.columns.width;
  const Field factors = request.options["factors"];
  const Field given = request.options["init"]["loadings"];
  int least = std::min(1, width - 1);
  int most = std::clamp(identifiableRank(form, width), least, LowRankFactor::maxChosenRank);
  if (factors.exists() && !factors.is("auto")) {
    if (width == 1) clash({"`factors` needs at least two numeric columns."});
    least = most = factors.integer(1, std::min(width - 1, maxDenseColumns), " or 'auto'");
  } else if (!factors.exists() && given.exists() && given.size() > 0 && given[0].size() > 0) {
    least = most = std::min(given[0][0].size(), maxDenseColumns);
  } else if (!factors.exists() && request.stepped) {
    least = most = std::min(most, steppedRank);
  }
  for (form.rank = least; form.rank <= most; ++form.rank) {
    if (std::ranges::count(forms, form) == 0) forms.push_back(form);
  }
}

}  // namespace

int identifiableRank(Form form, int width) {
  if (Structure::of(form).shape == Sharing::identity) return width - 1;
  int rank = width - 1;
  while (rank > 0 && (width - rank) * (width - rank) < width + rank) --rank;
  return rank;
}

std::vector<Form> LowRankFactor::readForms(const FactorRequest& request) {
  const int width = request.columns.width;
  const Field covariance = request.options["covariance"];
  const Field init = request.options["init"];
  const auto formOf = [&](bool spherical) {
    return Structure::named(spherical ? "spherical" : "diag")->forWidth(width).form();
  };
  std::vector<Form> forms;
  bool hasFactors = false;
  if (covariance.is("auto")) {
    for (const Structure& structure : Structure::all(width)) {
      if (structure.diagonal()) forms.push_back(structure.form());
    }
  } else if (covariance.exists()) {
    for (const Field& name : covariance.oneOrMore()) {
      if (namesFactors(name)) {
        hasFactors = true;
        addRanks(formOf(name.is("ppca")), request, forms);
        continue;
      }
      const Structure structure = readStructure(name, width);
      if (!structure.diagonal() && width > maxDenseColumns) refuseWidth(width);
      if (!structure.diagonal()) {
        clash({"`covariance: '", name.text(),
               "'` cannot be used with `factors`, 'factor' or 'ppca'. Fit each ",
               "by itself, and compare their `bic`."});
      }
      if (std::ranges::count(forms, structure.form()) == 0) forms.push_back(structure.form());
    }
  } else if (init["loadings"].exists()) {
    hasFactors = true;
    addRanks(formOf(init["covariance"].is("ppca")), request, forms);
  } else if (init["uniquenesses"].exists()) {
    forms.push_back(formOf(false));
  } else if (!request.options["factors"].exists()) {
    refuseWidth(width);
  }
  if (!hasFactors && request.options["factors"].exists())
    clash({"`factors` needs `covariance: 'factor'` or 'ppca'."});
  return forms;
}

std::string LowRankFactor::nameOf(Form form) const {
  const Structure structure = Structure::of(form);
  if (form.rank == 0) return structure.code(width());
  return structure.shape == Sharing::identity && width() > 1 ? "ppca" : "factor";
}

/// A rotation of the factors changes nothing, and no covariance has more parameters than a whole one.
int LowRankFactor::spreadCount(Form form, int k) const {
  const int d = width();
  const int q = std::min(form.rank, d);
  return std::min(Structure::of(form).parameterCount(d, k) + k * (d * q - q * (q - 1) / 2),
                  static_cast<int>(std::min(0.5 * k * d * (d + 1), 1e9)));
}

int LowRankFactor::parameterCount(Form form, int k) const {
  return width() * (k - static_cast<int>(fixedMeans_.size())) +
         spreadCount(form, k - static_cast<int>(fixedCovariances_.size())) +
         (degrees_ ? degrees_->parameterCount(k) : 0);
}

bool LowRankFactor::supports(Form form, int k, int rows) const {
  return form.rank <= 1 || rows > 2 * k * (form.rank + 1);
}

int LowRankFactor::distanceFrom(Form form, bool tied) const {
  return Structure::of(form).distanceFrom(tied) + 4 * std::abs(form.rank - (tied ? 0 : scoutingRank));
}

/// A form with factors has none, since each component has loadings of its own.
Form LowRankFactor::withCommonSpread(Form form) const {
  return form.rank > 0 ? form : EllipticalFactor::withCommonSpread(form);
}

Form LowRankFactor::withOwnShapes(Form form) const {
  Form freer = EllipticalFactor::withOwnShapes(form);
  freer.rank = form.rank;
  return freer;
}

}  // namespace mixwell
