#pragma once

#include "driver/tasks/batch/batch_plan.hpp"
#include "driver/views/figures.hpp"

namespace tilelife::driver {

std::string batch_header(const BatchPlan& plan);

// Works through chunks on one thread, with an engine of its own.
class BatchWorker {
 public:
  explicit BatchWorker(const BatchPlan& plan);

  ChunkResult process(const Chunk& chunk);

 private:
  struct Input {
    const Chunk& chunk;
    std::uint64_t number;
  };
  struct Outcome {
    std::string name;
    std::optional<Fate> fate;
    std::optional<Figures> figures;
    std::string error;
  };

  [[nodiscard]] PatternFile load(const Input& input) const;
  void examine(const Input& input, Outcome& outcome, ChunkResult& result);
  void add_to_totals(const Input& input, const Fate& fate, Totals& totals) const;
  void add_row(const Input& input, const Outcome& outcome, RowFormat format, std::string& rows) const;
  [[nodiscard]] std::string label_of(const Input& input) const;
  [[nodiscard]] std::string command_for(const Input& input) const;

  const BatchPlan& plan_;
  std::unique_ptr<Engine> engine_;
  FateFinder fate_finder_;
  std::string options_to_repeat_;
};

}  // namespace tilelife::driver
