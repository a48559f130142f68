#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "driver/base/stamp.hpp"
#include "driver/base/text.hpp"
#include "driver/formats/save.hpp"
#include "driver/rules/rule_text.hpp"

namespace tilelife::driver {
namespace {

using Quarters = std::array<std::uint32_t, 4>;

// Writes each distinct square once, and gives its number. 0 is an empty square.
class NodeWriter {
 public:
  explicit NodeWriter(Output& output) : output_(output) {}

  std::uint32_t branch(int level, const Quarters& quarters) {
    const auto [nw, ne, sw, se] = quarters;
    const auto pair = [](std::uint32_t a, std::uint32_t b) { return static_cast<Coord>(Word{a} << 32 | b); };
    if (quarters == Quarters{}) return 0;
    const auto [entry, is_new] = branches_.try_emplace({pair(nw, ne), pair(sw, se)}, count_ + 1);
    if (is_new) add_line(fmt::format("{} {} {} {} {}", level, nw, ne, sw, se));
    return entry->second;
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
    const auto [entry, is_new] = leaves_.try_emplace(cells, count_ + 1);
    if (is_new) {
      std::string line;
      for (; cells != 0; cells >>= 8) {
        for (Word row = cells & 0xff; row != 0; row >>= 1) line += (row & 1) != 0 ? '*' : '.';
        line += '$';
      }
      add_line(line);
    }
    return entry->second;
  }

  void add_line(std::string_view line) {
    output_.write_line(line);
    ++count_;
  }

  Output& output_;
  std::uint32_t count_ = 0;
  std::unordered_map<Word, std::uint32_t> leaves_;
  std::unordered_map<Point, std::uint32_t, tiles::PointHash> branches_;
};

// The tree's squares begin one row below the tiles.
std::map<Point, std::uint32_t> write_tile_squares(const Universe& universe, NodeWriter& nodes) {
  std::map<Point, std::uint32_t> squares;
  for (const TileView& view : universe.tiles()) {
    for (const Point square : {view.tile - Point{0, 1}, view.tile}) {
      if (squares.contains(square)) continue;
      TileRows rows;
      std::copy_n(universe.tile(square).begin() + 1, kTileSide - 1, rows.begin());
      rows.back() = universe.tile(square + Point{0, 1})[0];
      if (const std::uint32_t node = nodes.square(rows, 6, 0, 0); node != 0) squares[square] = node;
    }
  }
  return squares;
}

}  // namespace

void write_macrocell(const Universe& universe, const PatternInfo& info, Output& output) {
  output.write(fmt::format("[M2] (tilelife)\n#R {}\n", rule_name(universe.rule())));
  if (universe.generation() != 0) output.write(fmt::format("#G {}\n", universe.generation()));
  write_comments(info, {"#C Name: ", "#C Author: ", "#C "}, output);

  NodeWriter nodes(output);
  std::map<Point, std::uint32_t> squares = write_tile_squares(universe, nodes);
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

}  // namespace tilelife::driver
