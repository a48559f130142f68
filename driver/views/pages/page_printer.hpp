#pragma once

#include <optional>

#include "driver/views/pages/clusters.hpp"
#include "driver/views/pages/paper.hpp"

namespace tilelife::driver {

// The two parts in which a generation too large for a page is shown.

// The cells inside `box`, scaled down to fit `room` together with labels and a legend.
std::vector<std::string> overview_lines(const CellSource& pattern, const Box& box, Size room);

// Draws the clusters of the marked cells cell for cell, side by side, on at most `line_budget` lines, and
// then says what was left out. `population` is the number of live ones among them.
void print_clusters(const Scene& scene, Region marked, std::uint64_t population, Coord line_budget,
                    Paper& paper);

// In its place where the view cannot be laid out: draws only the cells around the origin and at a busy spot.
void print_samples(const CellSource& pattern, const Box& view, Coord line_budget, Paper& paper);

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
  void finish() { paper_.finish_page(); }

 private:
  [[nodiscard]] bool fits_page(const Box& box) const {
    return box.width() <= options_.size.width && box.height() <= options_.size.height;
  }
  [[nodiscard]] Box frame_around(const Box& cells, const tiles::Topology& grid) const;
  void print_whole(const Scene& scene, const Box& frame);
  void print_laid_out(const Scene& scene);
  void print_vast(const CellSource& pattern);
  // Returns the lines left for the parts that follow.
  Coord print_overview(const CellSource& pattern, const Box& box);

  PageOptions options_;
  Box view_ = options_.window.value_or(tiles::kWholePlane);
  std::vector<std::string> heading_;  // of the generation in hand
  Paper paper_;
  Box frame_;
};

}  // namespace tilelife::driver
