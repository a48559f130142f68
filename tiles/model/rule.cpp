#include "tiles/model/rule.hpp"

namespace tilelife::tiles {
namespace {

using kernel::kNeighbourhoods;
using kernel::RuleTable;

// The rule as it acts on a picture with live and dead exchanged.
RuleTable reading_inverted(const RuleTable& table) {
  RuleTable result;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood)
    result[neighbourhood] = table[kNeighbourhoods - 1 - neighbourhood];
  return result;
}

std::array<RuleTable, 2> shown_tables(const RuleTable& table, const Topology& grid) {
  if (!table[0] || grid.is_board) return {table, table};
  const RuleTable from_full = reading_inverted(table);
  const bool stays_full = from_full[0];
  if (stays_full) return {~from_full, ~from_full};
  return {~table, from_full};
}

// Whether the table acts on the places around an image as it does on the cells that they stand for.
bool looks_the_same(const RuleTable& table, const Image& image) {
  for (unsigned neighbourhood = 0; !image.keeps_directions() && neighbourhood < kNeighbourhoods;
       ++neighbourhood) {
    unsigned turned = 0;
    for (int i = 0; i < 9; ++i) {
      const Point to = image.of(image.place + Point{i % 3 - 1, i / 3 - 1}) - image.cell;
      if ((neighbourhood & kernel::neighbour_bit(i % 3 - 1, i / 3 - 1)) != 0)
        turned |= kernel::neighbour_bit(static_cast<int>(to.x), static_cast<int>(to.y));
    }
    if (table[turned] != table[neighbourhood]) return false;
  }
  return true;
}

// Crossing the other two edges undoes what crossing these does, or on a sphere turns cells in the same way.
bool cannot_tell_joins(const RuleTable& table, const Topology& grid) {
  const Point corner = grid.box().corner();
  return looks_the_same(table, grid.image_at(corner - Point{1, 0})) &&
         looks_the_same(table, grid.image_at(corner - Point{0, 1}));
}

}  // namespace

Rule::Rule(const RuleTable& table, const Topology& grid)
    : table_(table), grid_(grid), shown_(shown_tables(table, grid)), programs_{kernel::compile(shown_[0])} {
  programs_[1] = alternates() ? kernel::compile(shown_[1]) : programs_[0];
  unfolds_ = cannot_tell_joins(table, grid);
}

Rule Rule::on(const Topology& grid) const {
  if (shown_tables(table_, grid) != shown_) return {table_, grid};
  Rule rule = *this;
  rule.grid_ = grid;
  rule.unfolds_ = cannot_tell_joins(table_, grid);
  return rule;
}

}  // namespace tilelife::tiles
