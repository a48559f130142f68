#include "driver/views/pages/page_printer.hpp"

#include <fmt/format.h>

#include "driver/views/figures.hpp"
#include "driver/views/pages/panels.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kShades = ":=*#";

Coord digits_in(Coord number) { return std::ssize(std::to_string(number)); }
// The room that the numbers need: those of y at the left of a drawing, and both of x along its top.
Coord margin_width(const Box& box) { return std::max(digits_in(box.top), digits_in(box.bottom)) + 1; }
Coord least_columns(const Box& box) { return digits_in(box.left) + 1 + digits_in(box.right); }

// Rounds up to two significant figures, which are easier to reckon with.
Coord round_scale(Coord scale) {
  Coord unit = 1;
  while (divide_up(scale, unit) > 100) unit *= 10;
  return divide_up(scale, unit) * unit;
}

// A character is about twice as tall as it is wide, so bins of that shape keep the pattern's.
Size choose_bin(const Box& box, Size room) {
  const Coord width =
      round_scale(std::max(divide_up(box.width(), room.width), divide_up(box.height(), 2 * room.height)));
  return {std::min(width, box.width()), width > box.height() / 2 ? box.height() : 2 * width};
}

// The largest count that so many of the shades stand for.
std::uint64_t shade_limit(std::size_t shades, std::uint64_t largest) {
  return static_cast<std::uint64_t>(Population{largest} * shades / kShades.size());
}

// A character for each bin, row by row.
std::string shades_of(const DensityMap& map) {
  std::string shades;
  for (const std::uint64_t largest = map.largest_count(); const std::uint64_t count : map.counts())
    shades += count == 0 ? '.' : kShades[(Population{count} * kShades.size() - 1) / largest];
  return shades;
}

std::string legend(const DensityMap& map, std::string_view shades_used) {
  std::string text = fmt::format("Overview, cells per {}x{}:", map.bin().width, map.bin().height);
  for (std::size_t shade = 0; shade < kShades.size(); ++shade) {
    if (!is_one_of(kShades[shade], shades_used)) continue;
    const std::uint64_t least = shade_limit(shade, map.largest_count()) + 1;
    const std::uint64_t most = shade_limit(shade + 1, map.largest_count());
    text += fmt::format(" [{}] {}", kShades[shade], least);
    if (least != most) text += most == ~std::uint64_t{0} ? " or more" : fmt::format("-{}", most);
  }
  return text;
}

// One generation on its way to the paper.
struct Printout {
  const PageOptions& options;
  Paper& paper;
  // What stands above the drawing. It begins as the heading.
  std::vector<std::string> top_lines;
  Box view = options.window.value_or(tiles::kWholePlane);
  Coord margin = 0;

  [[nodiscard]] bool fits_page(const Box& box) const {
    return box.width() <= options.size.width && box.height() <= options.size.height;
  }

  void add_top_lines(std::string_view text, std::string_view indent) {
    std::ranges::move(wrap(text, options.size.width, indent), std::back_inserter(top_lines));
  }

  // Prints all that stands above a drawing of `box`. With no room for numbers, its extent is given in words.
  void begin_drawing(const Box& box, Size characters) {
    margin = margin_width(box) + characters.width <= options.size.width ? margin_width(box) : 0;
    if (margin != 0 && characters.width >= least_columns(box)) {
      top_lines.push_back(fmt::format("{:{}}{}{:>{}}", "", margin, box.left, box.right,
                                      characters.width - digits_in(box.left)));
    } else {
      add_top_lines("Frame " + extent_text(box), "");
    }
    paper.begin_block(top_lines, characters.height);
  }

  void print_row(std::string_view row, bool is_labelled, Coord y) const {
    paper.line(is_labelled && margin != 0 ? fmt::format("{:>{}} ", y, margin - 1) : std::string(margin, ' '),
               row);
  }

  void print_whole(const Scene& scene, const Box& frame) {
    begin_drawing(frame, {frame.width(), frame.height()});
    scene.draw(frame, [&](Coord y, std::string_view row) {
      print_row(row, y == frame.top || y == frame.bottom || y % 10 == 0, y);
    });
  }

