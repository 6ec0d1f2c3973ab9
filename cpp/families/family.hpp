#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "families/factor.hpp"

namespace mixwell {

/// What a fit asks of a family, before it has seen any rows.
struct FactorRequest {
  const Field& options;
  const Schema& schema;
  ColumnRange columns;
  /// Whether the form is the fit's to choose, if the options do not name one.
  bool choosesForm = false;
  /// Whether the caller steps one run, which can choose nothing.
  bool stepped = false;
  /// Whether the rows are a series, whose order tells of their components.
  bool isSeries = false;
};

/// A family of distributions, such as the Gaussian. A module offers those that it lists.
class Family {
 public:
  /// Lists are parted by spaces.
  struct Names {
    /// The group of the columns that it models, and whether the caller may give that as a column's kind.
    std::string_view kind;
    bool isKind = true;
    /// Where a kind has several families: the option `family` that asks for this one, and a member of the
    /// options or of the parameters that implies it.
    std::string_view name;
    std::string_view impliedBy;
    /// The members that a column's kind may have, beside `kind`.
    std::string_view settings;
    /// Its own options, and its members of `init`, `prior` and `fixed`.
    std::string_view options;
    std::string_view parameters;
    std::string_view prior;
    std::string_view fixed;
  };

  constexpr explicit Family(const Names& own) : names(own) {}
  virtual ~Family() = default;

  /// Of the families of a kind, only those with the highest priority are offered. One that is for special
  /// cases has 1 under the options or the members of a model that call for it, and otherwise −1.
  [[nodiscard]] virtual int priority(const Field& /*options*/, ColumnRange /*columns*/) const { return 0; }
  /// Checks the `settings` of a column's kind, and says what its cells may be.
  [[nodiscard]] virtual Support supportOf(const Field& /*settings*/, const Column& /*column*/) const {
    return {};
  }
  /// Reads and checks the family's options.
  [[nodiscard]] virtual std::unique_ptr<Factor> factor(const FactorRequest& request) const = 0;
  /// Reads whole parameters, as a model, a snapshot or the caller writes them.
  [[nodiscard]] virtual SharedDistributions read(const Field& model, const Schema& schema,
                                                 ColumnRange columns) const = 0;
  /// Makes any further checks that the saved form of k components needs.
  virtual void checkSaved(const Field& /*saved*/, const Schema& /*schema*/, ColumnRange /*columns*/,
                          int /*k*/) const {}

  Names names;
};

inline constexpr int maxComponents = 256;

/// Refuses more components than the limit.
void checkCount(double count, const Field& place);

/// How many typical rows a `prior` is worth, where it is not the Gaussian's. `true` is worth one, as is usual
/// in latent class analysis (Galindo Garre and Vermunt 2006).
double readPriorStrength(const Field& prior);

/// The families that this module links. The first of each kind is its default.
std::span<const Family* const> linkedFamilies();

/// The family of those columns, under the options of a fit or the members of a model.
const Family& familyOf(const Field& options, const Schema& schema, ColumnRange columns);

/// One list of names from every linked family, after the `common` ones.
std::string namesInFamilies(std::string_view Family::Names::* list, std::string_view common);

}  // namespace mixwell
