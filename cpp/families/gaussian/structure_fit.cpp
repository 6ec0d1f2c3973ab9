// The M-step of the covariances. Each structure minimises Σⱼ nⱼ log det Σⱼ + tr(Σⱼ⁻¹ Sⱼ). The orientation
// decides in which axes the scatters S are read; volume and shape are then fitted to what is read.

#include <cmath>

#include "families/gaussian/structure.hpp"

namespace mixwell {
namespace {

constexpr double settled = 1e-9;

int roundsFrom(bool hasPrevious) { return hasPrevious ? 2 : 20; }

/// Volumes and shapes for spreads given as columns: d variances along fixed axes or, where shape and
/// orientation are shared alike and so form one matrix of determinant 1, all d² entries.
class VolumeAndShape {
 public:
  /// The previous covariances' `logDeterminants` may be empty.
  VolumeAndShape(const Structure& structure, const Vector& counts, int width, const Vector& logDeterminants)
      : structure_(structure), counts_(counts), width_(width), volumes_(Vector::Ones(counts_.size())) {
    if (logDeterminants.size() > 0 && sharesOnlyShape())
      volumes_ = ((logDeterminants.array() - logDeterminants[0]) / width_).exp();
  }

  Matrix fit(const Matrix& spreads, int rounds) {
    const Index k = counts_.size();
    if (structure_.shape == structure_.volume) return perRow(spreads);
    if (structure_.shape == Sharing::identity) {
      return perRow(spreads.colwise().mean()).replicate(width_, 1);
    }
    if (structure_.shape == Sharing::variable) {
      // Equal volumes: Aⱼ = Sⱼ / |Sⱼ|^(1/d), and λ = Σⱼ |Sⱼ|^(1/d) / n.
      Vector sizes(k);
      for (Index j = 0; j < k; ++j) sizes[j] = invert(spreads.col(j));
      return spreads * (sizes.cwiseInverse() * (sizes.sum() / counts_.sum())).asDiagonal();
    }
    // An equal shape: A ∝ Σⱼ Sⱼ / λⱼ and λⱼ = tr(A⁻¹ Sⱼ) / (d nⱼ), in turn.
    Vector shape(spreads.rows());
    for (double change = 1; rounds-- > 0 && change > settled;) {
      shape.setZero();
      for (Index j = 0; j < k; ++j) shape += spreads.col(j) / volumes_[j];
      const double size = invert(shape);
      shape /= size;
      change = 0;
      for (Index j = 0; j < k; ++j) {
        const double volume = size * inverse_.dot(spreads.col(j)) / (width_ * counts_[j]);
        change = std::max(change, std::abs(std::exchange(volumes_[j], volume) / volume - 1));
      }
    }
    return shape.lazyProduct(volumes_.transpose());
  }

 private:
  [[nodiscard]] bool sharesOnlyShape() const {
    return structure_.shape == Sharing::equal && structure_.volume == Sharing::variable;
  }

  /// Spreads per row: each component's own, or pooled.
  [[nodiscard]] Matrix perRow(const Matrix& spreads) const {
    if (structure_.volume == Sharing::variable) return spreads * counts_.cwiseInverse().asDiagonal();
    const Vector pooled = spreads.rowwise().sum() / counts_.sum();
    return pooled.replicate(1, counts_.size());
  }

  /// Keeps the inverse of one spread, and returns the d-th root of its determinant.
  double invert(const Vector& spread) {
    if (spread.size() == width_) {
      inverse_ = spread.cwiseInverse();
      double logDeterminant = 0;
      for (const double variance : spread) logDeterminant += std::log(variance);
      return std::exp(logDeterminant / width_);
    }
    inverse_.resize(spread.size());
    Vector whitener(spread.size());
    const auto logDeterminant = invertPositive(spread.data(), width_, whitener.data(), inverse_.data());
    return std::exp(logDeterminant.value_or(missingCell) / width_);
  }

  const Structure& structure_;
  const Vector& counts_;
  int width_;
  Vector volumes_;
  Vector inverse_;
};

Matrix diagonalsOf(const Matrix& stack, int d) {
  Matrix diagonals(d, stack.cols());
  for (Index j = 0; j < stack.cols(); ++j) diagonals.col(j) = square(stack, j, d).diagonal();
  return diagonals;
}

[[gnu::noinline]] Matrix alongColumns(const Moments& moments, VolumeAndShape& sizes, int rounds) {
  const int d = moments.width();
  const Matrix variances = sizes.fit(diagonalsOf(moments.scatters, d), rounds);
  Matrix covariances = Matrix::Zero(moments.scatters.rows(), moments.count());
  for (int j = 0; j < moments.count(); ++j) square(covariances, j, d).diagonal() = variances.col(j);
  return covariances;
}

[[gnu::noinline]] Matrix alongOwnAxes(const Moments& moments, VolumeAndShape& sizes, int rounds) {
  std::vector<Matrix> axes;
  Matrix spreads(moments.width(), moments.count());
  for (int j = 0; j < moments.count(); ++j) {
    Spectrum own = spectrum(moments.scatter(j));
    spreads.col(j) = own.values;
    axes.push_back(std::move(own.vectors));
  }
  const Matrix variances = sizes.fit(spreads, rounds);
  Matrix covariances(moments.scatters.rows(), moments.count());
  for (int j = 0; j < moments.count(); ++j)
    square(covariances, j, moments.width()) = compose(axes[j], variances.col(j));
  return covariances;
}

/// Turns two columns by an angle.
inline void turn(double* __restrict p, double* __restrict q, Index size, double cosine, double sine) {
  for (Index i = 0; i < size; ++i) {
    const double along = cosine * p[i] + sine * q[i];
    q[i] = cosine * q[i] - sine * p[i];
    p[i] = along;
  }
}

/// Axes D that all the scatters are read in. It keeps each Sⱼ D, so that a turn touches only columns.
class CommonAxes {
 public:
  CommonAxes(Matrix axes, const Moments& moments)
      : axes_(std::move(axes)),
        images_(moments.scatters.rows(), moments.count()),
        spreads_(moments.width(), moments.count()) {
    for (int j = 0; j < moments.count(); ++j)
      square(images_, j, moments.width()) = product(moments.scatter(j), axes_);
  }

