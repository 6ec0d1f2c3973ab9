#include "families/linear/design.hpp"

#include <algorithm>
#include <cmath>

namespace mixwell {
namespace {

std::string textOfLevel(const Value& level) {
  if (level.kind() == Value::Kind::flag) return level.number() != 0 ? "true" : "false";
  return level.kind() == Value::Kind::text ? level.text() : sentence({level.number()});
}

}  // namespace

Design::Design(const Schema& schema, int Column::* role) {
  std::vector<double> places(schema.columns.size());
  std::ranges::transform(schema.columns, places.begin(), role);
  for (const int c : ascendingOrder(places)) {
    if (places[c] < 0) continue;
    if (schema[c].levelCount() == 0) terms_.push_back({c});
    for (int level = 1; level < schema[c].levelCount(); ++level) terms_.push_back({c, level});
    if (size() <= maxTerms) continue;
    fail(
        "limit-exceeded",
        {"With column '", fact("column", schema[c].name), "' there are ", fact("count", size()),
         " coefficients, and the limit is ", fact("limit", maxTerms),
         ". A categorical column has one for each level but its first. Use fewer columns, or merge levels."});
  }
}

void Design::standardize(const Records& sample) {
  for (Term& term : terms_) {
    term = {term.column, term.level};
    const Vector cells =
        Vector::NullaryExpr(sample.size(), [&](int i) { return term.at(sample.row(i)[term.column]); });
    term.centre = cells.mean();
    const double spread = std::sqrt((cells.array() - term.centre).square().mean());
    term.scale = spread > 1e-12 * std::abs(term.centre) ? spread : 1;
  }
}

Design Design::among(const std::vector<int>& kept) const {
  Design moved = *this;
  for (Term& term : moved.terms_) term.column = ColumnRange{term.column, 1}.among(kept).first;
  return moved;
}

Vector Design::termsAt(const double* row) const {
  Vector values = Vector::Ones(size());
  for (int t = 1; t < size(); ++t) values[t] = terms_[t - 1].at(row[columnOf(t)]);
  return values;
}

Matrix Design::termsOf(const Records& rows) const {
  Matrix values(rows.size(), size());
  for (int i = 0; i < rows.size(); ++i) values.row(i) = termsAt(rows.row(i).data());
  return values;
}

void Design::fill(const Block& block, BlockArray& terms) const {
  terms.col(0).setOnes();
  for (int t = 1; t < size(); ++t) {
    const Term& term = terms_[t - 1];
    const Eigen::Map<const Eigen::Array<double, blockRows, 1>> cells(block.column(term.column));
    if (term.level < 0) {
      terms.col(t) = (cells - term.centre) * (1 / term.scale);
    } else {
      terms.col(t) = ((cells == term.level).cast<double>() - term.centre) * (1 / term.scale);
    }
  }
  terms.bottomRows(blockRows - block.rows).setZero();
}

Vector Design::reach(const Vector& lowest, const Vector& highest) const {
  Vector sizes = termsAt(lowest.data()).cwiseAbs().cwiseMax(termsAt(highest.data()).cwiseAbs());
  for (int t = 1; t < size(); ++t) {
    if (terms_[t - 1].level >= 0) sizes[t] = 1 / terms_[t - 1].scale;
  }
  return sizes;
}

void Design::describe(const Schema& schema, const char* columnsName, const char* termsName,
                      Value& record) const {
  Value columns = Value::list();
  Value names = Value::list();
  for (const Term& term : terms_) {
    const Column& column = schema[term.column];
    if (term.level <= 1) columns.add(column.name);
    names.add(term.level < 0
                  ? column.name
                  : sentence({column.name, ": ", textOfLevel(Field(column.levels, "")[term.level].value())}));
  }
  record.set(columnsName, std::move(columns));
  record.set(termsName, std::move(names));
}

Matrix Design::toPlain(Matrix coefficients) const {
  for (int t = 1; t < size(); ++t) {
    coefficients.row(t) /= terms_[t - 1].scale;
    coefficients.row(0) -= terms_[t - 1].centre * coefficients.row(t);
  }
  return coefficients;
}

Matrix Design::fromPlain(Matrix coefficients) const {
  for (int t = 1; t < size(); ++t) {
    coefficients.row(0) += terms_[t - 1].centre * coefficients.row(t);
    coefficients.row(t) *= terms_[t - 1].scale;
  }
  return coefficients;
}

}  // namespace mixwell
