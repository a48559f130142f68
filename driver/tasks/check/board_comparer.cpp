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
      const TileRows own = view.within(area);
      const TileRows& others = other.tile(view.tile);
      for (int row = 0; row < kTileSide; ++row) {
        const Word alone = own[row] & ~others[row];
        const Point start = tiles::tile_box(view.tile).corner() + Point{0, row};
        count += static_cast<unsigned>(std::popcount(alone));
        if (first.size() == kWrongCellsShown && *first.rbegin() < start) continue;
        for_each_bit(alone, [&](int bit) { first.insert(start + Point{bit, 0}); });
        while (first.size() > kWrongCellsShown) first.erase(std::prev(first.end()));
      }
    });
  }
};

// The other program's cells, and how they relate to the run's.
struct TheirCells {
  Pattern cells;
  LoadOptions options;
  bool is_shape = false;    // the file does not say where they are
  std::optional<Box> area;  // all that the file shows, if it cannot show everything

  [[nodiscard]] Pattern moved(Point offset) const {
    return copy_of(*cells, tiles::kWholePlane, offset, options.engine, options.backend);
  }

  // A shape is laid with its corner on that of ours, and then moved by `nudge` if the plane has room.
  [[nodiscard]] Pattern laid_on(const CellSource& ours, Point nudge = {}) const {
    const Box our_box = ours.summary().bounds;
    const Box their_box = cells->summary().bounds;
    if (!is_shape || our_box.empty() || their_box.empty()) return cells;
    const Point offset = our_box.corner() - their_box.corner();
    return moved(tiles::kWholePlane.contains(their_box.moved(offset + nudge)) ? offset + nudge : offset);
  }

  // A wrong cell at the rim of a shape moves its corner, and would make all the rest seem wrong.
  [[nodiscard]] Pattern best_laid_on(const CellSource& ours) const {
    constexpr std::size_t kMostTilesMoved = 1000;
    Pattern best = laid_on(ours);
    for (int i = 0; i < 25 && is_shape && cells->tile_count() <= kMostTilesMoved; ++i) {
      const Pattern other = laid_on(ours, {i % 5 - 2, i / 5 - 2});
      if (wrong_among(ours, *other).count < wrong_among(ours, *best).count) best = other;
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

// Off a board, only its size can tell what a picture covers.
TheirCells place_cells(const PatternFile& file, const CellSource& ours, const BoardComparer& comparer) {
  TheirCells theirs = {file.pattern, comparer.options, !file.is_placed};
  if (ours.rule().topology().is_board || file.is_placed) return theirs;
  const Box life = ours.summary().bounds;
  const auto area = std::ranges::find(comparer.likely_areas, file.extent, size_of);
  if (area == comparer.likely_areas.end() || (*area != life && size_of(life) == file.extent)) return theirs;
  return {theirs.moved(area->corner()), comparer.options, false, *area};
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
std::vector<Point> likely_shifts(const CellSource& ours, const CellSource& theirs) {
  constexpr Coord kLongestSide = 1 << 16;
  if (ours.summary().bounds.empty() || theirs.summary().bounds.empty()) return {};
  std::vector<Point> shifts = {theirs.summary().bounds.corner() - ours.summary().bounds.corner()};
  const tiles::Topology& grid = ours.rule().topology();
  const Box area = grid.box();
  if (!grid.wraps || grid.is_twisted_or_shifted() || std::max(area.width(), area.height()) > kLongestSide ||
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

std::optional<Difference> difference_of(const TheirCells& theirs, const std::string& path,
                                        const CellSource& ours) {
  if (!theirs.area) require_listable(ours, "for a comparison");
  const auto fits = [theirs](const CellSource& cells) {
    return theirs.wrong_among(cells, *theirs.laid_on(cells)).count == 0;
  };
  Difference difference = {.generation = ours.generation(), .fits = fits, .area = theirs.area};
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
  if (fits(ours)) return std::nullopt;
  const Pattern laid = theirs.best_laid_on(ours);
  const auto [count, first] = theirs.wrong_among(ours, *laid);
  difference.cells = {laid, *first.begin(), static_cast<std::uint64_t>(count)};
  difference.lines = {fmt::format("{} in {}{}, as x y:", opening, counted(count, "cell"),
                                  count > kWrongCellsShown ? "; the first are" : "")};
  for (const auto& [x, y] : first)
    difference.lines.push_back(
        fmt::format("  {} {} should be {}", x, y, ours.cell({x, y}) ? "alive" : "dead"));
  difference.likely_shifts = likely_shifts(ours, *theirs.cells);
  return difference;
}

}  // namespace

BoardComparer::BoardComparer(const LoadOptions& reading, const tiles::Topology& grid, std::vector<Box> areas)
    : options(reading), likely_areas(std::move(areas)) {
  options.rule = tiles::Rule();
  options.pick.reset();
  options.needs_tiles = true;
  options.board.reset();
  if (grid.is_board) options.board = {grid.wraps, size_of(grid.box()), /*adapts=*/true};
}

// Where a file has two readings, the run's own cells settle which is meant.
BoardComparer::Comparison BoardComparer::compare(const ReadFile& read, const std::string& path,
                                                 const CellSource& ours, bool is_lone) const {
  const auto compare_as = [&](Reading from) -> Comparison {
    LoadOptions reading = options;
    reading.from = from;
    const PatternFile file = read(reading);
    const Generation generation = file.pattern->generation();
    if (is_lone && (file.names_generation || file.is_snapshot) && generation != ours.generation()) {
      const std::string line =
          fmt::format("{}: there is no board for generation {}, the last; this one is of {}", path,
                      ours.generation(), generation);
      return {Difference{ours.generation(), {line}}, file.warnings};
    }
    const TheirCells theirs = place_cells(file, ours, *this);
    return {difference_of(theirs, path, ours), file.warnings, theirs.is_shape,
            file.is_placed && !file.extent};
  };
  try {
    return compare_as(options.from);
  } catch (const TwoReadings&) {
    std::optional<Comparison> best;
    for (const Reading from : {Reading::kCoordinates, Reading::kMatrix}) {
      const auto other = unless_bad_input([&] { return std::optional(compare_as(from)); });
      if (other && (!best || (best->difference && !other->difference))) best = other;
    }
    if (!best) throw;
    return *best;
  }
}

}  // namespace tilelife::driver
