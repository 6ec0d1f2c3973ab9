#include "search/strays.hpp"

#include "numeric/distances.hpp"
#include "numeric/special.hpp"
#include "search/tuning.hpp"

namespace mixwell {
namespace {

/// How many rows the fit expects to lie further out than this one.
double expectedBeyond(const double* row, const Entry& fit) {
  double expected = 0;
  for (int j = 0; j < fit.candidate.k; ++j)
    expected += fit.statistics().counts()[j] * fit.parameters().components->tailProbability(j, row);
  return expected;
}

/// For each pair of points, 1 if they are near enough to be of one cluster. The squared distance between two
/// rows of a cluster is 2 χ².
Matrix adjacency(const Matrix& points) {
  const auto width = static_cast<double>(points.cols());
  double reach = width;
  while (chiSquaredTail(reach / 2, width) > tuning::strayChance) ++reach;
  const Vector ceilings = Vector::Constant(points.rows(), reach);
  Matrix near(points.rows(), points.rows());
  Vector distances;
  for (Index i = 0; i < points.rows(); ++i) {
    squaredDistances(points, points.row(i), ceilings, distances);
    near.col(i) = (distances.array() < reach).cast<double>();
  }
  return near;
}

}  // namespace

Unexplained Unexplained::among(const Records& strays, const Entry& fit, const Settings& settings,
                               bool suspicious) {
  const double unit = settings.profile.observationWeightIn(fit.statistics().rowCount());
  Unexplained found;
  // The first stray that the fit would expect to see ends the count.
  int far = 0;
  for (; far < strays.size(); found.count += strays.weight(far++)) {
    const double seen = found.count / unit;
    if (expectedBeyond(strays.row(far).data(), fit) / unit > tuning::strayChance * (1 + seen * seen)) break;
  }
  const Records rows = strays.first(suspicious ? strays.size() : far);
  if (rows.size() == 0) return found;

  const Matrix near = adjacency(settings.factor->coordinatesWithin(rows, *fit.statistics().components));
  Vector weights = Vector::NullaryExpr(rows.size(), [&](int i) { return rows.weight(i); });
  for (const int count : {far, rows.size()}) {
    while (std::ssize(found.groups) < tuning::strayGroups && count > 0) {
      const Vector company = product(near.topLeftCorner(count, count), weights.head(count));
      int centre = 0;
      if ((weights.head(count).array() > 0).select(company, 0).maxCoeff(&centre) < 2 * unit) break;
      std::vector<int> labels(count, -1);
      for (int i = 0; i < count; ++i) {
        if (near(centre, i) > 0 && std::exchange(weights[i], 0) > 0) labels[i] = 0;
      }
      found.groups.push_back({settings.factor->summarize(rows, labels, 1), count == far});
    }
  }
  return found;
}

}  // namespace mixwell
