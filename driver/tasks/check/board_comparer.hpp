#pragma once

#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/tasks/check/difference.hpp"

namespace tilelife::driver {

// Holds another program's cells, in any format that is read, against the right ones.
class BoardComparer {
 public:
  using ReadFile = std::function<PatternFile(const LoadOptions&)>;

  // Off a board, a picture is taken to cover the first of `likely_areas` that has its size.
  BoardComparer(const LoadOptions& options, const tiles::Topology& grid, std::vector<Box> likely_areas);

  // A lone board is taken for the right generation, and must not say otherwise. Throws InputError.
  std::optional<Difference> compare(const ReadFile& read, const std::string& path, const CellSource& ours,
                                    bool is_lone);

  [[nodiscard]] const LoadOptions& options() const { return options_; }
  // These three are of the latest file.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] bool had_only_a_shape() const { return had_only_a_shape_; }
  [[nodiscard]] bool had_a_list() const { return had_a_list_; }

 private:
  struct TheirCells;

  [[nodiscard]] TheirCells place(const PatternFile& file, const CellSource& ours) const;
  std::optional<Difference> compare_with(const TheirCells& theirs, const std::string& path,
                                         const CellSource& ours);

  LoadOptions options_;
  std::vector<Box> likely_areas_;
  std::vector<std::string> warnings_;
  bool had_only_a_shape_ = false;
  bool had_a_list_ = false;
};

}  // namespace tilelife::driver
