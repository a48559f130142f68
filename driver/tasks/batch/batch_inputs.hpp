#pragma once

#include "driver/tasks/batch/batch_files.hpp"

namespace tilelife::driver {

// Hands out a batch's inputs in order.
class BatchInputs {
 public:
  // Files with the `own_outputs` paths are passed over in folders.
  BatchInputs(const BatchRequest& request, std::vector<std::string> own_outputs)
      : request_(request), files_(request, std::move(own_outputs)) {}

  std::optional<Chunk> next(std::uint64_t most = ~std::uint64_t{0});
  // For any thread, at any time.
  void read_ahead() { files_.read_ahead(); }
  [[nodiscard]] std::uint64_t numbers_used() const { return used_; }

  // Passes over what an earlier run has done. Throws BadValue if that had other inputs.
  void skip(const Totals& done);

 private:
  bool fetch_pattern_of(std::uint64_t number);
  std::optional<Chunk> next_patterns(std::uint64_t most);

  const BatchRequest& request_;
  std::uint64_t used_ = 0;
  std::uint64_t patterns_read_ = 0;
  std::optional<CutPattern> pattern_;  // the last of those, while some settings are still to have it
  BatchFiles files_;
};

}  // namespace tilelife::driver
