// Objects that merely lie close are told apart in two steps. Cells that touch, in one generation or
// from one to the next, belong together. Then, wherever a group would cause a birth that only other
// groups' cells prevent, it is joined with as few of them as will do.
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/census/shape.hpp"

namespace tilelife::driver {
namespace {

using tiles::tile_of;
using tiles::within_tile;

// Every cell descends from one of the first generation, so a group goes by the number of its first cell
// there, counting from 1.
using Group = std::uint32_t;
constexpr Group kSeveralGroups = ~Group{0};

Box places_near(Point place, Coord range) { return Box::at(place, 1, 1).grown(range); }

// Live cells in groups, followed from one generation to the next.
class GroupMap {
 public:
  // Each cell is a group at first.
  explicit GroupMap(const CellList& cells) : parents_(cells.size() + 1), count_(cells.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (Group group = 0; const Point cell : cells)
      tiles_[{tile_of(cell.x), tile_of(cell.y)}].flip(within_tile(cell.y), Word{1} << within_tile(cell.x),
                                                      ++group);
    last_ = tiles_.end();
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  Group root(Group group) {
    while (parents_[group] != group) group = parents_[group] = parents_[parents_[group]];
    return group;
  }

  Group join(Group a, Group b) {
    a = root(a);
    b = root(b);
    count_ -= a != b ? 1 : 0;
    return parents_[std::max(a, b)] = std::min(a, b);
  }

  // Calls visit(cell, group) for the live cells in a box, for as long as that returns true.
  void for_each_in(const Box& box, const auto& visit) {
    for (Point key = {0, tile_of(box.top)}; key.y <= tile_of(box.bottom); ++key.y) {
      for (key.x = tile_of(box.left); key.x <= tile_of(box.right); ++key.x) {
        if (last_ == tiles_.end() || last_->first != key) last_ = tiles_.find(key);
        if (last_ == tiles_.end()) continue;
        const Tile& tile = last_->second;
        const Point corner = tiles::tile_box(key).corner();
        const Box part = box.overlap(tiles::tile_box(key)).moved(Point{} - corner);
        const Word columns = tiles::bit_range(part.left, part.right);
        for (Coord y = part.top; y <= part.bottom; ++y) {
          for (Word cells = tile.live[y] & columns; cells != 0; cells &= cells - 1) {
            const int x = tiles::lowest_bit(cells);
            if (!visit(corner + Point{x, y}, root(tile.groups[y][x]))) return;
          }
        }
      }
    }
  }

  // 0 if there is none, or else kSeveralGroups.
  Group sole_group_in(const Box& box) {
    Group sole = 0;
    for_each_in(box, [&](Point, Group group) {
      sole = sole == 0 || sole == group ? group : kSeveralGroups;
      return sole != kSeveralGroups;
    });
    return sole;
  }
  Group at(Point cell) { return sole_group_in(places_near(cell, 0)); }

  // Joins the live cells of the block around a place, and returns their group.
  Group join_around(Point place) {
    Group joined = 0;
    for_each_in(places_near(place, 1), [&](Point, Group group) {
      joined = joined == 0 || joined == group ? group : join(joined, group);
      return true;
    });
    return joined;
  }

  // A newborn cell joins the groups of its parents. Returns at least those cells that changed and are in
  // range of two groups.
  std::vector<Point> step_to(const CellSource& next) {
    for (const TileView& view : next.tiles()) tiles_.try_emplace(view.tile);
    last_ = tiles_.end();
    for (auto& [key, tile] : tiles_) {
      TileRows changed = next.tile(key);
      if (changed == tile.live) continue;
      Word rows = 0;
      for (int y = 0; y < kTileSide; ++y) rows |= static_cast<Word>((changed[y] ^= tile.live[y]) != 0) << y;
      follow_changes(tile, tiles::tile_box(key).corner(), changed, rows);
    }
    for (const auto& [tile, y, cells, group] : flips_) tile->flip(y, cells, group);
    flips_.clear();
    std::erase_if(tiles_, [](const auto& entry) { return entry.second.live == tiles::kBlankTile; });
    last_ = tiles_.end();
    return std::exchange(contested_, {});
  }

 private:
  struct Tile {
    TileRows live{};
    std::array<std::vector<Group>, kTileSide> groups;  // a row is empty until a cell lives in it

    void flip(int y, Word cells, Group group) {
      groups[y].resize(kTileSide);
      for_each_bit(cells, [&](int x) { groups[y][x] = group; });
      live[y] ^= cells;
    }
  };

  // Most changes are far from any second group, and need no look one by one. So the rows that change are
  // halved until one group alone can reach them. A cell in range may be born to parents that are not.
  void follow_changes(Tile& tile, Point corner, const TileRows& changed, Word rows) {
    Word columns = 0;
    for_each_bit(rows, [&](int y) { columns |= changed[y]; });
    const Box box = tiles::box_of_masks({}, columns, rows);
    if (const Group sole = sole_group_in(box.moved(corner).grown(kInteractionRange + 1));
        sole != kSeveralGroups) {
      for_each_bit(rows, [&](int y) { flips_.emplace_back(&tile, y, changed[y], sole); });
    } else if (box.height() > 1) {
      const Word upper_half = tiles::bit_range(box.top, (box.top + box.bottom) / 2);
      follow_changes(tile, corner, changed, rows & upper_half);
      follow_changes(tile, corner, changed, rows & ~upper_half);
    } else {
      for_each_bit(columns, [&](int x) {
        const Point cell = contested_.emplace_back(corner + Point{x, box.top});
        flips_.emplace_back(&tile, box.top, Word{1} << x, join_around(cell));
      });
    }
  }

  std::vector<Group> parents_;  // a forest of the groups that have been joined
  std::size_t count_;
  std::unordered_map<Point, Tile, tiles::PointHash> tiles_;
  decltype(tiles_)::iterator last_;  // most look-ups are of the tile before
  // Of the present step.
  std::vector<std::tuple<Tile*, int, Word, Group>> flips_;
  std::vector<Point> contested_;
};

// The groups around a cell that is dead and stays dead, with their bits in its block.
using Crowd = std::map<Group, unsigned>;

struct Separator {
  Separator(const CellList& cells, Engine& scratch) : engine(scratch), groups(cells) {
    engine.load(pattern_of(cells, engine.rule()));
  }

