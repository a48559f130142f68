#include "driver/analysis/census/group_map.hpp"

#include <numeric>

namespace tilelife::driver {

using tiles::tile_of;
using tiles::within_tile;

GroupMap::GroupMap(const CellList& cells) : parents_(cells.size() + 1), group_count_(cells.size()) {
  std::iota(parents_.begin(), parents_.end(), 0);
  Group group = 0;
  for (const Point cell : cells) {
    Tile& tile = tiles_[{tile_of(cell.x), tile_of(cell.y)}];
    const Word bit = Word{1} << within_tile(cell.x);
    tile.live[within_tile(cell.y)] |= bit;
    tile.number(within_tile(cell.y), bit, ++group);
  }
}

void GroupMap::Tile::number(int y, Word cells, Group group) {
  if (cells != 0 && !numbers[y]) numbers[y] = std::make_unique<std::array<Group, kTileSide>>();
  for_each_bit(cells, [&](int x) { (*numbers[y])[x] = group; });
}

void GroupMap::join(Group a, Group b) {
  a = root(a);
  b = root(b);
  group_count_ -= a != b ? 1 : 0;
  parents_[std::max(a, b)] = std::min(a, b);
}

inline GroupMap::Tile* GroupMap::find(Point tile) {
  if (last_tile_ == nullptr || tile != last_key_) {
    const auto entry = tiles_.find(tile);
    last_key_ = tile;
    last_tile_ = entry == tiles_.end() ? nullptr : &entry->second;
  }
  return last_tile_;
}

// Gives each live cell with its number, which need not be a root, for as long as `visit` returns true. Unless
// `every_cell` is wanted, one stands for all that a tile's owner has.
template <class Visit>
void GroupMap::for_each_in(const Box& box, bool every_cell, const Visit& visit) {
  for (Point key = {0, tile_of(box.top)}; key.y <= tile_of(box.bottom); ++key.y) {
    for (key.x = tile_of(box.left); key.x <= tile_of(box.right); ++key.x) {
      const Tile* tile = find(key);
      if (tile == nullptr) continue;
      const Point corner = tiles::tile_box(key).corner();
      const Box part = box.overlap(tiles::tile_box(key)).moved(Point{} - corner);
      const Word columns = tiles::bit_range(part.left, part.right);
      for (auto y = static_cast<int>(part.top); y <= part.bottom; ++y) {
        for (Word cells = tile->live[y] & columns; cells != 0; cells &= cells - 1) {
          const int x = tiles::lowest_bit(cells);
          if (!visit(corner + Point{x, y}, tile->number_at(x, y))) return;
          if (!every_cell && tile->owner != 0) {
            y = kTileSide;
            break;
          }
        }
      }
    }
  }
}

GroupMap::Group GroupMap::sole_group_in(const Box& box) {
  Group sole = 0;
  for_each_in(box, false, [&](Point, Group number) {
    if (number != sole) sole = sole == 0 || sole == root(number) ? root(number) : kSeveral;
    return sole != kSeveral;
  });
  return sole;
}

GroupMap::Group GroupMap::at(Point cell) {
  const Tile* tile = find({tile_of(cell.x), tile_of(cell.y)});
  const int x = within_tile(cell.x);
  const int y = within_tile(cell.y);
  return tile != nullptr && (tile->live[y] >> x & 1) != 0 ? root(tile->number_at(x, y)) : 0;
}

GroupMap::Block GroupMap::block_around(Point place) {
  Block block{};
  for_each_in(Box::at(place, 1, 1).grown(1), true, [&](Point cell, Group number) {
    block[(cell.y - place.y + 1) * 3 + cell.x - place.x + 1] = root(number);
    return true;
  });
  return block;
}

GroupMap::Group GroupMap::join_around(Point place) {
  Group joined = 0;
  for_each_in(Box::at(place, 1, 1).grown(1), true, [&](Point, Group number) {
    if (joined != 0 && joined != number) join(joined, number);
    joined = number;
    return true;
  });
  return root(joined);
}

// Most changes are far from any second group, and need no look one by one. So a part of a tile is halved
// until one group alone can reach what changes there, or it is small.
void GroupMap::follow_changes(Tile& tile, Point corner, Box part, std::vector<Point>& contested) {
  constexpr Coord kSmallestSide = 3;
  const Word within = tiles::bit_range(part.left, part.right);
  const auto changes_in = [&](Coord y) { return (tile.live[y] ^ (*tile.next)[y]) & within; };
  Word columns = 0;
  Word rows = 0;
  for (Coord y = part.top; y <= part.bottom; ++y) {
    columns |= changes_in(y);
    rows |= static_cast<Word>(changes_in(y) != 0) << y;
  }
  if (rows == 0) return;
  part = tiles::box_of_masks({}, columns, rows);
  // A cell in range may be born to parents that are not.
  const Group sole = sole_group_in(part.moved(corner).grown(kInteractionRange + 1));
  if (sole == kSeveral && std::max(part.width(), part.height()) > kSmallestSide) {
    Box rest = part;
    if (part.width() > part.height()) {
      rest.left = (part.right = (part.left + part.right) / 2) + 1;
    } else {
      rest.top = (part.bottom = (part.top + part.bottom) / 2) + 1;
    }
    follow_changes(tile, corner, part, contested);
    follow_changes(tile, corner, rest, contested);
    return;
  }
  if (sole != kSeveral && sole == root(tile.owner)) return;
  for_each_bit(rows, [&](int y) {
    const Word born = changes_in(y) & ~tile.live[y];
    if (sole != kSeveral) return births_.push_back({&tile, y, born, sole});
    for_each_bit(changes_in(y), [&](int x) {
      const Point cell = contested.emplace_back(corner + Point{x, y});
      if ((born >> x & 1) != 0) births_.push_back({&tile, y, Word{1} << x, join_around(cell)});
    });
  });
}

std::vector<Point> GroupMap::step_to(const CellSource& next) {
  constexpr Generation kGenerationsPerTidying = 4;
  std::vector<Point> contested;
  std::vector<Tile*> changed;
  for (const auto& [key, rows] : next.tiles()) tiles_[key].next = rows;
  std::erase_if(tiles_, [](const auto& entry) {
    return entry.second.next == &tiles::kBlankTile && entry.second.live == tiles::kBlankTile;
  });
  last_tile_ = nullptr;
  for (auto& [key, tile] : tiles_) {
    if (*tile.next == tile.live) {
      tile.next = &tiles::kBlankTile;
    } else {
      changed.push_back(&tile);
      if (tile.owner == 0 && next.generation() % kGenerationsPerTidying == 1) {
        if (const Group sole = sole_group_in(tiles::tile_box(key)); sole != kSeveral) tile.owner = sole;
      }
      follow_changes(tile, tiles::tile_box(key).corner(), tiles::tile_box({}), contested);
    }
  }
  for (Tile* tile : changed) tile->live = *std::exchange(tile->next, &tiles::kBlankTile);
  for (const auto& [tile, y, cells, group] : births_) {
    if (tile->owner != 0 && root(tile->owner) != root(group)) {
      for (int row = 0; row < kTileSide; ++row) tile->number(row, tile->live[row], tile->owner);
      tile->owner = 0;
    }
    if (tile->owner == 0) tile->number(y, cells, group);
  }
  births_.clear();
  return contested;
}

}  // namespace tilelife::driver
