// Figures of a tree, which cost time for each distinct square, and its cells, which cost time for each.
#include <unordered_set>

#include "tiles/hashing/leaves.hpp"
#include "tiles/hashing/tree.hpp"
#include "tiles/store/measure.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::tiles {
namespace {

constexpr int kGroupLevel = std::countr_zero(Word{kGroupSide});
constexpr std::size_t kBytesPerListedTile = sizeof(TileRows) + 96;
constexpr std::size_t kSquaresPerShare = 16;
constexpr Nanoseconds kTimeToDigestTile = 150ns;

// How far in from the near or far edge of a square, along an axis, its first live cell lies. All the
// squares that are nearest to that edge are followed down together.
Coord margin_of(const NodeTable& table, Square root, bool along_y, bool from_far_edge) {
  std::vector<Id> squares = {root.id};
  std::vector<Id> next;
  const auto take_half = [&](bool far_half) {
    next.clear();
    for (const Id id : squares) {
      for (int i = 0; i < 4; ++i) {
        const Id quarter = table.quarters(id)[i];
        if (quarter != kBlank && ((along_y ? i / 2 : i % 2) == 1) == far_half) next.push_back(quarter);
      }
    }
    return !next.empty();
  };
  Coord margin = 0;
  for (int level = root.level - 1; level >= kLeafLevel; --level) {
    if (!take_half(from_far_edge) && take_half(!from_far_edge)) margin += Coord{1} << level;
    std::ranges::sort(next);
    squares.assign(next.begin(), std::unique(next.begin(), next.end()));
  }
  Word live = 0;
  for (const Id id : squares) {
    for (int y = 0; y < kernel::kLeafSide; ++y) {
      const Word row = row_of(table.leaf(id), y);
      live |= along_y ? static_cast<Word>(row != 0) << y : row;
    }
  }
  return margin + (from_far_edge ? kernel::kLeafSide - 1 - highest_bit(live) : lowest_bit(live));
}

}  // namespace

Box Tree::bounds_of(Square root) const {
  if (root.id == kBlank) return {};
  const Box box = box_of_square(corner_of_root(root.level), root.level);
  return {box.left + margin_of(table_, root, false, false), box.top + margin_of(table_, root, true, false),
          box.right - margin_of(table_, root, false, true), box.bottom - margin_of(table_, root, true, true)};
}

Tree::Weight Tree::weigh(Square square) const {
  if (square.id == kBlank) return {};
  if (const auto known = weights_.find(square.id); known != weights_.end()) return known->second;
  Weight weight = {0, square.level == kTileLevel ? 1U : 0U};
  for (const Id quarter : table_.quarters(square.id)) {
    if (square.level > kTileLevel) {
      const Weight part = weigh({quarter, square.level - 1});
      weight = {weight.cells + part.cells, weight.squares + part.squares, weight.groups + part.groups};
    } else {
      for (const Word cells : table_.leaf(quarter))
        weight.cells += static_cast<unsigned>(cells == 0 ? 0 : std::popcount(cells));
    }
  }
  if (square.level <= kGroupLevel) weight.groups = 1;
  return weights_[square.id] = weight;
}

Summary Tree::summary() const {
  const std::scoped_lock lock(reading_);
  Summary summary = {0, bounds_of(root_)};
  summary.population = weigh(root_).cells;
  return summary;
}

std::size_t Tree::tile_count() const {
  const std::scoped_lock lock(reading_);
  return static_cast<std::size_t>(
      std::min<Population>(weigh(root_).squares, std::numeric_limits<std::size_t>::max()));
}

double Tree::group_count() const {
  const std::scoped_lock lock(reading_);
  return weigh(root_).groups;
}

double Tree::bytes_as_tiles() const {
  const std::scoped_lock lock(reading_);
  const Weight weight = weigh(root_);
  return TileMap::bytes_to_step(static_cast<double>(weight.squares), weight.groups);
}

TileRows Tree::rows_of(Id id) const { return tiles::rows_of(leaves_of(table_, table_.quarters(id))); }

// Calls visit(id, corner) for the live squares at kTileLevel, in all the squares for which enter() is true.
template <class Enter, class Visit>
void Tree::walk(Square square, Point corner, const Enter& enter, const Visit& visit) const {
  if (square.id == kBlank || !enter(square, box_of_square(corner, square.level))) return;
  if (square.level == kTileLevel) return visit(square.id, corner);
  for (int i = 0; i < 4; ++i)
    walk({table_.quarters(square.id)[i], square.level - 1}, corner_of_quarter(corner, square.level, i), enter,
         visit);
}

