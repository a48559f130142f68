// Golly's macrocell format: a quadtree in which equal squares are written once.
#include <fmt/format.h>

#include <array>
#include <charconv>

#include "driver/patterns/readers/readers.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// A root may be far larger than the range of cells, as long as what lives in it is not.
constexpr int kHighestLevel = 120;
// That of the file's leaves, which are smaller than the tree's.
constexpr int kLeafLevel = 3;

// A square of side 2^level.
struct Node {
  int level = 0;
  Id id = tiles::kBlank;                    // from the level of the tree's leaves up
  Word cells = 0;                           // up to the file's leaves: a byte for each row
  std::array<std::uint32_t, 4> children{};  // their numbers in the file
};

// As parse_count, but quick for plain digits.
std::uint64_t number_in(const Line& line, std::string_view field, std::uint64_t least = 0,
                        std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(field.begin(), field.end(), number);
  if (error == std::errc() && end == field.end() && number >= least && number <= most) return number;
  return line.parse(field, [&](std::string_view text) { return parse_count(text, least, most); });
}

class MacrocellReader {
 public:
  explicit MacrocellReader(PatternBuilder& builder) : builder_(builder), tree_(builder.start_tree()) {}

  void add_line(const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.empty()) return;
    if (text[0] == '#') {
      Preamble ignored;
      return read_hash_line(line, TextFormat::kMacrocell, builder_, ignored);
    }
    if (nodes_.size() * sizeof(Node) * 2 > builder_.map().options().memory_limit)
      throw tiles::MemoryLimitError();
    nodes_.push_back(is_digit(text[0]) ? parse_branch(line, text) : parse_leaf(line, text));
    last_line_ = line.number;
  }

  void set_root(const std::string& file) {
    const Node& root = nodes_.back();
    TileRows rows{};
    if (root.level <= tiles::kLeafLevel) fill(root, 0, 0, rows);
    if (root.id == tiles::kBlank && rows == tiles::kBlankTile) return;
    const Place place = {file, last_line_, 1};
    if (std::ranges::count(used_.begin() + 1, used_.end(), false) + std::ssize(nodes_) - std::ssize(used_) >
        1) {
      builder_.warn(place, "the last node does not hold all the others; the file may be cut short");
    }
    if (root.level > tiles::kLeafLevel) return builder_.set_root({root.id, root.level}, place);
    if (nodes_.size() == 2 && root.level == kLeafLevel)
      builder_.warn_once(place, "the root is a lone leaf, which Golly 3.3 loads as an empty pattern");
    const Coord half = Coord{1} << (root.level - 1);
    builder_.map().add_square(Tree::kCentre - Point{half, half}, rows);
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
    const std::uint64_t state = number_in(line, text);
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
    node.level = static_cast<int>(number_in(line, fields[0], 1, kHighestLevel));
    tiles::Quarters quarters{};
    used_.resize(nodes_.size());
    for (int quarter = 0; quarter < 4; ++quarter) {
      const std::string_view field = fields[quarter + 1];
      const int shift = node.level > kLeafLevel ? 0 : (quarter % 2 + 8 * (quarter / 2)) << (node.level - 1);
      if (node.level == 1) {
        node.cells |= cell_of_state(line, field) << shift;
        continue;
      }
      const std::uint64_t number = number_in(line, field);
      if (number >= nodes_.size()) line.fail(field, fmt::format("node {} has not been defined yet", number));
      const Node& child = nodes_[number];
      if (number != 0 && child.level != node.level - 1) {
        line.fail(field, fmt::format("node {} has level {}, and level {} is needed here", number, child.level,
                                     node.level - 1));
      }
      used_[number] = true;
      node.children[quarter] = static_cast<std::uint32_t>(number);
      if (node.level <= kLeafLevel) node.cells |= child.cells << shift;
      quarters[quarter] = child.id;
    }
    if (node.level == tiles::kLeafLevel) node.id = keep_as_leaf(node);
    if (node.level > tiles::kLeafLevel) node.id = tree_.table().join(quarters);
    return node;
  }

  Id keep_as_leaf(const Node& node) {
    TileRows rows{};
    fill(node, 0, 0, rows);
    tiles::Leaf leaf;
    for (std::size_t i = 0; i < leaf.size(); ++i)
      leaf[i] = rows[2 * i] | rows[2 * i + 1] << kernel::kLeafSide;
    return tree_.table().keep(leaf);
  }

  void fill(const Node& node, int x, int y, TileRows& rows) const {
    if (node.level <= kLeafLevel) {
      for (int row = 0; row < 8; ++row) rows[y + row] |= ((node.cells >> (8 * row)) & 0xff) << x;
      return;
    }
    const int half = 1 << (node.level - 1);
    for (int i = 0; i < 4; ++i) fill(nodes_[node.children[i]], x + i % 2 * half, y + i / 2 * half, rows);
  }

  PatternBuilder& builder_;
  Tree& tree_;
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
  tree.set_root(reader.source().name());
}

}  // namespace tilelife::driver
