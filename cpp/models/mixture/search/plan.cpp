#include "models/mixture/search/plan.hpp"

namespace mixwell {

std::vector<int> Plan::levels(int rows, int width) const {
  const int most = mostSampleRows(width);
  const int first = std::min(most, std::max(1024, counts.back() * (48 + 8 * width)));
  std::vector<int> sizes;
  for (int size = first; size <= most && 2 * size < rows; size *= 4) sizes.push_back(size);
  if (rows <= most || sizes.empty()) sizes.push_back(rows);
  return sizes;
}

}  // namespace mixwell
