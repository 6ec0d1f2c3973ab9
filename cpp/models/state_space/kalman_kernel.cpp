// The filter and the smoother are one operation: conditioning a belief on a noisy linear reading. The
// filter's readings are a row's cells, and the smoother's are the next state. Every covariance is formed as a
// sum of positive terms, never as a difference, so it stays positive however long the series.

#include <cmath>
#include <memory>

#include "em/model.hpp"
#include "models/state_space/sensor.hpp"

namespace mixwell {
namespace {

/// For M states, which may be `Eigen::Dynamic`. Its steps allocate nothing.
template <int M>
class Kalman {
 public:
  Kalman(const StateSpaceParameters& parameters, const Records& series, Track& track)
      : parameters_(parameters),
        series_(series),
        track_(track),
        m_(parameters.states()),
        sensor_(parameters),
        transition_(parameters.process.coefficients),
        noise_(parameters.process.covariance()),
        whitener_(parameters.process.noise.whitener(0)),
        loadings_(
            product(parameters.process.coefficients.transpose(), parameters.process.noise.whitener(0))) {
    for (Column* column : {&loading_, &gain_, &pull_, &news_, &residual_}) column->setZero(m_);
    for (Block* block : {&covariance_, &smoothing_, &rest_, &scratch_, &squares_, &cross_, &inputs_, &shown_})
      block->setZero(m_, m_);
    takeUp(Belief::first(parameters));
  }

  /// A `FilterStep`.
  double step(Belief& belief, int t, bool taken) {
    takeUp(belief);
    if (t > 0) predict();
    const double surprise = taken ? read(t) : 0;
    belief.mean = mean_;
    belief.covariance = covariance_;
    belief.ignorance = ignorance_;
    return surprise;
  }

  /// Filters row `t`, after the rows before it.
  [[gnu::noinline]] void forward(int t) {
    if (t > 0) predict();
    read(t);
    meanAt(t) = mean_;
    covarianceAt(t) = covariance_;
    if (ignorance_.rank > 0) track_.ignorance.push_back(ignorance_);
  }

  /// Smooths row `t`, after the rows that follow it.
  [[gnu::noinline]] void backward(int t) {
    if (t + 1 < track_.beliefs.cols()) learnFromNext(t);
    if (sensor_.read(series_.row(t).data())) sensor_.tally(meanAt(t).data(), covarianceAt(t).data());
  }

  /// Takes up the belief at the track's last row.
  void resume() {
    const auto last = static_cast<int>(track_.beliefs.cols()) - 1;
    mean_ = meanAt(last);
    covariance_ = covarianceAt(last);
    ignorance_.rank = 0;
  }

  /// Goes a step ahead, and writes the mean and the covariance of the row there.
  [[gnu::noinline]] void foresee(double* row) {
    predict();
    const Regression& sensor = parameters_.sensor;
    const int d = parameters_.width();
    Square covariance(row + d, d, d);
    for (int c = 0; c < d; ++c) {
      loading_ = sensor.coefficients.row(c);
      row[c] = parameters_.offset[c] + loading_.dot(mean_);
      pull_.noalias() = covariance_.lazyProduct(loading_);
      for (int r = 0; r <= c; ++r) {
        loading_ = sensor.coefficients.row(r);
        covariance(r, c) = covariance(c, r) = loading_.dot(pull_) + sensor.noise.covariance(0)(r, c);
      }
    }
  }

  StateSpaceStatistics statistics() {
    const auto rows = static_cast<double>(track_.beliefs.cols());
    return {{parameters_.process.coefficients, rows - 1, squares_ + shown_, cross_, inputs_, shown_},
            sensor_.finish(),
            track_.logLikelihood,
            roundingOfSum(track_.logLikelihood, rows),
            track_.cancellation};
  }

 private:
  using Column = Eigen::Matrix<double, M, 1>;
  using Block = Eigen::Matrix<double, M, M>;

  /// A reading's variance; or, if that is infinite, its factor of ∞.
  struct Spread {
    double variance;
    bool diffuse;
  };

  Eigen::Map<Column> meanAt(int t) { return {&track_.beliefs(0, t), m_}; }
  Eigen::Map<Block> covarianceAt(int t) { return {&track_.beliefs(m_, t), m_, m_}; }

  static void symmetrize(Block& block) {
    for (Index c = 1; c < block.cols(); ++c) {
      for (Index r = 0; r < c; ++r) block(r, c) = block(c, r) = (block(r, c) + block(c, r)) / 2;
    }
  }

  void takeUp(const Belief& belief) {
    mean_ = belief.mean;
    covariance_ = belief.covariance;
    ignorance_ = belief.ignorance;
  }

