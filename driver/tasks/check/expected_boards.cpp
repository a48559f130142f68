// Another program's cells, in any format that is read.
#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/numbered_path.hpp"
#include "driver/support/io/text_reader.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/check/expectations.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kWrongCellsShown = 10;

Size size_of(const Box& box) { return {box.width(), box.height()}; }

struct WrongCells {
  Population count = 0;
  std::set<Point> first;

  // Those that live in `one` alone.
  void add(const CellSource& one, const CellSource& other, const Box& area) {
    one.for_each_band(area, [&](std::span<const TileView> views) {
      for (const TileView& view : views) add_tile(view.tile, view.within(area), other.tile(view.tile));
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
  return copy_of(pattern, tiles::kWholePlane, offset, options.engine, options.remote);
}

// The other program's cells, and how they relate to the run's.
struct TheirCells {
  Pattern cells;
  std::optional<Box> area;  // all that the file shows, if it cannot show everything
  bool is_shape = false;    // the file does not say where they are

  [[nodiscard]] WrongCells compare_with(const CellSource& ours, const LoadOptions& options) const {
    const Box our_box = ours.summary().bounds;
    const Box their_box = cells->summary().bounds;
    const Pattern placed = is_shape && !our_box.empty() && !their_box.empty()
                               ? moved_copy(*cells, our_box.corner() - their_box.corner(), options)
                               : cells;
    WrongCells wrong;
    wrong.add(ours, *placed, area.value_or(tiles::kWholePlane));
    wrong.add(*placed, ours, tiles::kWholePlane);
    return wrong;
  }
};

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

class ExpectedBoards final : public Expectations {
 public:
  ExpectedBoards(const std::string& path, std::vector<NumberedFile> files, const LoadOptions& reading,
                 std::vector<Box> likely_areas, Console& console)
      : files_(std::move(files)),
        reading_(reading),
        likely_areas_(std::move(likely_areas)),
        console_(console) {
    std::vector<Generation> generations;
    for (const NumberedFile& file : files_) {
      InputLog::note(file.path);
      generations.push_back(file.generation);
    }
    expect(path, std::move(generations));
  }

  [[nodiscard]] std::string_view noun() const override { return "file"; }
  [[nodiscard]] bool needs_cells() const override { return true; }

 private:
  [[nodiscard]] TheirCells load(const std::string& path, const CellSource& ours) const {
    LoadOptions options = {.engine = reading_.engine,
                           .rule = tiles::Rule(),
                           .needs_tiles = true,
                           .from = reading_.from,
                           .invert = reading_.invert,
                           .remote = reading_.remote};
    const tiles::Topology& grid = ours.rule().topology();
    if (grid.is_board) options.board = BoardRequest{grid.wraps, size_of(grid.box()), true};
    const PatternFile file = read_pattern(open_file(path), options);
    // What is doubtful in one of these files is so in all.
    if (path == files_[0].path) {
      for (const std::string& warning : file.warnings) console_.warn(warning);
    }
    if (grid.is_board || !file.extent) return {.cells = file.pattern, .is_shape = !file.is_placed};
    // Off a board, only its size can tell what a picture covers.
    const auto has_its_size = [&](const Box& area) { return size_of(area) == file.extent; };
    const auto area = std::ranges::find_if(likely_areas_, has_its_size);
    if (area != likely_areas_.end() &&
        (*area == ours.summary().bounds || !has_its_size(ours.summary().bounds)))
      return {moved_copy(*file.pattern, area->corner(), reading_), *area};
    return {.cells = file.pattern, .is_shape = true};
  }

  std::optional<Difference> compare_one(std::size_t index, const Frame& frame) override {
    const CellSource& ours = *frame.pattern;
    const std::string& path = files_[index].path;
    const TheirCells theirs = load(path, ours);
    if (!theirs.area) require_listable(ours, "for a comparison");
    Difference difference = {
        .generation = frame.generation,
        .fits = [theirs,
                 this](const CellSource& cells) { return theirs.compare_with(cells, reading_).count == 0; },
        .area = theirs.area};
    const std::string opening = fmt::format("{}: generation {} differs", path, frame.generation);

    const tiles::Topology& grid = ours.rule().topology();
    const Size their_size = size_of(theirs.cells->rule().topology().box());
    if (grid.is_board && their_size != size_of(grid.box())) {
      difference.lines = {
          fmt::format("{}: the file is {} cells wide and {} high, and the board {} wide and {} high", opening,
                      their_size.width, their_size.height, grid.width, grid.height)};
      if (their_size == Size{grid.width + 2, grid.height + 2})
        difference.lines.emplace_back("hint: the file may include the ring of ghost cells around the board");
      return difference;
    }
    const auto [count, first] = theirs.compare_with(ours, reading_);
    if (count == 0) return std::nullopt;
    difference.lines = {fmt::format("{} in {}{}, as x y:", opening, counted(count, "cell"),
                                    count > kWrongCellsShown ? "; the first are" : "")};
    for (const Point cell : first)
      difference.lines.push_back(
          fmt::format("  {} {} should be {}", cell.x, cell.y, ours.cell(cell) ? "alive" : "dead"));
    difference.likely_shifts =
        likely_shifts(ours, *theirs.cells, grid.wraps && !grid.is_twisted_or_shifted() ? grid.box() : Box{});
    return difference;
  }

  std::vector<NumberedFile> files_;
  LoadOptions reading_;
  std::vector<Box> likely_areas_;
  Console& console_;
};

bool is_numbered(const std::string& path) {
  std::error_code ignored;
  return numbered_path(path, 0) && !std::filesystem::exists(path, ignored);
}

// Tables are often kept as .txt too. One of only 0 and 1 has two or six columns, and no generation twice.
bool holds_matrix(const std::string& path) {
  if (!is_plain_file(path)) return false;
  TextReader reader(open_file(path));
  const std::string_view head = reader.peek(4096);
  const std::vector<std::string_view> rows = words(head, "\n");
  const auto is_bit = [](std::string_view word) { return word == "0" || word == "1"; };
  if (rows.empty() || !std::ranges::all_of(words(head, " \t\n"), is_bit)) return false;
  const std::size_t columns = words(rows[0]).size();
  return (columns != 2 && columns != 6) || rows.size() > 2 || (rows.size() == 2 && rows[0][0] == rows[1][0]);
}

}  // namespace

bool names_boards(const std::string& path) {
  const std::optional<PatternFormat> format = PatternFormat::of_path(path);
  return is_numbered(path) || (format && (format->write_array != write_matrix || holds_matrix(path)));
}

std::unique_ptr<Expectations> expect_boards(const std::string& path, std::optional<Generation> only,
                                            const LoadOptions& reading, std::vector<Box> likely_areas,
                                            Console& console) {
  std::vector<NumberedFile> files;
  if (is_numbered(path)) {
    files = find_numbered_files(path);
    if (files.empty())
      throw BadValue("--check: no file is named like " + path + ", with a generation for the %d");
  } else if (only) {
    open_file(path);
    files = {{*only, path}};
  } else {
    throw BadValue("--check: say with -g which generation " + path + " holds, or put %d in the name");
  }
  return std::make_unique<ExpectedBoards>(path, std::move(files), reading, std::move(likely_areas), console);
}

}  // namespace tilelife::driver
