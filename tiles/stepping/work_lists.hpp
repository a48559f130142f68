#pragma once

#include <atomic>
#include <utility>
#include <vector>

#include "tiles/stepping/pass.hpp"
#include "tiles/store/joins.hpp"

namespace tilelife::tiles {

// One worker's share of the scheduling. A worker begins a pass with the groups that it listed itself, whose
// tiles are in its cache, and then helps a few others.
struct WorkLists {
  // The groups of the pass `opened`, and how many have been taken.
  alignas(64) std::vector<Group*> current;
  std::atomic<std::uint64_t> opened = 0;
  std::atomic<std::size_t> taken = 0;

  // What the owner alone writes during the pass.
  alignas(64) std::vector<Group*> next;
  std::vector<Point> missing;  // keys of groups that a change has reached but that do not exist
  WindowWork stepped;
  bool out_of_range = false;  // some missing group lies beyond the coordinates
  std::vector<Group*> idle;   // groups that were seen with no tiles and no work
  std::vector<JoinMarks> join_marks;

  // Lists a group for a pass, unless some thread has, or it is in a sheet.
  void enlist(Group& group, std::uint64_t pass) {
    if (!group.in_sheet && group.listed_for.load(std::memory_order_relaxed) != pass &&
        group.listed_for.exchange(pass, std::memory_order_relaxed) != pass) {
      next.push_back(&group);
    }
  }

  void create_missing_groups(GroupStore& store, int thread, std::uint64_t pass) {
    if (missing.empty() || out_of_range) return;
    for (const Point key : missing) {
      if (Group* group = store.create(thread, key)) enlist(*group, pass);
    }
    missing.clear();
  }

  // They can be listed again, even for the same pass.
  void drop_groups_in_sheets() {
    for (Group* group : next) {
      if (group->in_sheet) group->listed_for.store(0, std::memory_order_relaxed);
    }
    std::erase_if(next, std::mem_fn(&Group::in_sheet));
  }

  // Calls wake(neighbour) for each neighbour within a block of these changes, and notes the ones
  // that have to be created first.
  template <class Wake>
  void reach_neighbours(const Group& group, const BlockMasks& changes, const Box& grid, const Wake& wake) {
    const Word low = 1;
    const Word high = low << (kBlocksPerGroupSide - 1);
    if (((changes.columns | changes.rows) & (low | high)) == 0) return;
    const auto sides = [&](Word bits) {
      return static_cast<Word>((bits & low) != 0) | 2 | static_cast<Word>((bits & high) != 0) << 2;
    };
    const Word across = sides(changes.columns);
    const Word down = sides(changes.rows);
    const Word directions = (across * (down & 1)) | (across << 3) | ((across * (down >> 2)) << 6);
    for_each_bit(directions & ~(Word{1} << kSelf), [&](int direction) {
      if (Group* neighbour = group.neighbours[direction]; neighbour != &empty_group) {
        wake(*neighbour);
      } else if (const Point key = group.key + offset_of(direction); group_box(key).meets(grid)) {
        missing.push_back(key);
        out_of_range = out_of_range || !kWholePlane.contains(group_box(key));
      }
    });
  }

  // Notes what a group's changes mean across the joins of the grid, once they are all known.
  void reach_across_joins(const Group& group, int buffer, const Topology& grid, const GroupStore& store) {
    const std::size_t first = join_marks.size();
    find_join_marks(grid, group, buffer, join_marks);
    for (const JoinMarks& marks : std::span(join_marks).subspan(first)) {
      if (&store.find(marks.group) == &empty_group) missing.push_back(marks.group);
    }
  }
};

}  // namespace tilelife::tiles