  /// Conditions the belief on row `t`, and returns the row's squared Mahalanobis distance from its forecast.
  double read(int t) {
    if (!sensor_.read(series_.row(t).data())) return 0;
    double deviance = sensor_.logDeterminant();
    double squares = 0;
    int cells = 0;
    for (int i = 0; i < series_.width; ++i) {
      if (!sensor_.has(i)) continue;
      loading_ = sensor_.loadings().col(i);
      const double reading = sensor_.whitener().col(i).dot(sensor_.cells());
      const double surprise = reading - loading_.dot(mean_);
      const auto [variance, diffuse] = condition(1, 0);
      mean_ += surprise * gain_;
      const double square = diffuse ? 0 : surprise * surprise / variance;
      deviance += std::log(variance) + (diffuse ? 0 : logTwoPi + square);
      track_.cancellation += diffuse ? 0 : std::abs(reading * surprise / variance);
      squares += square;
      ++cells;
    }
    track_.logLikelihood -= deviance / 2;
    const double excess = std::isnan(squares) ? infinity : std::sqrt(squares) - std::sqrt(cells);
    track_.greatestExcess = std::max(track_.greatestExcess, excess);
    return squares;
  }

  void predict() {
    pull_.noalias() = transition_.lazyProduct(mean_);
    mean_ = pull_;
    scratch_.noalias() = transition_.lazyProduct(covariance_);
    covariance_.noalias() = noise_ + scratch_.lazyProduct(transition_.transpose());
    symmetrize(covariance_);
    if (ignorance_.rank > 0) ignorance_.advance(parameters_.process.coefficients);
  }

  /// Conditions the covariance on the reading h · x + N(0, `noise`), where h is `loading_`, and leaves its
  /// gain k in `gain_`. This is Joseph's form, P ← (I − k hᵀ) P (I − k hᵀ)ᵀ + noise k kᵀ, which holds for any
  /// gain, and so for the limit of a diffuse one (Koopman and Durbin 2000). A reading whose variance is
  /// `negligible` tells nothing new.
  Spread condition(double noise, double negligible) {
    pull_.noalias() = covariance_.lazyProduct(loading_);
    const double infinite = ignorance_.rank > 0 ? ignorance_.resolve(loading_.data(), gain_.data()) : 0;
    const double variance = loading_.dot(pull_) + noise;
    if (infinite == 0) gain_ = pull_ * (variance > negligible ? 1 / variance : 0);
    covariance_.noalias() -= gain_.lazyProduct(pull_.transpose());
    pull_.noalias() = noise * gain_ - covariance_.lazyProduct(loading_);
    covariance_.noalias() += pull_.lazyProduct(gain_.transpose());
    symmetrize(covariance_);
    return {infinite > 0 ? infinite : variance, infinite > 0};
  }

  /// Given the next state, this one is N(filtered mean + J news, P), where news = xₜ₊₁ − A × filtered mean.
  /// Leaves J in `smoothing_`, and P in `covariance_`.
  void conditionOnNext(int t) {
    covariance_ = covarianceAt(t);
    if (t < std::ssize(track_.ignorance)) {
      ignorance_ = track_.ignorance[t];
    } else {
      ignorance_.rank = 0;
    }
    smoothing_.setZero();
    for (Index i = 0; i < smoothing_.cols(); ++i) {
      loading_ = loadings_.col(i);
      const double noise = parameters_.process.noisy[i];
      condition(noise, noise > 0 ? 0 : 1e-14 * loading_.cwiseAbs2().dot(covarianceAt(t).diagonal()));
      pull_.noalias() = whitener_.col(i) - smoothing_.transpose().lazyProduct(loading_);
      smoothing_.noalias() += gain_.lazyProduct(pull_.transpose());
    }
  }

  /// With ε ~ N(0, P), the state is its filtered mean + J news + ε, and the process noise is (I − A J) news −
  /// A ε.
  void learnFromNext(int t) {
    conditionOnNext(t);
    news_.noalias() = meanAt(t + 1) - transition_.lazyProduct(meanAt(t));
    rest_.noalias() = -transition_.lazyProduct(smoothing_);
    rest_.diagonal().array() += 1;
    residual_.noalias() = rest_.lazyProduct(news_);
    mean_.noalias() = meanAt(t) + smoothing_.lazyProduct(news_);

    scratch_.noalias() = rest_.lazyProduct(covarianceAt(t + 1));
    squares_.noalias() += scratch_.lazyProduct(rest_.transpose());
    shown_.noalias() += residual_.lazyProduct(residual_.transpose());
    cross_.noalias() +=
        scratch_.lazyProduct(smoothing_.transpose()) + residual_.lazyProduct(mean_.transpose());
    scratch_.noalias() = transition_.lazyProduct(covariance_);
    squares_.noalias() += scratch_.lazyProduct(transition_.transpose());
    cross_ -= scratch_;

    scratch_.noalias() = smoothing_.lazyProduct(covarianceAt(t + 1));
    covariance_.noalias() += scratch_.lazyProduct(smoothing_.transpose());
    symmetrize(covariance_);
    inputs_.noalias() += covariance_ + mean_.lazyProduct(mean_.transpose());
    meanAt(t) = mean_;
    covarianceAt(t) = covariance_;
  }