// The tree is cut into squares of one level, enough for each share to have several.
void Tree::share_squares(std::size_t share, std::size_t shares, const VisitSquare& visit) const {
  std::vector<PlacedSquare> squares = {{corner(), root_.id}};
  int level = root_.level;
  for (; level > kTileLevel && squares.size() <= kSquaresPerShare * (shares - 1); --level) {
    for (const PlacedSquare& square : std::exchange(squares, {})) {
      for (int i = 0; i < 4; ++i) {
        if (const Id quarter = table_.quarters(square.id)[i]; quarter != kBlank)
          squares.push_back({corner_of_quarter(square.corner, level, i), quarter});
      }
    }
  }
  for (std::size_t i = squares.size() * share / shares; i < squares.size() * (share + 1) / shares; ++i) {
    walk(
        {squares[i].id, level}, squares[i].corner, [](Square, const Box&) { return true; },
        [&](Id id, Point at) { visit(at, rows_of(id)); });
  }
}

void Tree::visit_quadtree(const QuadtreeVisitor& visitor) const {
  std::vector<std::vector<Id>> levels(root_.level + 1);
  levels.back() = {root_.id};
  for (int level = root_.level; level > kLeafLevel; --level) {
    std::unordered_set<Id> seen = {kBlank};
    for (const Id id : levels[level]) {
      for (const Id quarter : table_.quarters(id)) {
        if (seen.insert(quarter).second) levels[level - 1].push_back(quarter);
      }
    }
  }
  visitor.begin_level(kLeafLevel, levels[kLeafLevel].size());
  for (const Id id : levels[kLeafLevel]) visitor.leaf(table_.leaf(id));
  for (int level = kLeafLevel + 1; level <= root_.level; ++level) {
    std::vector<std::pair<Id, Id>> numbers = {{kBlank, 0}};
    for (const Id id : levels[level - 1]) numbers.emplace_back(id, static_cast<Id>(numbers.size()));
    std::ranges::sort(numbers);
    visitor.begin_level(level, levels[level].size());
    for (const Id id : levels[level]) {
      Quarters quarters = table_.quarters(id);
      for (Id& quarter : quarters)
        quarter = std::ranges::lower_bound(numbers, std::pair<Id, Id>(quarter, 0))->second;
      visitor.node(quarters);
    }
  }
}

std::uint64_t Tree::digest() const {
  const int shares = threads().size() == 1
                         ? 1
                         : threads().threads_for(kTimeToDigestTile * static_cast<double>(tile_count()));
  std::atomic<std::uint64_t> total = 0;
  threads().run(shares, [&](int share) {
    std::uint64_t sum = 0;
    share_squares(share, shares, [&](Point at, const TileRows& rows) { sum += digest_square(at, rows); });
    total += sum;
  });
  return total;
}

Id Tree::square_at(Point cell) const {
  if (!box_of_square(corner(), root_.level).contains(cell)) return kBlank;
  const Point offset = cell - corner();
  Id id = root_.id;
  for (int level = root_.level - 1; level >= kTileLevel; --level)
    id = table_.quarters(id)[(offset.y >> level & 1) * 2 + (offset.x >> level & 1)];
  return id;
}

const TileRows& Tree::cached_tile(Point tile) const {
  if (const auto known = tiles_.find(tile); known != tiles_.end()) return known->second;
  const Point first = tile_box(tile).corner();
  TileRows rows = rows_of(square_at(first + kCentre));
  std::shift_right(rows.begin(), rows.end(), 1);
  rows[0] = rows_of(square_at(first)).back();
  return rows == kBlankTile ? kBlankTile : tiles_[tile] = rows;
}

const TileRows& Tree::tile(Point tile) const {
  const std::scoped_lock lock(reading_);
  return cached_tile(tile);
}

std::vector<TileView> Tree::tiles_in(const Box& box) const {
  const std::scoped_lock lock(reading_);
  const Box wanted = box.overlap(kWholePlane);
  if (wanted.empty()) return {};
  Box area = tile_box({tile_of(wanted.left), tile_of(wanted.top)});
  area.include(tile_box({tile_of(wanted.right), tile_of(wanted.bottom)}));

  Population squares = 0;
  const auto count = [&](Square square, const Box& cells) {
    const bool is_counted = area.contains(cells) || (square.level == kTileLevel && area.meets(cells));
    if (is_counted) squares += weigh(square).squares;
    if (squares > options_.memory_limit / kBytesPerListedTile) throw MemoryLimitError();
    return !is_counted && area.meets(cells);
  };
  walk(root_, corner(), count, [](Id, Point) {});

  std::vector<TileView> views;
  const auto add = [&](Point tile) {
    if (!area.meets(tile_box(tile))) return;
    if (const TileRows& rows = cached_tile(tile); &rows != &kBlankTile) views.push_back({tile, &rows});
  };
  walk(
      root_, corner(), [&](Square, const Box& cells) { return area.meets(cells); },
      [&](Id, Point at) {
        add({tile_of(at.x), tile_of(at.y)});
        // The last row reaches into the tile below, which that square lists if it has any life.
        if (square_at(at + Point{0, kTileSide}) == kBlank) add({tile_of(at.x), tile_of(at.y) + 1});
      });
  std::ranges::sort(views, [](const TileView& a, const TileView& b) { return a.tile < b.tile; });
  return views;
}

}  // namespace tilelife::tiles
