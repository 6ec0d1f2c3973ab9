#include "search/plan.hpp"

namespace mixwell {

std::vector<int> Plan::levels(int rows, int width) const {
  const int most = maxSampleRows(width);
  const int first =
      std::min(most, std::max(tuning::firstRows, tuning::rowsPerMean * counts.back() * (width + 1)));
  std::vector<int> sizes;
  for (int size = first; size <= most && 2 * size < rows; size *= tuning::growth) sizes.push_back(size);
  if (rows <= most || sizes.empty()) sizes.push_back(rows);
  return sizes;
}

}  // namespace mixwell
