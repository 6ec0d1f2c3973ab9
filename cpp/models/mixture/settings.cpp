#include "models/mixture/settings.hpp"

#include <cmath>

namespace mixwell {

Settings Settings::of(Profile profile, std::optional<double> leastVariance) {
  const int d = profile.width();
  Settings settings{
      .floor = leastVariance ? Vector::Constant(*leastVariance > 0 ? d : 0, *leastVariance) : profile.floor(),
      .box = {profile.survey.lowest, profile.survey.highest, Vector(d)}};
  const Vector narrowest = settings.floor.size() > 0 ? settings.floor : profile.floor();
  for (int c = 0; c < d; ++c) {
    // Where a column has no freedom, noise is as narrow as the components, or it could never compete.
    const bool free = !profile.isConstant(c) && std::ranges::count(profile.dependentColumns, c) == 0;
    settings.box.logWidths[c] =
        free ? std::log(settings.box.highest[c] - settings.box.lowest[c] + profile.step[c])
             : 0.5 * (logTwoPi + std::log(narrowest[c]));
    if (free) {
      settings.box.lowest[c] -= profile.step[c] / 2;
      settings.box.highest[c] += profile.step[c] / 2;
    }
  }
  settings.profile = std::move(profile);
  return settings;
}

int parameterCount(const Candidate& candidate, int width, const Fixed& fixed) {
  const auto free = [&](const std::vector<int>& kept) { return candidate.k - static_cast<int>(kept.size()); };
  // Noise adds its weight and, as in mclust, the volume of its box.
  return std::max(0, free(fixed.weights) - 1) + width * free(fixed.means) +
         candidate.structure.parameterCount(width, free(fixed.covariances)) + (candidate.noise ? 2 : 0);
}

}  // namespace mixwell
