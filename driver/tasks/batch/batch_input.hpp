#pragma once

#include <string>
#include "driver/support/numbers.hpp"
#include "driver/tasks/batch/batch_request.hpp"

namespace tilelife::driver {

// The patterns that fit a box. Bit y * width + x of a pattern's number is its cell (x, y).

inline constexpr Coord kMostBoxCells = 49;

// Whether this is the lowest number among all placings of its pattern, and perhaps its rotations and
// reflections.
bool stands_for_its_class(std::uint64_t number, Size box, bool with_turns);

// On one line and without a header.
std::string box_pattern_rle(std::uint64_t number, Size box);

// One pattern of a batch under one setting: how to make it, and what to call it.
class BatchInput {
 public:
  // `number` is one of the chunk's.
  BatchInput(const BatchRequest& request, const Chunk& chunk, std::uint64_t number)
      : request_(request), chunk_(chunk), number_(number) {}

  [[nodiscard]] std::uint64_t number() const { return number_; }
  [[nodiscard]] std::uint64_t setting() const { return number_ % request_.sweep.size(); }
  // Of the soup, or of the subset of the box.
  [[nodiscard]] std::uint64_t index() const { return request_.first + number_ / request_.sweep.size(); }
  [[nodiscard]] Soup soup() const;
  // The one that the options give, on their board; or Conway's.
  [[nodiscard]] tiles::Rule soup_rule() const;

  // Their sum tells whether a resumed batch has been given the same files in the same order.
  [[nodiscard]] std::uint64_t fingerprint() const;

  [[nodiscard]] bool is_unreadable() const {
    return !chunk_.patterns.empty() && pattern().failure_status != 0;
  }
  // Throws if it is bad.
  [[nodiscard]] PatternFile load(const tiles::EngineOptions& options) const;

  [[nodiscard]] std::string label() const;
  // These two are empty where the options do not say.
  [[nodiscard]] std::string rule_text() const;
  [[nodiscard]] std::string density_text() const;
  // Runs this input alone.
  [[nodiscard]] std::string command() const;

 private:
  [[nodiscard]] const CutPattern& pattern() const {
    return chunk_.patterns[number_ / request_.sweep.size() - chunk_.first / request_.sweep.size()];
  }
  [[nodiscard]] std::string soup_options() const;

  const BatchRequest& request_;
  const Chunk& chunk_;
  std::uint64_t number_;
};

}  // namespace tilelife::driver
