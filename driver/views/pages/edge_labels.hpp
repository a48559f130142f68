#pragma once

#include <string>
#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// "x 0..2, y -1..1"
std::string extent_text(const Box& box);

// The numbers along the top and the left of a drawing of `box` that is `columns` characters wide.
// Where the page has no room for a margin, the extent is given in words above it.
class EdgeLabels {
 public:
  EdgeLabels(const Box& box, Coord columns, Coord page_width);

  static Coord margin_width(const Box& box);
  // The fewest columns over which both x labels fit.
  static Coord least_columns(const Box& box);

  [[nodiscard]] const std::vector<std::string>& top_lines() const { return top_lines_; }
  [[nodiscard]] std::string margin(Coord y) const;
  [[nodiscard]] const std::string& blank_margin() const { return blank_margin_; }

 private:
  std::vector<std::string> top_lines_;
  std::string blank_margin_;
};

}  // namespace tilelife::driver
