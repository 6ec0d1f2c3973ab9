#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "families/form.hpp"
#include "families/gaussian/moments.hpp"

namespace mixwell {

/// How one aspect of the covariances relates across components.
enum class Sharing : std::uint8_t { identity, equal, variable };

/// Σⱼ = λⱼ Dⱼ Aⱼ Dⱼᵀ: a volume λ, a diagonal shape A of determinant 1, and an orientation D
/// (Banfield and Raftery 1993; Celeux and Govaert 1995).
struct Structure {
  Sharing volume = Sharing::variable;
  Sharing shape = Sharing::variable;
  Sharing orientation = Sharing::variable;

  /// A code such as "VEV", or "full", "tied", "diag" or "spherical".
  static std::optional<Structure> named(std::string_view name);
  /// The 14 structures, or the 2 that differ in one column.
  static std::vector<Structure> all(int width);

  /// A form's code is the structure's place among the 14.
  static Structure of(Form form);
  [[nodiscard]] Form form() const;

  /// In one column only the volume is left.
  [[nodiscard]] Structure forWidth(int width) const;
  [[nodiscard]] std::string code(int width) const;
  [[nodiscard]] bool diagonal() const { return orientation == Sharing::identity; }
  [[nodiscard]] bool has(Sharing sharing) const {
    return volume == sharing || shape == sharing || orientation == sharing;
  }
  /// Whether each component needs rows of its own that span the columns. Shared axes can turn to meet one
  /// component, so with a shape of its own it is as free as any.
  [[nodiscard]] bool spansAlone() const {
    return !diagonal() && (shape == Sharing::variable || orientation == Sharing::variable);
  }
  /// Whether its M-step has to find the axes, which costs several times as much.
  [[nodiscard]] bool seeksAxes() const { return !diagonal() && orientation != shape; }
  [[nodiscard]] int parameterCount(int width, int count) const;
  /// How far it is from the structure in which the components share everything (`tied`), or nothing.
  [[nodiscard]] int distanceFrom(bool tied) const;
  /// The fewest rows from which a component can be told from an accident.
  [[nodiscard]] double minRows(int width) const;

  bool operator==(const Structure&) const = default;
};

/// The fewest rows of a sound component whose rows must span that many directions by themselves.
inline double minRowsToSpan(int directions) { return directions + 1 + std::min(directions + 1, 6); }

/// The covariances of that structure that are likeliest for `moments`, stacked. Where there is no closed
/// form, it climbs a few steps from `previous`, which is all that EM needs; without that, many more.
/// The result may be singular, or NaN, if the scatter is singular.
Matrix likeliestCovariances(const Structure& structure, const Moments& moments, const Gaussians* previous);

/// The same for a diagonal structure, from only the scatters' diagonals, which are columns. The previous
/// `logDeterminants` may be empty.
Matrix likeliestVariances(const Structure& structure, const Matrix& spreads, const Vector& counts,
                          const Vector& logDeterminants);

}  // namespace mixwell
