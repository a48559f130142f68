// Golly's macrocell format: a quadtree in which equal squares are written once.

#include <fmt/format.h>

#include <array>

#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

// A root may be far larger than the range of cells, as long as what lives in it is not.
constexpr int kHighestLevel = 120;
// That of the file's leaves, which are smaller than the tree's.
constexpr int kLeafLevel = 3;

// A square of side 2^level.
struct Node {
  std::uint8_t level = 0;
  bool is_used = false;
  Id id = tiles::kBlank;                 // from the level of the tree's leaves up
  std::array<std::uint16_t, 16> rows{};  // below that
};

class MacrocellReader {
 public:
  explicit MacrocellReader(PatternBuilder& builder) : builder_(builder) {}

  void add_line(const Line& line) {
    const std::string_view text = trim(line.text);
    if (nodes_.size() * sizeof(Node) * 2 > builder_.map().options().memory_limit)
      throw tiles::MemoryLimitError();
    cells_ = {};
    Node node = is_digit(text[0]) ? parse_branch(line, text) : parse_leaf(line, text);
    for (std::size_t y = 0; y < node.rows.size(); ++y) node.rows[y] = static_cast<std::uint16_t>(cells_[y]);
    nodes_.push_back(node);
    last_line_ = line.number;
  }

  void set_root(const std::string& file) {
    const Node& root = nodes_.back();
    const Place place = {file, last_line_, 1};
    if (std::count_if(nodes_.begin() + 1, nodes_.end(), std::not_fn(&Node::is_used)) > 1)
      throw InputError(place, "the last node does not hold all the others; the file is cut short");
    if (root.level > tiles::kLeafLevel && root.id != tiles::kBlank) {
      tree_->set_root({root.id, root.level});
      return builder_.set_tree(std::move(tree_), place);
    }
    TileRows rows{};
    std::ranges::copy(cells_, rows.begin());
    if (rows == tiles::kBlankTile) return;
    const Coord half = Coord{1} << (root.level - 1);
    builder_.map().add_square(Tree::kCentre - Point{half, half}, rows);
  }

 private:
  Node parse_leaf(const Line& line, std::string_view text) {
    int x = 0;
    int y = 0;
    for (; !text.empty(); text.remove_prefix(1)) {
      if (!is_one_of(text[0], ".*$"))
        line.fail(text, describe_character(text) + " does not belong in a leaf, which has '.', '*' and '$'");
      if (y == 8 || (x == 8 && text[0] != '$')) line.fail(text, "a leaf is only 8 by 8 cells");
      if (text[0] == '*') cells_[y] |= 1U << x;
      x = text[0] == '$' ? 0 : x + 1;
      y += text[0] == '$' ? 1 : 0;
    }
    return {.level = kLeafLevel};
  }

  // At level 0 the number is a cell's state, and otherwise that of a node.
  Node child_numbered(const Line& line, std::string_view field, int level) {
    const std::uint64_t number = line.count(field);
    if (level == 0) {
      const bool is_live =
          number < 2 ? number == 1 : builder_.is_live_state(number, [&] { return line.place_of(field); });
      return {.rows = {static_cast<std::uint16_t>(is_live)}};
    }
    if (number >= nodes_.size()) line.fail(field, fmt::format("node {} has not been defined yet", number));
    Node& child = nodes_[number];
    if (number != 0 && child.level != level)
      line.fail(field,
                fmt::format("node {} has level {}, and level {} is needed here", number, child.level, level));
    child.is_used = true;
    return child;
  }

  Node parse_branch(const Line& line, std::string_view text) {
    std::array<std::string_view, 5> fields;
    std::string_view rest = text;
    for (std::string_view& field : fields) {
      field = rest.substr(0, leading(rest, kBlanks, false));
      rest = trim_start(rest.substr(field.size()));
    }
    if (fields[4].empty() || !rest.empty())
      line.fail(text, "a node is a level and four children, five numbers in all");
    Node node = {.level = static_cast<std::uint8_t>(line.count(fields[0], 1, kHighestLevel))};
    const int half = node.level > tiles::kLeafLevel ? 0 : 1 << (node.level - 1);
    tiles::Quarters quarters{};
    for (int i = 0; i < 4; ++i) {
      const Node child = child_numbered(line, fields[i + 1], node.level - 1);
      for (int y = 0; y < half; ++y)
        cells_[i / 2 * half + y] |= std::uint32_t{child.rows[y]} << (i % 2 * half);
      quarters[i] = child.id;
    }
    if (node.level == tiles::kLeafLevel) node.id = tree_->table().keep(std::bit_cast<tiles::Leaf>(cells_));
    if (node.level > tiles::kLeafLevel) node.id = tree_->table().join(quarters);
    return node;
  }

  PatternBuilder& builder_;
  std::shared_ptr<Tree> tree_ = std::make_shared<Tree>(builder_.map().options());
  std::vector<Node> nodes_ = {Node{}};
  // The rows of the latest node, if it is no larger than the tree's leaves.
  std::array<std::uint32_t, kernel::kLeafSide> cells_{};
  std::uint64_t last_line_ = 0;
};

}  // namespace

void read_macrocell(PatternLines& lines, PatternBuilder& builder) {
  builder.set_corner({});
  if (const std::optional<Line> label = lines.next(); label && has_any_of(label->text, "$#"))
    label->fail(label->text, "other lines have run into the [M2] line; each needs a line of its own");
  MacrocellReader tree(builder);
  while (const std::optional<Line> line = lines.next()) {
    const std::string_view text = trim(line->text);
    text.empty() || text[0] == '#' ? read_remark(*line, lines.layout(), builder) : tree.add_line(*line);
  }
  tree.set_root(lines.reader().source().name());
}

}  // namespace tilelife::driver
