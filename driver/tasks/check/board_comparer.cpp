#include "driver/tasks/check/board_comparer.hpp"

#include <fmt/format.h>

#include <set>

#include "driver/patterns/readers/detect/layout.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/row_scan.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kWrongCellsShown = 10;

Size size_of(const Box& box) { return {box.width(), box.height()}; }

struct WrongCells {
  Population count = 0;
  std::set<Point> first;

  // Those that live in `one` alone.
  void add(const CellSource& one, const CellSource& other, const Box& area) {
    for_each_tile(one, area, [&](const TileView& view) {
      add_tile(view.tile, view.within(area), other.tile(view.tile));
    });
  }

  void add_tile(Point tile, const TileRows& one, const TileRows& other) {
    for (int row = 0; row < kTileSide; ++row) {
      const Word alone = one[row] & ~other[row];
      const Point start = tiles::tile_box(tile).corner() + Point{0, row};
      count += static_cast<unsigned>(std::popcount(alone));
      if (first.size() == kWrongCellsShown && *first.rbegin() < start) continue;
      for_each_bit(alone, [&](int bit) { first.insert(start + Point{bit, 0}); });
      while (first.size() > kWrongCellsShown) first.erase(std::prev(first.end()));
    }
  }
};

Pattern moved_copy(const CellSource& pattern, Point offset, const LoadOptions& options) {
  return copy_of(pattern, tiles::kWholePlane, offset, options.engine, options.backend);
}

// The few turns of a ring of counts that make it the other.
std::vector<Coord> matching_turns(std::span<const std::uint64_t> ours,
                                  std::span<const std::uint64_t> theirs) {
  constexpr std::size_t kMostTurns = 6;
  const std::size_t size = ours.size();
  const std::size_t peak = std::ranges::max_element(ours) - ours.begin();
  std::vector<Coord> turns;
  for (std::size_t turn = 0; turn < size && turns.size() < kMostTurns; ++turn) {
    std::size_t i = 0;
    while (i < size && ours[(peak + i) % size] == theirs[(peak + i + turn) % size]) ++i;
    if (i == size) turns.push_back(static_cast<Coord>(turn) - (2 * turn > size ? std::ssize(ours) : 0));
  }
  return turns;
}

// A shift round a torus turns the counts of the columns, and those of the rows.
std::vector<Point> likely_shifts(const CellSource& ours, const CellSource& theirs, const Box& area) {
  constexpr Coord kLongestSide = 1 << 16;
  std::vector<Point> shifts;
  if (!ours.summary().bounds.empty() && !theirs.summary().bounds.empty())
    shifts.push_back(theirs.summary().bounds.corner() - ours.summary().bounds.corner());
  if (area.empty() || std::max(area.width(), area.height()) > kLongestSide ||
      ours.summary().population != theirs.summary().population)
    return shifts;
  const auto turns = [&](Size bin) {
    DensityMap our_counts(area, bin);
    DensityMap their_counts(area, bin);
    ours.count_cells(our_counts);
    theirs.count_cells(their_counts);
    return matching_turns(our_counts.counts(), their_counts.counts());
  };
  const std::vector<Coord> down = turns({area.width(), 1});
  for (const Coord dx : turns({1, area.height()})) {
    for (const Coord dy : down) shifts.push_back({dx, dy});
  }
  return shifts;
}

}  // namespace

// The other program's cells, and how they relate to the run's.
struct BoardComparer::TheirCells {
  Pattern cells;
  std::optional<Box> area;  // all that the file shows, if it cannot show everything
  bool is_shape = false;    // the file does not say where they are

  [[nodiscard]] Pattern laid_on(const CellSource& ours, const LoadOptions& options) const {
    const Box our_box = ours.summary().bounds;
    const Box their_box = cells->summary().bounds;
    return is_shape && !our_box.empty() && !their_box.empty()
               ? moved_copy(*cells, our_box.corner() - their_box.corner(), options)
               : cells;
  }

  // A wrong cell at the rim of a shape moves its corner, and would make all the rest seem wrong.
  [[nodiscard]] Pattern best_laid_on(const CellSource& ours, const LoadOptions& options) const {
    constexpr std::size_t kMostTilesMoved = 1000;
    const Pattern cornered = laid_on(ours, options);
    Pattern best = cornered;
    if (!is_shape || cells->tile_count() > kMostTilesMoved) return best;
    Population fewest = wrong_among(ours, *best).count;
    for (int i = 0; i < 25; ++i) {
      const Point step = {i % 5 - 2, i / 5 - 2};
      if (!tiles::kWholePlane.contains(cornered->summary().bounds.moved(step))) continue;
      const Pattern other = moved_copy(*cornered, step, options);
      if (const Population wrong = wrong_among(ours, *other).count; wrong < fewest)
        best = other, fewest = wrong;
    }
    return best;
  }

