#include <fmt/format.h>

#include <map>

#include "driver/patterns/board.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/row_scan.hpp"
#include "driver/support/system/memory_budget.hpp"

namespace tilelife::driver {
namespace {

using tiles::Quarters;

// Writes each distinct square once, and gives its number. 0 is an empty square.
class NodeWriter {
 public:
  explicit NodeWriter(Output& output) : output_(output) {}

  std::uint32_t branch(int level, const Quarters& quarters) {
    if (quarters == Quarters{}) return 0;
    return number_of(quarters, [&] {
      return fmt::format("{} {} {} {} {}", level, quarters[0], quarters[1], quarters[2], quarters[3]);
    });
  }

  std::uint32_t square(const TileRows& rows, int level, int x, int y) {
    if (level == 3) return leaf(rows, x, y);
    const int half = 1 << (level - 1);
    Quarters quarters;
    for (int i = 0; i < 4; ++i) quarters[i] = square(rows, level - 1, x + i % 2 * half, y + i / 2 * half);
    return branch(level, quarters);
  }

 private:
  struct Entry {
    Quarters key;  // of a leaf, its cells and a number that no square has
    std::uint32_t number;
  };

  std::uint32_t leaf(const TileRows& rows, int x, int y) {
    Word cells = 0;
    for (int row = 0; row < 8; ++row) cells |= ((rows[y + row] >> x) & 0xff) << (8 * row);
    if (cells == 0) return 0;
    return number_of({static_cast<std::uint32_t>(cells), static_cast<std::uint32_t>(cells >> 32), ~0U}, [&] {
      std::string line;
      for (; cells != 0; cells >>= 8, line += '$') {
        for (Word row = cells & 0xff; row != 0; row >>= 1) line += (row & 1) != 0 ? '*' : '.';
      }
      return line;
    });
  }

  // Writes the line that `spell` gives, if the square is new.
  std::uint32_t number_of(const Quarters& key, const auto& spell) {
    if (4 * held_ >= 3 * entries_.size()) make_room();
    Entry& entry = entry_for(key);
    if (entry.number != 0) return entry.number;
    output_.write_line(spell());
    ++held_;
    return (entry = {key, ++written_}).number;
  }

  Entry& entry_for(const Quarters& key) {
    const auto [low, high] = std::bit_cast<std::array<Word, 2>>(key);
    for (Word hash = tiles::mix(tiles::mix(low) ^ high);; ++hash) {
      Entry& entry = entries_[hash & (entries_.size() - 1)];
      if (entry.number == 0 || entry.key == key) return entry;
    }
  }

  // When memory allows the table to grow no more it starts afresh, which only makes the file repeat some
  // squares.
  void make_room() {
    if (2 * entries_.size() * sizeof(Entry) > spare_heap() / 2) {
      std::ranges::fill(entries_, Entry{});
      held_ = 0;
      return;
    }
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.number != 0) entry_for(entry.key) = entry;
    }
  }

  Output& output_;
  std::uint32_t written_ = 0;
  std::vector<Entry> entries_ = std::vector<Entry>(1024);
  std::size_t held_ = 0;
};

// The 64x64 cells from any corner.
TileRows square_at(const CellSource& pattern, Point corner) {
  const int dx = tiles::within_tile(corner.x);
  const int dy = tiles::within_tile(corner.y);
  TileRows rows{};
  for (int down = 0; down <= (dy == 0 ? 0 : 1); ++down) {
    for (int across = 0; across <= (dx == 0 ? 0 : 1); ++across) {
      const TileRows& tile =
          pattern.tile({tiles::tile_of(corner.x) + across, tiles::tile_of(corner.y) + down});
      for (int row = down == 0 ? dy : 0; row < (down == 0 ? kTileSide : dy); ++row)
        rows[row + down * kTileSide - dy] |= across == 0 ? tile[row] >> dx : tile[row] << (kTileSide - dx);
    }
  }
  return rows;
}

std::map<Point, std::uint32_t> write_tile_squares(const CellSource& pattern, NodeWriter& nodes) {
  // The tree's squares begin one row below Golly's multiples of 64.
  const Point origin = Point{0, 1} - offset_for_golly(pattern.rule().topology());
  std::map<Point, std::uint32_t> squares;
  for_each_tile(pattern, tiles::kWholePlane, [&](const TileView& view) {
    const Box box = tiles::tile_box(view.tile).moved(Point{} - origin);
    for (Coord y = tiles::tile_of(box.top); y <= tiles::tile_of(box.bottom); ++y) {
      for (Coord x = tiles::tile_of(box.left); x <= tiles::tile_of(box.right); ++x) {
        if (squares.contains({x, y})) continue;
        const TileRows rows = square_at(pattern, tiles::tile_box({x, y}).corner() + origin);
        if (const std::uint32_t node = nodes.square(rows, 6, 0, 0); node != 0) squares[{x, y}] = node;
      }
    }
  });
  return squares;
}

// Tiles that fill the memory limit leave no room for a Tree of them, so this keeps only numbers.
void write_from_tiles(const CellSource& pattern, NodeWriter& nodes) {
  std::map<Point, std::uint32_t> squares = write_tile_squares(pattern, nodes);
  // The root is centred on the origin, so it is made of the four squares that meet there.
  for (int level = 7; !squares.empty(); ++level) {
    const bool is_root = std::ranges::all_of(squares, [](const auto& square) {
      return Box{-1, -1, 0, 0}.contains(square.first);
    });
    std::map<Point, Quarters> parents;
    for (const auto& [place, node] : squares) {
      const auto [x, y] = is_root ? place + Point{1, 1} : place;
      parents[{x >> 1, y >> 1}][(y & 1) * 2 + (x & 1)] = node;
    }
    squares.clear();
    for (const auto& [place, quarters] : parents) squares[place] = nodes.branch(level, quarters);
    if (is_root) break;
  }
}

void write_from_quadtree(const CellSource& pattern, NodeWriter& nodes) {
  // The file's numbers for the squares of this level, and of the one below.
  std::vector<std::uint32_t> numbers;
  std::vector<std::uint32_t> below;
  int level = 0;
  const auto begin_level = [&](int next, std::size_t) {
    level = next;
    below = std::exchange(numbers, {0});
  };
  const auto write_leaf = [&](const tiles::Leaf& leaf) {
    TileRows rows{};
    for (int y = 0; y < kernel::kLeafSide; ++y) rows[y] = tiles::row_of(leaf, y);
    numbers.push_back(nodes.square(rows, level, 0, 0));
  };
  const auto write_node = [&](Quarters quarters) {
    for (std::uint32_t& quarter : quarters) quarter = below[quarter];
    numbers.push_back(nodes.branch(level, quarters));
  };
  pattern.visit_quadtree({begin_level, write_leaf, write_node});
}

}  // namespace

void write_macrocell(const CellSource& pattern, const PatternInfo& info, Output& output) {
  output.write(fmt::format("[M2] (tilelife)\n#R {}\n", rule_name(pattern.rule())));
  if (pattern.generation() != 0) output.write(fmt::format("#G {}\n", pattern.generation()));
  if (const std::string key = board_key(pattern); !key.empty()) output.write_line("#CXRLE" + key);
  write_comments(info, {"#C Name: ", "#C Author: ", "#C "}, output);

  NodeWriter nodes(output);
  if (pattern.quadtree_level() != 0) return write_from_quadtree(pattern, nodes);
  write_from_tiles(pattern, nodes);
}

}  // namespace tilelife::driver
