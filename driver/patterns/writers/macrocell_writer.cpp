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

// The numbers of the squares written so far. When memory allows it to grow no more it starts afresh,
// which only makes the file repeat some squares.
template <class Key>
class NodeNumbers {
 public:
  // 0 for a new key, for the caller to fill in.
  std::uint32_t& operator[](const Key& key) {
    if (4 * count_ >= 3 * entries_.size()) make_room();
    Entry& entry = place_of(key);
    count_ += entry.number == 0 ? 1 : 0;
    entry.key = key;
    return entry.number;
  }

 private:
  struct Entry {
    Key key;
    std::uint32_t number;
  };

  Entry& place_of(const Key& key) {
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < key.size(); i += 2)
      hash = tiles::mix(hash ^ (Word{key[i]} << 32 | key[i + 1]));
    for (;; ++hash) {
      Entry& entry = entries_[hash & (entries_.size() - 1)];
      if (entry.number == 0 || entry.key == key) return entry;
    }
  }

  void make_room() {
    if (2 * entries_.size() * sizeof(Entry) > spare_heap() / 2) {
      std::ranges::fill(entries_, Entry{});
      count_ = 0;
      return;
    }
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.number != 0) place_of(entry.key) = entry;
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(1024);
  std::size_t count_ = 0;
};

// Writes each distinct square once, and gives its number. 0 is an empty square.
class NodeWriter {
 public:
  explicit NodeWriter(Output& output) : output_(output) {}

  std::uint32_t branch(int level, const Quarters& quarters) {
    const auto [nw, ne, sw, se] = quarters;
    if (quarters == Quarters{}) return 0;
    std::uint32_t& number = branches_[quarters];
    if (number == 0) number = add_line(fmt::format("{} {} {} {} {}", level, nw, ne, sw, se));
    return number;
  }

  std::uint32_t square(const TileRows& rows, int level, int x, int y) {
    if (level == 3) return leaf(rows, x, y);
    const int half = 1 << (level - 1);
    Quarters quarters;
    for (int i = 0; i < 4; ++i) quarters[i] = square(rows, level - 1, x + i % 2 * half, y + i / 2 * half);
    return branch(level, quarters);
  }

 private:
  std::uint32_t leaf(const TileRows& rows, int x, int y) {
    Word cells = 0;
    for (int row = 0; row < 8; ++row) cells |= ((rows[y + row] >> x) & 0xff) << (8 * row);
    if (cells == 0) return 0;
    std::uint32_t& number =
        leaves_[{static_cast<std::uint32_t>(cells), static_cast<std::uint32_t>(cells >> 32)}];
    if (number == 0) {
      std::string line;
      for (; cells != 0; cells >>= 8) {
        for (Word row = cells & 0xff; row != 0; row >>= 1) line += (row & 1) != 0 ? '*' : '.';
        line += '$';
      }
      number = add_line(line);
    }
    return number;
  }

  std::uint32_t add_line(std::string_view line) {
    output_.write_line(line);
    return ++count_;
  }

  Output& output_;
  std::uint32_t count_ = 0;
  NodeNumbers<std::array<std::uint32_t, 2>> leaves_;
  NodeNumbers<Quarters> branches_;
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
