#include <algorithm>
#include <functional>

#include "em/model.hpp"
#include "models/censored/passes.hpp"
#include "models/censored/window.hpp"

namespace mixwell {
namespace {

constexpr Index stretchRows = 128;

/// Calls `visit(first, count)` for each stretch of rows. `products` is the work for each input of a row.
Task<> forEachStretch(const Observations& rows, double products,
                      const std::function<void(Index, Index)>& visit) {
  for (Index first = 0; first < rows.responses.size(); first += stretchRows) {
    visit(first, std::min(stretchRows, rows.responses.size() - first));
    co_await Checkpoint(stretchRows * (300 + 4 * products * static_cast<double>(rows.inputs.rows())));
  }
}

/// A regression, as it sees each row.
class Line {
 public:
  Line(const Regression& regression, const Observations& rows, const Limits& limits)
      : rows_(rows),
        limits_(limits),
        coefficients_(regression.coefficients.transpose()),
        sigma_(sigmaOf(regression)) {}

  [[nodiscard]] double sigma() const { return sigma_; }
  [[nodiscard]] double at(Index row) const { return coefficients_.dot(rows_.inputs.col(row)); }
  [[nodiscard]] double standardized(Index row) const { return (rows_.responses[row] - at(row)) / sigma_; }
  [[nodiscard]] bool isCensored(Index row) const { return limits_.censors(row, rows_.responses[row]); }

  /// The standardised residual of a censored row.
  [[nodiscard]] Window hidden(Index row) const {
    const auto [lower, upper] = limits_.of(row);
    return rows_.responses[row] <= lower ? between(row, -infinity, lower) : between(row, upper, infinity);
  }
  [[nodiscard]] double expected(Index row) const {
    const double response = rows_.responses[row];
    if (!isCensored(row)) return std::isnan(response) ? at(row) : response;
    const auto [lower, upper] = limits_.of(row);
    const double limit = std::clamp(response, lower, upper);
    return limit + sigma_ * hidden(row).meanBeyond((limit - at(row)) / sigma_);
  }
  /// The standardised residual of any row that could have been recorded.
  [[nodiscard]] Window recorded(Index row) const {
    const auto [lower, upper] = limits_.of(row);
    return limits_.truncated ? between(row, lower, upper) : Window();
  }
  [[nodiscard]] double logDensity(double z) const { return logPeak_ - z * z / 2; }

  /// Each residual is a difference of terms that may be far larger than it.
  [[nodiscard]] double rounding(double logLikelihood) const {
    const auto rows = static_cast<double>(rows_.responses.size());
    const double terms = coefficients_.cwiseAbs().dot((rows_.gram.diagonal() * rows).cwiseSqrt());
    return roundingOfSum(logLikelihood, rows + 0.01 * terms / sigma_);
  }

 private:
  [[nodiscard]] Window between(Index row, double low, double high) const {
    const double mean = at(row);
    return Window::between((low - mean) / sigma_, (high - mean) / sigma_);
  }