  [[nodiscard]] const Matrix& axes() const { return axes_; }

  /// The diagonal of each Dᵀ Sⱼ D.
  const Matrix& spreads() {
    for (Index j = 0; j < spreads_.cols(); ++j) {
      for (Index c = 0; c < spreads_.rows(); ++c) spreads_(c, j) = entry(j, c, c);
    }
    return spreads_;
  }

  /// One sweep of plane rotations, each the best for the given variances. It comes after `spreads`, and
  /// returns the largest sine.
  [[gnu::noinline]] double sweep(const Matrix& variances) {
    const Index d = axes_.rows();
    const Index k = images_.cols();
    const Matrix precisions = variances.cwiseInverse();
    Vector crosses(k);
    double largest = 0;
    for (Index p = 0; p < d; ++p) {
      for (Index q = p + 1; q < d; ++q) {
        // Turning by φ changes Σⱼ tr(Σⱼ⁻¹ Sⱼ) by −(a cos 2φ + b sin 2φ), up to a constant.
        double a = 0;
        double b = 0;
        for (Index j = 0; j < k; ++j) {
          crosses[j] = entry(j, p, q);
          a += (precisions(q, j) - precisions(p, j)) * (spreads_(p, j) - spreads_(q, j)) / 2;
          b += (precisions(q, j) - precisions(p, j)) * crosses[j];
        }
        // (cos φ, sin φ) bisects (1, 0) and (a, b). Each form avoids cancellation on its own side.
        const double radius = std::sqrt(a * a + b * b);
        if (radius == 0) continue;
        const double major = std::sqrt((radius + std::abs(a)) / (2 * radius));
        const double minor = b / (2 * radius * major);
        const double cosine = a >= 0 ? major : minor;
        const double sine = a >= 0 ? minor : major;
        largest = std::max(largest, std::abs(sine));
        turn(&axes_(0, p), &axes_(0, q), d, cosine, sine);
        for (Index j = 0; j < k; ++j) {
          turn(&images_(p * d, j), &images_(q * d, j), d, cosine, sine);
          const double moved = sine * (2 * cosine * crosses[j] + sine * (spreads_(q, j) - spreads_(p, j)));
          spreads_(p, j) += moved;
          spreads_(q, j) -= moved;
        }
      }
    }
    return largest;
  }

 private:
  [[nodiscard]] double entry(Index j, Index p, Index q) const {
    const Index d = axes_.rows();
    return dot(axes_.data() + p * d, images_.col(j).data() + q * d, d);
  }

  Matrix axes_;
  Matrix images_;
  Matrix spreads_;
};

[[gnu::noinline]] Matrix alongCommonAxes(const Moments& moments, const Gaussians* previous,
                                         VolumeAndShape& sizes, int rounds) {
  const int d = moments.width();
  // Covariances that share their axes share them with their sum.
  const Vector sum = (previous != nullptr ? previous->covariances : moments.scatters).rowwise().sum();
  CommonAxes common(spectrum(sum.reshaped(d, d)).vectors, moments);
  Matrix variances = sizes.fit(common.spreads(), 1);
  // A sweep takes about 4 k d³ operations, and cannot pause. One is enough for EM to climb.
  rounds = std::min(rounds, 1 + static_cast<int>(5e6 / moments.count() / d / d / d));
  for (double turned = 1; rounds-- > 0 && turned > std::sqrt(settled);) {
    turned = common.sweep(variances);
    variances = sizes.fit(common.spreads(), 1);
  }
  Matrix covariances(moments.scatters.rows(), moments.count());
  for (int j = 0; j < moments.count(); ++j)
    square(covariances, j, d) = compose(common.axes(), variances.col(j));
  return covariances;
}

}  // namespace

Matrix likeliestCovariances(const Structure& structure, const Moments& moments, const Gaussians* previous) {
  VolumeAndShape sizes(structure, moments.counts, moments.width(),
                       previous != nullptr ? previous->logDeterminants : Vector());
  const int rounds = roundsFrom(previous != nullptr);
  if (structure.orientation == Sharing::identity) return alongColumns(moments, sizes, rounds);
  if (structure.orientation == structure.shape) return sizes.fit(moments.scatters, rounds);
  if (structure.orientation == Sharing::variable) return alongOwnAxes(moments, sizes, rounds);
  return alongCommonAxes(moments, previous, sizes, rounds);
}

Matrix likeliestVariances(const Structure& structure, const Matrix& spreads, const Vector& counts,
                          const Vector& logDeterminants) {
  return VolumeAndShape(structure, counts, static_cast<int>(spreads.rows()), logDeterminants)
      .fit(spreads, roundsFrom(logDeterminants.size() > 0));
}

}  // namespace mixwell
