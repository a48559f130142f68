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

// Prints generations as text for people to read.
class PagePrinter {
 public:
  PagePrinter(const PageOptions& options, Output& output)
      : options_(options), paper_(output, options.size, options.form_feeds) {}

  // Births and deaths are marked if `earlier`, the generation before as far as it is in view, is given.
  void print(const CellSource& pattern, std::optional<std::uint64_t> digest, const CellSource* earlier);
  void finish() { paper_.finish_sheet(); }

 private:
  [[nodiscard]] bool fits_page(const Box& box) const {
    return box.width() <= options_.size.width && box.height() <= options_.size.height;
  }
  [[nodiscard]] Box frame_around(const Box& cells, const tiles::Topology& grid, Coord heading_lines) const;
  void print_whole(const Scene& scene, const Box& frame, const std::vector<std::string>& heading);
  void print_laid_out(const CellSource& pattern, const CellSource* earlier,
                      const std::vector<std::string>& heading);
  void print_vast(const CellSource& pattern, const std::vector<std::string>& heading);
  // Returns the lines left for the parts that follow.
  Coord print_overview(const CellSource& pattern, const Box& box, const std::vector<std::string>& heading);
  void print_in_parts(const CellSource& pattern, const Scene& scene, const std::vector<std::string>& heading);

  PageOptions options_;
  Paper paper_;
  Box frame_;
};

}  // namespace tilelife::driver
