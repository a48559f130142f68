#include "driver/views/pages/page_printer.hpp"

#include <fmt/format.h>

#include "driver/support/text.hpp"
#include "driver/views/pages/edge_labels.hpp"

namespace tilelife::driver {
namespace {

// The room that a new frame leaves for the pattern to move in, unless an eighth of its size is more.
constexpr Size kFrameMargin = {4, 2};

std::string heading_text(const CellSource& pattern, std::optional<std::uint64_t> digest) {
  const tiles::Summary summary = pattern.summary();
  std::string text = fmt::format("Generation {}: population {}", pattern.generation(), summary.population);
  if (summary.population != 0) text += ", " + extent_text(summary.bounds);
  if (digest) text += fmt::format(", digest {:016x}", *digest);
  return text;
}

}  // namespace

void PagePrinter::print(const CellSource& pattern, std::optional<std::uint64_t> digest,
                        const CellSource* earlier) {
  heading_ = wrap(heading_text(pattern, digest), options_.size.width, "  ");
  if (!fits_page(view_) && !can_be_laid_out(pattern, view_)) return print_vast(pattern);
  try {
    print_laid_out({pattern, earlier});
  } catch (const tiles::MemoryLimitError&) {
    // A tree refuses a list of tiles that would not fit, and nothing has been printed by then.
    print_vast(pattern);
  }
}

void PagePrinter::print_laid_out(const Scene& scene) {
  if (fits_page(view_)) return print_whole(scene, view_);
  tiles::Summary living = scene.pattern.summary();
  Box cells = options_.window ? Region(scene, view_).bounds() : living.bounds;
  if (!options_.window && scene.earlier != nullptr) cells.include(scene.earlier->summary().bounds);
  // Showing the living whole matters more than showing every death.
  if (!options_.window && !fits_page(cells) && fits_page(living.bounds)) cells = living.bounds;
  if (cells.empty()) return paper_.begin_block(heading_);
  if (fits_page(cells)) {
    if (!frame_.contains(cells)) frame_ = frame_around(cells, scene.pattern.rule().topology()).overlap(view_);
    return print_whole(scene, frame_);
  }
  if (options_.window) {
    const Region region({scene.pattern}, view_);
    living = {region.population(), region.bounds()};
  }
  // First, as a tree may refuse to list its tiles.
  Region marked(scene, view_);
  const Coord lines_left = print_overview(scene.pattern, living.bounds);
  print_clusters(scene, std::move(marked), static_cast<std::uint64_t>(living.population), lines_left, paper_);
}

Box PagePrinter::frame_around(const Box& cells, const tiles::Topology& grid) const {
  if (fits_page(grid.box())) return grid.box();
  const Box roomy = cells.grown(std::max(kFrameMargin.width, std::max(cells.width(), cells.height()) / 8));
  const Size room = {options_.size.width - EdgeLabels::margin_width(roomy),
                     options_.size.height - std::ssize(heading_) - 1};
  const Size wanted = {std::max(cells.width() + 2 * std::max(kFrameMargin.width, cells.width() / 8),
                                EdgeLabels::least_columns(roomy)),
                       cells.height() + 2 * std::max(kFrameMargin.height, cells.height() / 8)};
  const Size size = {std::max(cells.width(), std::min(wanted.width, room.width)),
                     std::max(cells.height(), std::min(wanted.height, room.height))};
  const Point corner =
      cells.corner() - Point{(size.width - cells.width()) / 2, (size.height - cells.height()) / 2};
  return Box::at(corner, size.width, size.height).overlap(grid.box());
}

void PagePrinter::print_whole(const Scene& scene, const Box& frame) {
  const EdgeLabels labels(frame, frame.width(), options_.size.width);
  paper_.begin_block(heading_, std::ssize(labels.top_lines()) + frame.height());
  paper_.lines(labels.top_lines());
  scene.draw(frame, [&](Coord y, std::string_view row) {
    const bool labelled = y == frame.top || y == frame.bottom || y % 10 == 0;
    paper_.line(labelled ? labels.margin(y) : labels.blank_margin(), row);
  });
}

Coord PagePrinter::print_overview(const CellSource& pattern, const Box& box) {
  const Size room = {options_.size.width, options_.size.height - std::ssize(heading_)};
  const std::vector<std::string> overview =
      box.empty() ? std::vector<std::string>() : overview_lines(pattern, box, room);
  paper_.begin_block(heading_, std::ssize(overview));
  paper_.lines(overview);
  return options_.most_pages * options_.size.height - std::ssize(heading_) - std::ssize(overview) - 2;
}

void PagePrinter::print_vast(const CellSource& pattern) {
  const Box box = pattern.summary().bounds.overlap(view_);
  print_samples(pattern, box, print_overview(pattern, box), paper_);
}

}  // namespace tilelife::driver
