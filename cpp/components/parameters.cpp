#include "components/parameters.hpp"

namespace mixwell {
namespace {

Matrix selectStates(const Matrix& transitions, const std::vector<int>& states) {
  if (transitions.size() == 0) return {};
  std::vector<int> origins = states;
  origins.push_back(static_cast<int>(transitions.rows()));
  return selectColumns(selectColumns(transitions, origins).transpose(), states).transpose();
}

}  // namespace

ComponentParameters ComponentParameters::select(const std::vector<int>& which) const {
  return {weights(which), components->select(which), noise, box, selectStates(transitions, which)};
}

ComponentStatistics ComponentStatistics::select(const std::vector<int>& which) const {
  ComponentStatistics selected = *this;
  selected.components = components->select(which);
  selected.transitions = selectStates(transitions, which);
  return selected;
}

ComponentStatistics& ComponentStatistics::operator+=(const ComponentStatistics& other) {
  for (int j = 0; j < count(); ++j) components.edit().add(j, *other.components, j);
  noiseCount += other.noiseCount;
  noiseSquares += other.noiseSquares;
  transitions += other.transitions;
  logLikelihood += other.logLikelihood;
  ambiguity += other.ambiguity;
  rounding += other.rounding;
  return *this;
}

ComponentStatistics& ComponentStatistics::operator*=(double factor) {
  for (int j = 0; j < count(); ++j) components.edit().scale(j, factor);
  transitions *= factor;
  for (double* sum : {&noiseCount, &noiseSquares, &logLikelihood, &ambiguity, &rounding}) *sum *= factor;
  return *this;
}

}  // namespace mixwell
