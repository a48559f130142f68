#pragma once

#include "driver/tasks/batch/batch_request.hpp"

namespace tilelife::driver {

// One pattern of a batch under one rule and density: how to make it, and what to call it.
class BatchInput {
 public:
  // `number` is one of the chunk's.
  BatchInput(const BatchRequest& request, const Chunk& chunk, std::uint64_t number);

  [[nodiscard]] std::uint64_t number() const { return number_; }
  // Null if the options give none.
  [[nodiscard]] const tiles::Rule* rule() const { return rule_; }
  // That, or else Conway's, on the board that the options give.
  [[nodiscard]] tiles::Rule soup_rule() const;
  [[nodiscard]] Soup soup() const;

  // Whether it is a subset of the box that is an earlier one moved, or perhaps turned or reflected.
  [[nodiscard]] bool is_repeat() const;
  [[nodiscard]] bool is_unreadable() const { return cut_ != nullptr && cut_->failure_status != 0; }
  // Their sum tells whether a resumed batch has been given the same files in the same order.
  [[nodiscard]] std::uint64_t fingerprint() const;
  // Throws if it is bad.
  [[nodiscard]] PatternFile load(const tiles::EngineOptions& options) const;

  [[nodiscard]] std::string label() const;
  // These two are empty where the options do not say.
  [[nodiscard]] std::string rule_text() const;
  [[nodiscard]] std::string density_text() const;
  // Runs this input alone.
  [[nodiscard]] std::string command() const;

 private:
  const BatchRequest& request_;
  std::uint64_t number_;
  std::uint64_t index_;  // of the soup or file; or the subset, whose bit y * width + x is its cell (x, y)
  const tiles::Rule* rule_ = nullptr;
  const CutPattern* cut_ = nullptr;  // if it is out of a file
};

}  // namespace tilelife::driver
