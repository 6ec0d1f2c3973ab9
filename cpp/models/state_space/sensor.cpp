#include "models/state_space/sensor.hpp"

#include <cmath>

namespace mixwell {

Sensor::Sensor(const StateSpaceParameters& parameters)
    : parameters_(parameters),
      cells_(parameters.width()),
      seen_(Vector::Zero(parameters.width())),
      residual_(parameters.width()),
      recent_(Residuals::zero(parameters.sensor.coefficients)),
      uncertainty_(recent_.inputs),
      total_(recent_) {}

bool Sensor::read(const double* row) {
  bool any = false;
  bool changed = false;
  for (int c = 0; c < cells_.size(); ++c) {
    const bool seen = !std::isnan(row[c]);
    cells_[c] = seen ? row[c] - parameters_.offset[c] : 0;
    any = any || seen;
    changed = changed || seen != has(c);
  }
  if (any && changed) {
    flush();
    for (int c = 0; c < cells_.size(); ++c) seen_[c] = std::isnan(row[c]) ? 0 : 1;
    adopt();
  }
  return any;
}

void Sensor::adopt() {
  const Regression& sensor = parameters_.sensor;
  noise_ = invertPositive(masked(sensor.noise.covariance(0), seen_, 1)).value();
  loadings_ = product(sensor.coefficients.transpose(), noise_.whitener);
}

void Sensor::tally(const double* mean, const double* covariance) {
  const Index m = uncertainty_.rows();
  ++recent_.count;
  for (Index c = 0; c < cells_.size(); ++c) {
    double residual = cells_[c];
    for (Index i = 0; i < m; ++i) residual -= recent_.origin(c, i) * mean[i];
    residual_[c] = residual;
    for (Index b = 0; b <= c; ++b) recent_.squares(c, b) = recent_.squares(b, c) += residual * residual_[b];
    for (Index i = 0; i < m; ++i) recent_.cross(c, i) += residual * mean[i];
  }
  for (Index i = 0; i < m; ++i) {
    for (Index j = 0; j < m; ++j) {
      recent_.inputs(j, i) += mean[i] * mean[j];
      uncertainty_(j, i) += *covariance++;
    }
  }
}

/// Given the noise e of the observed cells, that of all the cells has the mean M e, with M = R R₀⁻¹ for the
/// observed part R₀ of R, and the covariance R − M R.
void Sensor::flush() {
  if (recent_.count == 0) return;
  const Matrix noise = parameters_.sensor.covariance();
  const Vector unseen = 1 - seen_.array();
  Matrix completion = unseen.asDiagonal() * product(noise, masked(noise_.inverse, seen_));
  completion.diagonal() = seen_;
  const Matrix& observation = recent_.origin;
  const Matrix squares = recent_.squares + congruence(uncertainty_, observation.transpose());
  total_.count += recent_.count;
  total_.squares += congruence(squares, completion.transpose()) +
                    recent_.count * masked(noise - product(completion, noise), unseen);
  total_.cross += product(completion, recent_.cross - product(observation, uncertainty_));
  total_.shown += congruence(recent_.squares, completion.transpose());
  total_.inputs += recent_.inputs + uncertainty_;
  recent_ = Residuals::zero(observation);
  uncertainty_.setZero();
}

Residuals Sensor::finish() {
  flush();
  return std::move(total_);
}

}  // namespace mixwell
