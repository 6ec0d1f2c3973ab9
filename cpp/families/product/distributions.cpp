#include "families/product/distributions.hpp"

#include <algorithm>

namespace mixwell {

std::shared_ptr<FactorStatistics> ProductStatistics::select(const std::vector<int>& which) const {
  auto selected = std::make_shared<ProductStatistics>();
  for (const SharedStatistics& part : parts) selected->parts.emplace_back(part->select(which));
  return selected;
}

void ProductStatistics::add(int j, const FactorStatistics& other, int from) {
  for (std::size_t p = 0; p < parts.size(); ++p) parts[p].edit().add(j, partOf(other, p), from);
}

void ProductStatistics::scale(int j, double factor) {
  for (SharedStatistics& part : parts) part.edit().scale(j, factor);
}

void ProductStatistics::shrink(const Vector& pseudoRows) {
  for (SharedStatistics& part : parts) part.edit().shrink(pseudoRows);
}

void ProductStatistics::archive(Archive& archive) {
  for (SharedStatistics& part : parts) part.edit().archive(archive);
}

SharedDistributions ProductDistributions::select(const std::vector<int>& which) const {
  return productOfParts(parts.size(), [&](std::size_t p) { return parts[p]->select(which); });
}

SharedDistributions ProductDistributions::alignedWith(const Distributions& other) const {
  return productOfParts(parts.size(), [&](std::size_t p) {
    const SharedDistributions aligned = parts[p]->alignedWith(partOf(other, p));
    return aligned ? aligned : parts[p];
  });
}

void ProductDistributions::pack(Archive& archive) const {
  for (const SharedDistributions& part : parts) part->pack(archive);
}

void ProductDistributions::describe(const Schema& schema, Value& record) const {
  for (const SharedDistributions& part : parts) part->describe(schema, record);
}

double ProductDistributions::workPerRow() const {
  return sumOverParts(parts.size(), [&](std::size_t p) { return parts[p]->workPerRow(); });
}

double ProductDistributions::roundingGrowth(const Frame& frame) const {
  return sumOverParts(parts.size(), [&](std::size_t p) { return parts[p]->roundingGrowth(frame); });
}

double ProductDistributions::logDensityError() const {
  return sumOverParts(parts.size(), [&](std::size_t p) { return parts[p]->logDensityError(); });
}

double ProductDistributions::expectedLogDensity(const FactorStatistics& statistics) const {
  return sumOverParts(parts.size(),
                      [&](std::size_t p) { return parts[p]->expectedLogDensity(partOf(statistics, p)); });
}

double ProductDistributions::divergence(int i, const Distributions& other, int j) const {
  return sumOverParts(parts.size(),
                      [&](std::size_t p) { return parts[p]->divergence(i, partOf(other, p), j); });
}

/// A row is as far out as it is in its most extreme part.
double ProductDistributions::tailProbability(int j, const double* row) const {
  double least = 1;
  for (const SharedDistributions& part : parts) least = std::min(least, part->tailProbability(j, row));
  return least;
}

double ProductDistributions::probabilityBelow(int j, double logRatio, const NoiseBox& box) const {
  double least = 1;
  for (const SharedDistributions& part : parts)
    least = std::min(least, part->probabilityBelow(j, logRatio, box));
  return least;
}

void ProductDistributions::admit(Records& rows, std::vector<int>& impossible) const {
  for (const SharedDistributions& part : parts) part->admit(rows, impossible);
}

void ProductDistributions::draw(int j, Random& random, double* row) const {
  for (const SharedDistributions& part : parts) part->draw(j, random, row);
}

void ProductDistributions::drawNoise(const NoiseBox& box, Random& random, double* row) const {
  for (const SharedDistributions& part : parts) part->drawNoise(box, random, row);
}

SharedDistributions ProductDistributions::marginal(const std::vector<int>& columns) const {
  return productOfParts(parts.size(), [&](std::size_t p) {
    return parts[p]->columns().within(columns).empty() ? nullptr : parts[p]->marginal(columns);
  });
}

SharedDistributions ProductDistributions::conditional(const std::vector<int>& missing,
                                                      const Records& row) const {
  return productOfParts(parts.size(), [&](std::size_t p) {
    return parts[p]->columns().within(missing).empty() ? nullptr : parts[p]->conditional(missing, row);
  });
}

Task<> ProductDistributions::impute(const Rows& rows, const Matrix& responsibilities, const Schema& schema,
                                    Matrix& cells) const {
  for (const SharedDistributions& part : parts) co_await part->impute(rows, responsibilities, schema, cells);
}

Task<> ProductDistributions::drawStrata(const double* normals, Random& random, Matrix& points,
                                        Vector& masses) const {
  for (const SharedDistributions& part : parts) co_await part->drawStrata(normals, random, points, masses);
}

}  // namespace mixwell