  const Observations& rows_;
  const Limits& limits_;
  Vector coefficients_;
  double sigma_;
  double logPeak_ = -std::log(sigma_) - logTwoPi / 2;
};

}  // namespace

void Observations::restoreLimits(const Limits& limits) {
  const auto rounded = [](double value) -> double { return static_cast<float>(value); };
  if (std::ranges::any_of(responses, [&](double y) { return !std::isnan(y) && y != rounded(y); })) return;
  for (Index row = 0; row < responses.size(); ++row) {
    for (const double limit : {limits.of(row).lower, limits.of(row).upper}) {
      if (responses[row] == rounded(limit)) responses[row] = limit;
    }
  }
}

Task<> Observations::recentre() {
  const Index size = inputs.rows();
  centre.setZero(size);
  co_await forEachStretch(*this, 1, [&](Index first, Index count) {
    centre += inputs.middleCols(first, count).rowwise().sum() / static_cast<double>(responses.size());
  });
  centre[0] = 0;
  gram.setZero(size, size);
  co_await forEachStretch(*this, size, [&](Index first, Index count) {
    inputs.middleCols(first, count).colwise() -= centre;
    gram += compose(inputs.middleCols(first, count), Vector::Ones(count));
  });
}

Matrix Observations::uncentring() const {
  Matrix map = Matrix::Identity(centre.size(), centre.size());
  map.row(0) -= centre;
  return map;
}

Task<CensoredStatistics> fillIn(const Regression& regression, const Observations& rows,
                                const Limits& limits) {
  const Line line(regression, rows, limits);
  Vector cross = Vector::Zero(rows.inputs.rows());
  double squares = 0;
  double logLikelihood = 0;
  co_await forEachStretch(rows, 2, [&](Index first, Index count) {
    double sum = 0;
    for (Index row = first; row < first + count; ++row) {
      double z = 0;
      if (line.isCensored(row)) {
        const Window hidden = line.hidden(row);
        z = hidden.mean();
        squares += hidden.variance();
        sum += hidden.logMass();
      } else {
        z = line.standardized(row);
        sum += line.logDensity(z);
      }
      squares += z * z;
      cross += z * rows.inputs.col(row);
    }
    logLikelihood += sum;
  });
  co_return CensoredStatistics{{regression.coefficients, static_cast<double>(rows.responses.size()),
                                Matrix::Constant(1, 1, squares * line.sigma() * line.sigma()),
                                line.sigma() * cross.transpose(), rows.gram},
                               logLikelihood,
                               line.rounding(logLikelihood)};
}

Task<Matrix> expectedResponses(const Regression& regression, const Observations& rows, const Limits& limits) {
  const Line line(regression, rows, limits);
  Matrix expected(1, rows.responses.size());
  co_await forEachStretch(rows, 1, [&](Index first, Index count) {
    for (Index row = first; row < first + count; ++row) {
      expected(0, row) = line.expected(row);
    }
  });
  co_return expected;
}

/// With T = (input z, −z² / 2), the gradient is E[T | row] − E[T], and the information is Cov(T) − Cov(T |
/// row): what a complete row would tell, less what is missing (Louis 1982).
Task<Curvature> curvatureAt(const Regression& regression, const Observations& rows, const Limits& limits) {
  const Line line(regression, rows, limits);
  const Index size = rows.inputs.rows();
  Curvature total{regression, 0, 0, Vector::Zero(size + 1), Matrix::Zero(size + 1, size + 1)};
  co_await forEachStretch(rows, size, [&](Index first, Index count) {
    Vector weights = Vector::Zero(count);
    double sum = 0;
    for (Index row = first; row < first + count; ++row) {
      double mean = 0;
      double square = 0;
      double withSquare = 0;
      const auto add = [&](const Window& window, double sign) {
        sum += sign * window.logMass();
        mean += sign * window.mean();
        square += sign * window.meanSquare();
        weights[row - first] -= sign * window.variance();
        withSquare -= sign * window.covarianceWithSquare();
        total.information(size, size) -= sign * window.varianceOfSquare() / 4;
      };
      if (line.isCensored(row)) {
        add(line.hidden(row), 1);
      } else {
        mean = line.standardized(row);
        square = mean * mean;
        sum += line.logDensity(mean);
      }
      add(line.recorded(row), -1);
      total.gradient.head(size) += mean * rows.inputs.col(row);
      total.gradient[size] -= square / 2;
      total.information.col(size).head(size) -= withSquare / 2 * rows.inputs.col(row);
    }
    total.information.topLeftCorner(size, size) += compose(rows.inputs.middleCols(first, count), weights);
    total.logLikelihood += sum;
  });
  total.information.row(size).head(size) = total.information.col(size).head(size);
  total.rounding = line.rounding(total.logLikelihood);
  co_return total;
}

}  // namespace mixwell
