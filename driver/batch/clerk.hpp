#pragma once

#include "driver/batch/job.hpp"
#include "driver/run/report.hpp"

namespace tilelife::driver {

std::string batch_header(const BatchJob& job);

// Works through chunks on one thread, with a universe of its own.
class Clerk {
 public:
  explicit Clerk(const BatchJob& job);

  ChunkResult process(const Chunk& chunk);

 private:
  struct Input {
    const Chunk& chunk;
    std::uint64_t number;
  };
  struct Outcome {
    std::string name;
    std::optional<Fate> fate;
    std::optional<Frame> frame;
    std::string error;
  };

  PatternInfo load(const Input& input);
  void examine(const Input& input, Outcome& outcome, ChunkResult& result);
  void add_to_totals(const Input& input, const Fate& fate, Totals& totals) const;
  void add_row(const Input& input, const Outcome& outcome, RowFormat format, std::string& rows) const;
  [[nodiscard]] std::string label_of(const Input& input) const;
  [[nodiscard]] std::string command_for(const Input& input) const;

  const BatchJob& job_;
  Universe universe_;
  FateFinder fate_finder_;
  std::string options_to_repeat_;
};

}  // namespace tilelife::driver
