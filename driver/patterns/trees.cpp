#include "driver/patterns/trees.hpp"

#include <unordered_set>

#include "tiles/store/tile_map.hpp"

namespace tilelife::driver {
namespace {

// Listing so many takes a few megabytes, which the margin of the memory limit allows.
constexpr std::size_t kMostSquaresToList = 4'096;

double count_squares(const tiles::NodeTable& table, tiles::Square square, int level,
                     std::unordered_map<Id, double>& known) {
  if (square.id == tiles::kBlank) return 0;
  if (square.level <= level) return 1;
  if (const auto found = known.find(square.id); found != known.end()) return found->second;
  double count = 0;
  for (const Id quarter : table.quarters(square.id))
    count += count_squares(table, {quarter, square.level - 1}, level, known);
  return known[square.id] = count;
}

}  // namespace

double squares_filled(const Tree& tree, int level) {
  std::unordered_map<Id, double> known;
  return count_squares(tree.table(), tree.root(), level, known);
}

const Tree* large_tree_of(const CellSource& pattern) {
  const auto* engine = dynamic_cast<const Engine*>(&pattern);
  const auto* tree = dynamic_cast<const Tree*>(engine != nullptr ? &engine->cells() : &pattern);
  if (tree == nullptr || tree->tile_count() > kMostSquaresToList) return tree;
  // The tree lies a row off the tiles, so each of its squares may meet two.
  const double bytes = 2 * tiles::TileMap::bytes_to_step(static_cast<double>(tree->tile_count()),
                                                         squares_filled(*tree, kGroupLevel));
  return bytes > static_cast<double>(tree->options().memory_limit) ? tree : nullptr;
}

DistinctSquares::DistinctSquares(const Tree& tree) : table_(tree.table()), levels_(tree.root().level + 1) {
  if (tree.root().id != tiles::kBlank) levels_.back() = {tree.root().id};
  for (int level = tree.root().level; level > tiles::kLeafLevel; --level) {
    std::unordered_set<Id> seen = {tiles::kBlank};
    for (const Id id : levels_[level]) {
      for (const Id quarter : table_.quarters(id)) {
        if (seen.insert(quarter).second) levels_[level - 1].push_back(quarter);
      }
    }
  }
}

std::vector<tiles::Quarters> DistinctSquares::quarters_at(int level) const {
  std::vector<std::pair<Id, Id>> numbers = {{tiles::kBlank, 0}};
  for (const Id id : levels_[level - 1]) numbers.emplace_back(id, static_cast<Id>(numbers.size()));
  std::ranges::sort(numbers);
  std::vector<tiles::Quarters> squares;
  squares.reserve(levels_[level].size());
  for (const Id id : levels_[level]) {
    for (Id& quarter : squares.emplace_back(table_.quarters(id)))
      quarter = std::ranges::lower_bound(numbers, std::pair<Id, Id>(quarter, 0))->second;
  }
  return squares;
}

}  // namespace tilelife::driver