  const StateSpaceParameters& parameters_;
  const Records& series_;
  Track& track_;
  int m_;
  Sensor sensor_;
  /// A and Q, and the next state as independent readings of this one.
  Block transition_, noise_, whitener_, loadings_;
  /// The belief in hand.
  Column mean_;
  Block covariance_;
  Ignorance ignorance_;
  Column loading_, gain_, pull_, news_, residual_;
  Block smoothing_, rest_, scratch_;
  /// The process's `Residuals`, with `shown_` not yet in `squares_`.
  Block squares_, cross_, inputs_, shown_;
};

template <int M>
Task<Track> filterWith(const StateSpaceParameters& parameters, const Records& series) {
  const int m = parameters.states();
  const int rows = series.size();
  const double work = workPerStep(parameters);
  Track track{Matrix(m + m * m, rows)};
  // A coroutine's frame is not aligned for Eigen's fixed sizes.
  const auto kalman = std::make_unique<Kalman<M>>(parameters, series, track);
  for (int t = 0; t < rows; ++t) {
    kalman->forward(t);
    co_await Checkpoint(work);
  }
  co_return track;
}

template <int M>
FilterStep filterStepWith(const StateSpaceParameters& parameters, const Records& series) {
  const auto totals = std::make_shared<Track>();
  const auto kalman = std::make_shared<Kalman<M>>(parameters, series, *totals);
  return [totals, kalman](Belief& belief, int row, bool taken) { return kalman->step(belief, row, taken); };
}

template <int M>
Task<StateSpaceStatistics> smoothWith(const StateSpaceParameters& parameters, const Records& series,
                                      Track& track) {
  track.requireKnown();
  const double work = workPerStep(parameters);
  const auto kalman = std::make_unique<Kalman<M>>(parameters, series, track);
  for (int t = series.size(); t-- > 0;) {
    kalman->backward(t);
    co_await Checkpoint(work);
  }
  track.ignorance.clear();
  co_return kalman->statistics();
}

template <int M>
Task<Matrix> forecastWith(const StateSpaceParameters& parameters, Track& track, int steps) {
  track.requireKnown();
  const Records none;
  const auto kalman = std::make_unique<Kalman<M>>(parameters, none, track);
  kalman->resume();
  const int d = parameters.width();
  const double work = workPerStep(parameters);
  Matrix rows(d + d * d, steps);
  for (int t = 0; t < steps; ++t) {
    kalman->foresee(rows.col(t).data());
    co_await Checkpoint(work);
  }
  co_return rows;
}

/// Calls `body` with the number of states as a constant, if they are few enough that the loops unroll.
template <int M = 4>
auto withStates(int states, const auto& body) {
  if constexpr (M == 0) {
    return body(std::integral_constant<int, Eigen::Dynamic>{});
  } else {
    return states == M ? body(std::integral_constant<int, M>{}) : withStates<M - 1>(states, body);
  }
}

}  // namespace

double workPerStep(const StateSpaceParameters& parameters) {
  const double m = parameters.states();
  const double d = parameters.width();
  // A new pattern of missing cells costs d³.
  return 200 + 20 * m * m * (m + d) + 10 * d * d * d;
}

Task<Track> filter(const StateSpaceParameters& parameters, const Records& series) {
  return withStates(parameters.states(), [&](auto m) { return filterWith<m>(parameters, series); });
}

FilterStep filterStep(const StateSpaceParameters& parameters, const Records& series) {
  return withStates(parameters.states(), [&](auto m) { return filterStepWith<m>(parameters, series); });
}

Task<StateSpaceStatistics> smooth(const StateSpaceParameters& parameters, const Records& series,
                                  Track& track) {
  return withStates(parameters.states(), [&](auto m) { return smoothWith<m>(parameters, series, track); });
}

Task<Matrix> forecast(const StateSpaceParameters& parameters, Track& track, int steps) {
  return withStates(parameters.states(), [&](auto m) { return forecastWith<m>(parameters, track, steps); });
}

}  // namespace mixwell
