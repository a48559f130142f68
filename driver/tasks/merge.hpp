#pragma once

#include "driver/tasks/batch/totals.hpp"

namespace tilelife::driver {

struct MergeRequest {
  std::vector<std::string> censuses;
  std::string output = "-";
  std::optional<std::size_t> samples;  // as many as any census has, if empty
};

// Adds censuses up. Throws BadValue if they are of different rules, or are known to overlap.
void merge(const MergeRequest& request);

}  // namespace tilelife::driver
