#pragma once

#include "driver/tasks/batch/batch_request.hpp"

namespace tilelife::driver {

// Hands out a batch's inputs in order.
class BatchInputs {
 public:
  // Files with the `own_outputs` paths are passed over in folders.
  BatchInputs(const BatchRequest& request, std::vector<std::string> own_outputs);

  std::optional<Chunk> next(std::uint64_t most = ~std::uint64_t{0});
  // Cuts up files that next() will come to. For any thread, at any time.
  void read_ahead();
  [[nodiscard]] std::uint64_t numbers_used() const { return used_; }

  // Passes over as many as an earlier run has done, and says whether they are the same.
  bool skip(const Totals& done);

 private:
  class Files;

  const BatchRequest& request_;
  std::uint64_t used_ = 0;
  std::shared_ptr<Files> files_;
};

}  // namespace tilelife::driver
