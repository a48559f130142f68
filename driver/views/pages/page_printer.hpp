#pragma once

#include <optional>

#include "driver/views/pages/paper.hpp"
#include "driver/views/pages/scene.hpp"

namespace tilelife::driver {

struct PageOptions {
  Size size = {132, 66};
  std::optional<Box> window;
  bool form_feeds = false;
  // For a generation too large for one page, its overview included.
  Coord most_pages = 4;
};

// Prints generations as text for people to read: whole if they fit a page, and otherwise as an overview and
// panels.
class PagePrinter {
 public:
  PagePrinter(const PageOptions& options, Output& output)
      : options_(options), paper_(output, options.size, options.form_feeds) {}

  // Births and deaths are marked if `earlier`, the generation before as far as it is in view, is given.
  void print(const CellSource& pattern, std::optional<std::uint64_t> digest, const CellSource* earlier);
  void finish() { paper_.finish_page(); }

 private:
  PageOptions options_;
  Paper paper_;
  Box frame_;  // stays where it is while the pattern fits it
};

}  // namespace tilelife::driver
