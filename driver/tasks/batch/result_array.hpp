#pragma once

#include "driver/tasks/batch/batch_request.hpp"

namespace tilelife::driver {

// The .npy in which a batch writes the last generation of each input. Its header comes first, so the shape
// must be known beforehand, and no board can be left out.
class ResultArray {
 public:
  // Throws BadValue unless the inputs are soups, or the boards of one array.
  explicit ResultArray(const BatchRequest& request);

  // As in "100, 32, 32".
  [[nodiscard]] std::string axes() const;
  // Throws Failure unless this has the next boards, given how many have been written.
  void check(const ChunkResult& result, std::uint64_t written) const;

 private:
  const BatchRequest& request_;
  std::uint64_t boards_;
  tiles::Topology grid_;
};

}  // namespace tilelife::driver
