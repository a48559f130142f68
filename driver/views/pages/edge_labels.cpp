#include "driver/views/pages/edge_labels.hpp"

#include <fmt/format.h>

#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

Coord digits_in(Coord number) { return std::ssize(std::to_string(number)); }

}  // namespace

std::string extent_text(const Box& box) {
  return fmt::format("x {}..{}, y {}..{}", box.left, box.right, box.top, box.bottom);
}

Coord EdgeLabels::margin_width(const Box& box) {
  return std::max(digits_in(box.top), digits_in(box.bottom)) + 1;
}

Coord EdgeLabels::least_columns(const Box& box) { return digits_in(box.left) + 1 + digits_in(box.right); }

EdgeLabels::EdgeLabels(const Box& box, Coord columns, Coord page_width) {
  const bool has_margin = margin_width(box) + columns <= page_width;
  if (has_margin) blank_margin_.assign(margin_width(box), ' ');
  if (has_margin && columns >= least_columns(box)) {
    top_lines_ = {
        fmt::format("{}{}{:>{}}", blank_margin_, box.left, box.right, columns - digits_in(box.left))};
  } else {
    top_lines_ = wrap("Frame " + extent_text(box), page_width);
  }
}

std::string EdgeLabels::margin(Coord y) const {
  return blank_margin_.empty() ? "" : fmt::format("{:>{}} ", y, blank_margin_.size() - 1);
}

}  // namespace tilelife::driver
