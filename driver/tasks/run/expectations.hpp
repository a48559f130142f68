#pragma once

#include <array>
#include <set>

#include "driver/tasks/run/report.hpp"

namespace tilelife::driver {

// Another program's figures for some generations, from a CSV file, to hold a run against.
class Expectations {
 public:
  // Reads the whole file, so that a fault in it is found before the run.
  explicit Expectations(const std::string& path);

  [[nodiscard]] Generation last_generation() const { return rows_.back().generation; }
  [[nodiscard]] bool has_digests() const { return has_digests_; }
  [[nodiscard]] const std::set<std::string>& unknown_columns() const { return unknown_columns_; }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }

  // Drops the rows outside a run, and returns how many. Throws BadValue if none is left.
  std::size_t keep_between(Generation first, Generation last);

  // The generation of the next row to compare.
  [[nodiscard]] std::optional<Generation> next() const;
  // Compares the rows for this frame's generation, and describes the first difference.
  std::optional<std::string> compare(const Frame& frame);

  // The population, the four bounds and the digest.
  static constexpr std::size_t kFigures = 6;
  struct Row {
    Generation generation = 0;
    std::uint64_t line = 0;
    Population population = 0;
    std::array<std::uint64_t, kFigures - 1> others{};
    std::uint8_t given = 0;  // a bit for each figure

    [[nodiscard]] Population figure(std::size_t column) const {
      return column == 0 ? population : others[column - 1];
    }
  };

 private:
  std::string file_;
  std::set<std::string> unknown_columns_;
  std::vector<Row> rows_;
  std::size_t next_row_ = 0;
  bool has_digests_ = false;
};

}  // namespace tilelife::driver