  // The cells inside `box`, scaled down to fit the page. Returns the lines that are left for panels.
  Coord print_overview(const CellSource& pattern, const Box& box) {
    constexpr Coord kLinesOfText = 3;
    // Beyond this an overview says no more, whatever the page could hold.
    constexpr Size kLargest = {1000, 500};
    const Coord budget = options.most_pages * options.size.height - 2;
    if (box.empty()) {
      paper.begin_block(top_lines);
      return budget - std::ssize(top_lines);
    }
    const Coord columns =
        options.size.width - (2 * margin_width(box) < options.size.width ? margin_width(box) : 0);
    const Coord rows = options.size.height - std::ssize(top_lines) - kLinesOfText;
    DensityMap map(box, choose_bin(box, {std::min(columns, kLargest.width),
                                         std::clamp<Coord>(rows, 2, kLargest.height)}));
    pattern.count_cells(map);
    const std::string shades = shades_of(map);
    add_top_lines(legend(map, shades), "  ");
    begin_drawing(box, {map.columns(), map.rows()});
    for (Coord row = 0; row < map.rows(); ++row)
      print_row(shades.substr(row * map.columns(), map.columns()), row == 0 || row == map.rows() - 1,
                row == 0 ? box.top : box.bottom);
    return budget - std::ssize(top_lines) - map.rows();
  }

  [[nodiscard]] Box frame_around(const Box& cells, const tiles::Topology& grid) const {
    // The room that it leaves for the pattern to move in, unless an eighth of its size is more.
    constexpr Size kMargin = {4, 2};
    if (fits_page(grid.box())) return grid.box();
    const Box roomy = cells.grown(std::max(kMargin.width, std::max(cells.width(), cells.height()) / 8));
    const Size room = {options.size.width - margin_width(roomy),
                       options.size.height - std::ssize(top_lines) - 1};
    const Size wanted = {
        std::max(cells.width() + 2 * std::max(kMargin.width, cells.width() / 8), least_columns(roomy)),
        cells.height() + 2 * std::max(kMargin.height, cells.height() / 8)};
    const Size size = {std::max(cells.width(), std::min(wanted.width, room.width)),
                       std::max(cells.height(), std::min(wanted.height, room.height))};
    const Point corner =
        cells.corner() - Point{(size.width - cells.width()) / 2, (size.height - cells.height()) / 2};
    return Box::at(corner, size.width, size.height).overlap(grid.box());
  }

  void print_laid_out(const Scene& scene, Box& frame) {
    tiles::Summary living = scene.pattern.summary();
    Box cells = options.window ? summary_in(scene, view).bounds : living.bounds;
    if (!options.window && scene.earlier != nullptr) cells.include(scene.earlier->summary().bounds);
    // Showing the living whole matters more than showing every death.
    if (!options.window && !fits_page(cells) && fits_page(living.bounds)) cells = living.bounds;
    if (cells.empty()) return paper.begin_block(top_lines);
    if (fits_page(cells)) {
      if (!frame.contains(cells)) frame = frame_around(cells, scene.pattern.rule().topology()).overlap(view);
      return print_whole(scene, frame);
    }
    if (options.window) living = summary_in({scene.pattern}, view);
    print_clusters(scene, view, static_cast<std::uint64_t>(living.population), paper,
                   [&] { return print_overview(scene.pattern, living.bounds); });
  }
};

}  // namespace

void PagePrinter::print(const CellSource& pattern, std::optional<std::uint64_t> digest,
                        const CellSource* earlier) {
  const tiles::Summary summary = pattern.summary();
  std::string heading = fmt::format("Generation {}: population {}", pattern.generation(), summary.population);
  if (summary.population != 0) heading += ", " + extent_text(summary.bounds);
  if (digest) heading += fmt::format(", digest {:016x}", *digest);
  Printout printout = {options_, paper_, wrap(heading, options_.size.width, "  ")};
  if (printout.fits_page(printout.view)) return printout.print_whole({pattern, earlier}, printout.view);
  try {
    if (can_be_laid_out(pattern, printout.view)) return printout.print_laid_out({pattern, earlier}, frame_);
  } catch (const tiles::MemoryLimitError&) {  // NOLINT(bugprone-empty-catch)
    // A tree refuses a list of tiles that would not fit, and nothing has been printed by then.
  }
  const Box box = summary.bounds.overlap(printout.view);
  print_samples(pattern, box, printout.print_overview(pattern, box), paper_);
}

}  // namespace tilelife::driver
