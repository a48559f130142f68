#pragma once

#include <unordered_map>

#include "driver/analysis/cells/cell_list.hpp"
#include "driver/support/pinned.hpp"

namespace tilelife::driver {

// Live cells in groups, followed from one generation to the next. Every cell descends from one of the
// first generation, so a group goes by the number of its first cell there, counting from 1.
class GroupMap : Pinned {
 public:
  using Group = std::uint32_t;
  using Block = std::array<Group, 9>;  // in reading order; 0 for a dead cell

  // Each cell is a group at first.
  explicit GroupMap(const CellList& cells);

  [[nodiscard]] std::size_t group_count() const { return group_count_; }
  Group root(Group group) {
    while (parents_[group] != group) group = parents_[group] = parents_[parents_[group]];
    return group;
  }
  void join(Group a, Group b);
  // Joins the live cells of the block around a place, and returns their group.
  Group join_around(Point place);

  Group at(Point cell);
  Block block_around(Point place);
  bool has_two_groups_in_range(Point place) {
    return sole_group_in(Box::at(place, 1, 1).grown(kInteractionRange)) == kSeveral;
  }

  // A newborn cell joins the groups of its parents. Returns at least those cells that changed and are in
  // range of two groups.
  std::vector<Point> step_to(const CellSource& next);

 private:
  static constexpr Group kSeveral = ~Group{0};

  struct Tile {
    TileRows live{};
    const TileRows* next = &tiles::kBlankTile;  // during a step
    Group owner = 0;                            // of all its live cells, which then need no numbers
    std::array<std::unique_ptr<std::array<Group, kTileSide>>, kTileSide> numbers;

    [[nodiscard]] Group number_at(int x, int y) const { return owner != 0 ? owner : (*numbers[y])[x]; }
    void number(int y, Word cells, Group group);
  };
  struct Births {
    Tile* tile;
    int y;
    Word cells;
    Group group;
  };

  Tile* find(Point tile);
  template <class Visit>
  void for_each_in(const Box& box, bool every_cell, const Visit& visit);
  // 0 if there is none, or else kSeveral.
  Group sole_group_in(const Box& box);
  void follow_changes(Tile& tile, Point corner, Box part, std::vector<Point>& contested);

  std::vector<Births> births_;  // of the present step
  std::vector<Group> parents_;  // a forest of the groups that have been joined
  std::size_t group_count_;
  std::unordered_map<Point, Tile, tiles::PointHash> tiles_;
  // Most look-ups are of the tile before.
  Point last_key_;
  Tile* last_tile_ = nullptr;
};

}  // namespace tilelife::driver