  // Stops early, with false, once all the cells are one group. It looks only where cells change, which at
  // first is everywhere.
  bool run(std::vector<Point> changed, Coord generations) {
    for (; generations > 0 && groups.count() > 1; --generations) {
      for (const Point cell : changed) {
        if (groups.at(cell) != 0) groups.join_around(cell);
      }
      if (groups.count() > 1)
        std::ranges::for_each(contested_places(changed), [this](Point place) { note_crowd(place); });
      if (groups.count() == 1) break;
      advance_or_throw(engine, 1);
      changed = groups.step_to(engine);
    }
    return groups.count() > 1;
  }

  // Those whose crowds may have changed, in reading order.
  std::set<Point> contested_places(const std::vector<Point>& changed) {
    std::set<Point> contested;
    for (const Point cell : changed) {
      if (groups.sole_group_in(places_near(cell, kInteractionRange)) != kSeveralGroups) continue;
      for (int i = 0; i < 9; ++i) {
        const Point place = cell + Point{i % 3 - 1, i / 3 - 1};
        if (groups.sole_group_in(places_near(place, 1)) == kSeveralGroups) contested.insert(place);
      }
    }
    return contested;
  }

  // Two groups leave no choice, and are joined at once if need be.
  void note_crowd(Point place) {
    Crowd crowd;
    unsigned all_bits = 0;
    groups.for_each_in(places_near(place, 1), [&](Point cell, Group group) {
      all_bits |= crowd[group] |=
          kernel::neighbour_bit(static_cast<int>(cell.x - place.x), static_cast<int>(cell.y - place.y));
      return true;
    });
    if (crowd.size() < 2 || gives_birth(all_bits)) return;
    if (crowd.size() == 2) {
      const auto& [one, other] = std::tie(*crowd.begin(), *crowd.rbegin());
      if (gives_birth(one.second) || gives_birth(other.second)) groups.join(one.first, other.first);
    } else if (const auto [kept, is_new] = distinct_crowds.insert(std::move(crowd)); is_new) {
      crowds.push_back(&*kept);
    }
  }

  bool join_where_needed(bool only_without_choice) {
    bool joined = false;
    for (const Crowd* crowd : crowds) {
      Crowd blocks;
      for (const auto& [group, bits] : *crowd) blocks[groups.root(group)] |= bits;
      const auto culprit =
          std::ranges::find_if(blocks, [this](const auto& group) { return gives_birth(group.second); });
      if (culprit == blocks.end() || (only_without_choice && blocks.size() > 2)) continue;
      const auto is_other = [&](const auto& group) { return group.first != culprit->first; };
      auto partner = std::ranges::find_if(blocks, [&](const auto& group) {
        return is_other(group) && !gives_birth(group.second | culprit->second);
      });
      if (partner == blocks.end()) partner = std::ranges::find_if(blocks, is_other);
      if (partner == blocks.end()) throw std::logic_error("a cycle does not follow its rule");
      groups.join(culprit->first, partner->first);
      if (!only_without_choice) return had_choice = true;
      joined = true;
    }
    return joined;
  }

  // Sorts the engine's cells by group, and moves them back by `shift`.
  std::vector<CellList> parts(const CellList& cells, Point shift) {
    // Joins that leave no choice come first, as they often settle the others.
    while (join_where_needed(true) || join_where_needed(false)) {
    }
    std::map<Group, CellList> by_group;
    for (const Point cell : cells) by_group[groups.at(cell)].push_back(cell - shift);
    std::vector<CellList> lists;
    lists.reserve(by_group.size());
    for (auto& [group, list] : by_group) lists.push_back(std::move(list));
    return lists;
  }

  [[nodiscard]] bool gives_birth(unsigned block) const { return engine.rule().table_from(0)[block]; }

  Engine& engine;
  GroupMap groups;
  std::set<Crowd> distinct_crowds;
  std::vector<const Crowd*> crowds;  // in the order seen
  bool had_choice = false;
};

}  // namespace

std::vector<CellList> separate_objects(const CellList& cells, Motion motion, Engine& scratch,
                                       bool* had_choice) {
  Separator separator(cells, scratch);
  if (!separator.run(cells, motion.period)) return {cells};
  // A cell that has come round again belongs with the one that it was.
  const CellList again = moved(cells, motion.shift);
  for (Group first = 0; const Point cell : again) separator.groups.join(++first, separator.groups.at(cell));
  std::vector<CellList> parts = separator.parts(again, motion.shift);
  if (had_choice != nullptr) *had_choice = separator.had_choice;
  return parts;
}

std::vector<CellList> separate_descendants(const CellList& cells, Coord span, Engine& scratch) {
  Separator separator(cells, scratch);
  if (separator.run(cells, span)) return separator.parts(list_cells(scratch), {});
  advance_or_throw(scratch, static_cast<Generation>(span) - scratch.generation());
  return {list_cells(scratch)};
}

}  // namespace tilelife::driver
