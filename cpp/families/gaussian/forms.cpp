// What the search needs to know of the covariance structures.

#include "families/gaussian/factor.hpp"

namespace mixwell {

int GaussianFactor::parameterCount(Form form, int k) const {
  return width() * (k - static_cast<int>(fixedMeans_.size())) +
         Structure::of(form).parameterCount(width(), k - static_cast<int>(fixedCovariances_.size()));
}

double GaussianFactor::workPerRow(Form form) const {
  return gaussianWork(width(), Structure::of(form).diagonal());
}

bool GaussianFactor::supports(Form form, int k, int rows) const {
  const Structure structure = Structure::of(form);
  return structure.diagonal() || rows > (structure.spansAlone() ? k * (width() + 1) : k + width());
}

/// With few rows for the columns, EM on free covariances never leaves its start, and their likelihood favours
/// any partition that is singular. Diagonal ones are not misled.
Form GaussianFactor::formForSearch(Form form, int k, int rows) const {
  const Structure structure = Structure::of(form);
  // A covariance wants twice the rows that would just span the columns.
  const int needed = (structure.spansAlone() ? k : 1) * 2 * (width() + 1);
  if (structure.diagonal() || rows >= needed) return form;
  return {Structure{Sharing::equal, Sharing::equal, Sharing::identity}.form().code, form.guarded};
}

}  // namespace mixwell