  [[nodiscard]] WrongCells wrong_among(const CellSource& ours, const CellSource& laid) const {
    WrongCells wrong;
    wrong.add(ours, laid, area.value_or(tiles::kWholePlane));
    wrong.add(laid, ours, tiles::kWholePlane);
    return wrong;
  }
};

BoardComparer::BoardComparer(const LoadOptions& options, const tiles::Topology& grid,
                             std::vector<Box> likely_areas)
    : options_(options), likely_areas_(std::move(likely_areas)) {
  options_.rule = tiles::Rule();
  options_.pick.reset();
  options_.needs_tiles = true;
  options_.board =
      grid.is_board ? std::optional(BoardRequest{grid.wraps, size_of(grid.box()), true}) : std::nullopt;
}

// Where a file has two readings, the run's own cells settle which is meant.
std::optional<Difference> BoardComparer::compare(const ReadFile& read, const std::string& path,
                                                 const CellSource& ours, bool is_lone) {
  LoadOptions options = options_;
  std::optional<Difference> difference;
  std::exception_ptr doubt;
  for (const Reading from : {options_.from, Reading::kCoordinates, Reading::kMatrix}) {
    options.from = from;
    try {
      const PatternFile file = read(options);
      warnings_ = file.warnings;
      had_a_list_ = file.is_placed && !file.extent;
      if (is_lone && (file.names_generation || file.is_snapshot) &&
          file.pattern->generation() != ours.generation()) {
        return Difference{ours.generation(),
                          {fmt::format("{}: there is no board for generation {}, the last; this one is of {}",
                                       path, ours.generation(), file.pattern->generation())}};
      }
      std::optional<Difference> found = compare_with(place(file, ours), path, ours);
      if (!found || !doubt) return found;
      if (!difference) difference = std::move(found);
    } catch (const TwoReadings&) {
      if (!doubt) doubt = std::current_exception();
    } catch (const InputError&) {
      if (!doubt) throw;
    }
  }
  if (!difference) std::rethrow_exception(doubt);
  return difference;
}

BoardComparer::TheirCells BoardComparer::place(const PatternFile& file, const CellSource& ours) const {
  const tiles::Topology& grid = ours.rule().topology();
  if (grid.is_board || !file.extent || file.is_placed)
    return {.cells = file.pattern, .is_shape = !file.is_placed};
  // Off a board, only its size can tell what a picture covers.
  const auto has_its_size = [&](const Box& area) { return size_of(area) == file.extent; };
  const auto area = std::ranges::find_if(likely_areas_, has_its_size);
  if (area != likely_areas_.end() && (*area == ours.summary().bounds || !has_its_size(ours.summary().bounds)))
    return {moved_copy(*file.pattern, area->corner(), options_), *area};
  return {.cells = file.pattern, .is_shape = true};
}

std::optional<Difference> BoardComparer::compare_with(const TheirCells& theirs, const std::string& path,
                                                      const CellSource& ours) {
  had_only_a_shape_ = theirs.is_shape;
  if (!theirs.area) require_listable(ours, "for a comparison");
  Difference difference = {.generation = ours.generation(),
                           .fits =
                               [theirs, options = options_](const CellSource& cells) {
                                 return theirs.wrong_among(cells, *theirs.laid_on(cells, options)).count == 0;
                               },
                           .area = theirs.area};
  const std::string opening = fmt::format("{}: generation {} differs", path, ours.generation());

  const tiles::Topology& grid = ours.rule().topology();
  const Size their_size = size_of(theirs.cells->rule().topology().box());
  if (grid.is_board && their_size != size_of(grid.box())) {
    difference.lines = {
        fmt::format("{}: the file is {} cells wide and {} high, and the board {} wide and {} high", opening,
                    their_size.width, their_size.height, grid.width, grid.height)};
    if (their_size == Size{grid.width + 2, grid.height + 2})
      difference.lines.emplace_back("hint: the output may include the ring of ghost cells around the board");
    return difference;
  }
  if (difference.fits(ours)) return std::nullopt;
  const Pattern laid = theirs.best_laid_on(ours, options_);
  const auto [count, first] = theirs.wrong_among(ours, *laid);
  difference.cells = {laid, *first.begin(), static_cast<std::uint64_t>(count)};
  difference.lines = {fmt::format("{} in {}{}, as x y:", opening, counted(count, "cell"),
                                  count > kWrongCellsShown ? "; the first are" : "")};
  for (const Point cell : first)
    difference.lines.push_back(
        fmt::format("  {} {} should be {}", cell.x, cell.y, ours.cell(cell) ? "alive" : "dead"));
  difference.likely_shifts =
      likely_shifts(ours, *theirs.cells, grid.wraps && !grid.is_twisted_or_shifted() ? grid.box() : Box{});
  return difference;
}

}  // namespace tilelife::driver
