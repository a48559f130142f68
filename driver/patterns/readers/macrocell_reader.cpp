// Golly's macrocell format: a quadtree in which equal squares are written once.
#include <fmt/format.h>

#include <array>

#include "driver/patterns/readers/readers.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// A root may be far larger than the range of cells, as long as what lives in it is not.
__extension__ using WideCoord = __int128;
constexpr int kHighestLevel = 120;
constexpr int kLeafLevel = 3;
constexpr int kTileLevel = 6;
constexpr int kGroupLevel = 9;

// A square of side 2^level.
struct Node {
  int level = 0;
  std::array<std::uint32_t, 4> children{};
  Word cells = 0;  // up to the leaf level: a byte for each row
  // How many tiles and groups it fills; 1 for any live square no larger than those.
  double tiles = 0;
  double groups = 0;
};

class MacrocellReader {
 public:
  explicit MacrocellReader(PatternBuilder& builder) : builder_(builder) {}

  void add_line(const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.empty()) return;
    if (text[0] == '#') {
      Preamble ignored;
      return read_hash_line(line, TextFormat::kMacrocell, builder_, ignored);
    }
    if (nodes_.size() * sizeof(Node) * 2 > builder_.map().options().memory_limit)
      throw tiles::MemoryLimitError();
    Node node = is_digit(text[0]) ? parse_branch(line, text) : parse_leaf(line, text);
    if (node.cells != 0) node.tiles = node.groups = 1;
    if (node.level <= kTileLevel) node.tiles = std::min(node.tiles, 1.0);
    if (node.level <= kGroupLevel) node.groups = std::min(node.groups, 1.0);
    nodes_.push_back(node);
    last_line_ = line.number;
  }

  void draw_root(const std::string& file) {
    const Node& root = nodes_.back();
    if (root.tiles == 0) return;
    const Place place = {file, last_line_, 1};
    if (std::ranges::count(used_.begin() + 1, used_.end(), false) + std::ssize(nodes_) - std::ssize(used_) >
        1) {
      builder_.warn(place, "the last node does not hold all the others; the file may be cut short");
    }
    parse_at(place, [&] {
      require_room(builder_.map().options(), root.tiles, root.groups);
      const WideCoord half = WideCoord{1} << (root.level - 1);
      draw(root, -half, 1 - half);
    });
  }

 private:
  static Node parse_leaf(const Line& line, std::string_view text) {
    Node node = {.level = kLeafLevel};
    int x = 0;
    int y = 0;
    for (; !text.empty(); text.remove_prefix(1)) {
      if (!is_one_of(text[0], ".*$"))
        line.fail(text, describe_character(text) + " does not belong in a leaf, which has '.', '*' and '$'");
      if (y == 8 || (x == 8 && text[0] != '$')) line.fail(text, "a leaf is only 8 by 8 cells");
      if (text[0] == '*') node.cells |= Word{1} << (8 * y + x);
      x = text[0] == '$' ? 0 : x + 1;
      y += text[0] == '$' ? 1 : 0;
    }
    return node;
  }

  [[nodiscard]] Word cell_of_state(const Line& line, std::string_view text) const {
    const std::uint64_t state = line.parse(text, [](std::string_view number) { return parse_count(number); });
    if (state > (builder_.has_history_states() ? 5 : 1)) {
      line.fail(text,
                fmt::format("state {} cannot be expressed in the two states that tilelife runs", state));
    }
    return state % 2;
  }

  Node parse_branch(const Line& line, std::string_view text) {
    const std::vector<std::string_view> fields = words(text);
    if (fields.size() != 5) line.fail(text, "a node is a level and four children, five numbers in all");
    Node node;
    node.level = static_cast<int>(
        line.parse(fields[0], [](std::string_view level) { return parse_count(level, 1, kHighestLevel); }));
    used_.resize(nodes_.size());
    for (int quarter = 0; quarter < 4; ++quarter) {
      const std::string_view field = fields[quarter + 1];
      const int shift = node.level > kLeafLevel ? 0 : (quarter % 2 + 8 * (quarter / 2)) << (node.level - 1);
      if (node.level == 1) {
        node.cells |= cell_of_state(line, field) << shift;
        continue;
      }
      const std::uint64_t number =
          line.parse(field, [](std::string_view digits) { return parse_count(digits); });
      if (number >= nodes_.size()) line.fail(field, fmt::format("node {} has not been defined yet", number));
      const Node& child = nodes_[number];
      if (number != 0 && child.level != node.level - 1) {
        line.fail(field, fmt::format("node {} has level {}, and level {} is needed here", number, child.level,
                                     node.level - 1));
      }
      used_[number] = true;
      node.children[quarter] = static_cast<std::uint32_t>(number);
      if (node.level <= kLeafLevel) node.cells |= child.cells << shift;
      node.tiles += child.tiles;
      node.groups += child.groups;
    }
    return node;
  }

  // Calls visit(child, dx, dy) for each live quarter of a node.
  template <class Visit>
  void for_each_quarter(const Node& node, const Visit& visit) const {
    const WideCoord half = WideCoord{1} << (node.level - 1);
    for (int quarter = 0; quarter < 4; ++quarter) {
      if (const Node& child = nodes_[node.children[quarter]]; child.tiles != 0)
        visit(child, quarter % 2 * half, quarter / 2 * half);
    }
  }

  void fill(const Node& node, int x, int y, TileRows& rows) const {
    if (node.level <= kLeafLevel) {
      for (int row = 0; row < 8; ++row) rows[y + row] |= ((node.cells >> (8 * row)) & 0xff) << x;
      return;
    }
    for_each_quarter(node, [&](const Node& child, WideCoord dx, WideCoord dy) {
      fill(child, x + static_cast<int>(dx), y + static_cast<int>(dy), rows);
    });
  }

  void draw(const Node& node, WideCoord x, WideCoord y) const {
    if (node.level > kTileLevel) {
      for_each_quarter(node,
                       [&](const Node& child, WideCoord dx, WideCoord dy) { draw(child, x + dx, y + dy); });
      return;
    }
    if (std::max({x, y, -x, -y}) > tiles::kCoordinateLimit + kTileSide)
      throw std::out_of_range("a cell is out of range");
    TileRows rows{};
    fill(node, 0, 0, rows);
    builder_.map().add_square({static_cast<Coord>(x), static_cast<Coord>(y)}, rows);
  }

  PatternBuilder& builder_;
  std::vector<Node> nodes_ = {Node{}};
  std::vector<bool> used_ = {false};
  std::uint64_t last_line_ = 0;
};

}  // namespace

void read_macrocell(TextReader& reader, PatternBuilder& builder) {
  builder.fix_position();
  if (const std::optional<Line> label = reader.next_line(); label && has_any_of(label->text, "$#")) {
    label->fail(label->text, "other lines have run into the [M2] line; each needs a line of its own");
  }
  MacrocellReader tree(builder);
  while (const std::optional<Line> line = reader.next_line()) tree.add_line(*line);
  tree.draw_root(reader.source().name());
}

}  // namespace tilelife::driver
