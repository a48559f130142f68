#pragma once

#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/errors.hpp"
#include "driver/tasks/check/difference.hpp"

namespace tilelife::driver {

// What the attempt returns, or nothing if a file is at fault.
auto unless_bad_input(const auto& attempt) -> decltype(attempt()) try {
  return attempt();
} catch (const InputError&) {
  return {};
}

// Holds another program's cells, in any format that is read, against the right ones.
struct BoardComparer {
  using ReadFile = std::function<PatternFile(const LoadOptions&)>;
  struct Comparison {
    std::optional<Difference> difference;
    std::vector<std::string> warnings;
    bool was_only_a_shape = false;
    bool was_a_list = false;
  };

  // Off a board, a picture is taken to cover the first of `areas` that has its size.
  BoardComparer(const LoadOptions& reading, const tiles::Topology& grid, std::vector<Box> areas = {});

  // A lone board is taken for the right generation, and must not say otherwise. Throws InputError.
  [[nodiscard]] Comparison compare(const ReadFile& read, const std::string& path, const CellSource& ours,
                                   bool is_lone) const;

  LoadOptions options;
  std::vector<Box> likely_areas;
};

}  // namespace tilelife::driver
