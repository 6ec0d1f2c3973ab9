#include "search/noise.hpp"

#include <algorithm>
#include <cmath>

#include "search/tuning.hpp"

namespace mixwell {
namespace {

/// Whether the noise's rows are spread through its box. Those in the tails of clusters crowd next to the
/// components, which are then more responsible for them than for points drawn from the box.
Task<bool> fillsItsBox(const ComponentParameters& parameters, const ComponentStatistics& statistics) {
  const auto width = static_cast<int>(parameters.box.logWidths.size());
  Records points{width, std::vector<double>(static_cast<std::size_t>(tuning::firstRows) * width)};
  Random random(0);
  for (std::size_t first = 0; first < points.values.size(); first += width)
    parameters.components->drawNoise(parameters.box, random, &points.values[first]);
  const Rows rows(points);
  const double expected =
      (co_await posterior(parameters, rows)).responsibilities.row(parameters.count()).mean();
  co_return statistics.noiseSquares / statistics.noiseCount > expected - tuning::unevenness;
}

}  // namespace

bool holdsOutliers(const ComponentParameters& parameters, const ComponentStatistics& statistics) {
  // Its rows must be likelier noise than not.
  if (parameters.noise > tuning::maxNoise || 2 * statistics.noiseSquares < statistics.noiseCount ||
      statistics.noiseCount == 0)
    return false;
  // Noise takes over where a component's weighted density falls to its own. That must be out in the tails.
  double beyond = 0;
  for (int j = 0; j < parameters.count(); ++j) {
    const double weight = parameters.weights[j];
    beyond += weight *
              parameters.components->probabilityBelow(j, std::log(parameters.noise / weight), parameters.box);
  }
  return beyond < std::max(tuning::minTail, tuning::tailShare * parameters.noise);
}

Task<bool> noisePays(double gain, const ComponentParameters& parameters,
                     const ComponentStatistics& statistics, const Settings& settings) {
  const double count = statistics.noiseCount / settings.profile.observationWeightIn(statistics.rowCount());
  if (gain > tuning::noisePrice * (1 + count)) co_return true;
  if (gain <= tuning::noisePrice || count <= tuning::evenRows) co_return false;
  co_return co_await fillsItsBox(parameters, statistics);
}

}  // namespace mixwell
