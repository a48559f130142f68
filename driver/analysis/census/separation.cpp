// Objects that merely lie close are told apart in two steps. Cells that touch, in one generation or
// from one to the next, belong together. Then, wherever a group would cause a birth that only other
// groups' cells prevent, it is joined with as few of them as will do.
#include <map>
#include <set>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/census/group_map.hpp"
#include "driver/analysis/census/shape.hpp"

namespace tilelife::driver {
namespace {

using Group = GroupMap::Group;
// The groups around a cell that is dead and stays dead, with their bits in its block.
using Crowd = std::map<Group, unsigned>;

// Looks only where cells change.
class Separator {
 public:
  Separator(const CellList& cells, Engine& engine)
      : engine_(engine), table_(engine.rule().table_from(0)), groups_(cells), changed_(cells) {
    engine.load(pattern_of(cells, engine.rule()));
  }

  // Stops early, with false, once all the cells are one group.
  bool run(Coord generations) {
    for (; generations > 0 && groups_.group_count() > 1; --generations) {
      meet_neighbours();
      if (groups_.group_count() > 1) note_crowds(contested_places());
      if (groups_.group_count() == 1) break;
      advance_or_throw(engine_, 1);
      changed_ = groups_.step_to(engine_);
    }
    return groups_.group_count() > 1;
  }

  // For cells that have come round again.
  void join_with_ancestors(const CellList& cells) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      groups_.join(static_cast<Group>(i + 1), groups_.at(cells[i]));
  }

  // Sorts the engine's cells by group, and moves them back by `shift`.
  std::vector<CellList> parts(const CellList& cells, Point shift) {
    // Joins that leave no choice come first, as they often settle the others.
    while (join_where_needed(true) || join_where_needed(false)) {
    }
    std::map<Group, CellList> by_group;
    for (const Point cell : cells) by_group[groups_.at(cell)].push_back(cell - shift);
    std::vector<CellList> lists;
    lists.reserve(by_group.size());
    for (auto& [group, list] : by_group) lists.push_back(std::move(list));
    return lists;
  }

  [[nodiscard]] bool had_choice() const { return had_choice_; }

 private:
  void meet_neighbours() {
    for (const Point cell : changed_) {
      if (groups_.at(cell) != 0) groups_.join_around(cell);
    }
  }

  // Those whose crowds may have changed, in reading order.
  CellList contested_places() {
    CellList contested;
    for (const Point cell : changed_) {
      if (!groups_.has_two_groups_in_range(cell)) continue;
      for (int i = 0; i < 9; ++i) {
        const Point place = cell + Point{i % 3 - 1, i / 3 - 1};
        if (groups_.at(place) == 0) contested.push_back(place);
      }
    }
    std::sort(contested.begin(), contested.end());
    contested.erase(std::unique(contested.begin(), contested.end()), contested.end());
    return contested;
  }

  // Two groups leave no choice, and are joined at once if need be.
  void note_crowds(const CellList& contested) {
    for (const Point place : contested) {
      const GroupMap::Block block = groups_.block_around(place);
      const Group last = std::ranges::max(block);
      if (std::ranges::all_of(block, [last](Group group) { return group == 0 || group == last; })) continue;
      Crowd crowd;
      unsigned all_bits = 0;
      for (int i = 0; i < 9; ++i) {
        if (block[i] != 0) all_bits |= crowd[block[i]] |= kernel::neighbour_bit(i % 3 - 1, i / 3 - 1);
      }
      if (table_[all_bits]) continue;
      if (crowd.size() == 2) {
        const auto& [one, other] = std::tie(*crowd.begin(), *crowd.rbegin());
        if (table_[one.second] || table_[other.second]) groups_.join(one.first, other.first);
      } else if (const auto [kept, is_new] = distinct_crowds_.insert(std::move(crowd)); is_new) {
        crowds_.push_back(&*kept);
      }
    }
  }

  bool join_where_needed(bool only_without_choice) {
    bool joined = false;
    for (const Crowd* crowd : crowds_) {
      Crowd blocks;
      for (const auto& [group, bits] : *crowd) blocks[groups_.root(group)] |= bits;
      const auto culprit =
          std::ranges::find_if(blocks, [this](const auto& group) { return table_[group.second]; });
      if (culprit == blocks.end() || (only_without_choice && blocks.size() > 2)) continue;
      const auto is_other = [&](const auto& group) { return group.first != culprit->first; };
      auto partner = std::ranges::find_if(blocks, [&](const auto& group) {
        return is_other(group) && !table_[group.second | culprit->second];
      });
      if (partner == blocks.end()) partner = std::ranges::find_if(blocks, is_other);
      if (partner == blocks.end()) throw std::logic_error("a cycle does not follow its rule");
      groups_.join(culprit->first, partner->first);
      if (!only_without_choice) return had_choice_ = true;
      joined = true;
    }
    return joined;
  }

  Engine& engine_;
  kernel::RuleTable table_;
  GroupMap groups_;
  std::vector<Point> changed_;  // in the last step
  std::set<Crowd> distinct_crowds_;
  std::vector<const Crowd*> crowds_;  // in the order seen
  bool had_choice_ = false;
};

}  // namespace

std::vector<CellList> separate_objects(const CellList& cells, Motion motion, Engine& scratch,
                                       bool* had_choice) {
  Separator separator(cells, scratch);
  if (!separator.run(motion.period)) return {cells};
  const CellList again = moved(cells, motion.shift);
  separator.join_with_ancestors(again);
  std::vector<CellList> parts = separator.parts(again, motion.shift);
  if (had_choice != nullptr) *had_choice = separator.had_choice();
  return parts;
}

std::vector<CellList> separate_descendants(const CellList& cells, Coord span, Engine& scratch) {
  Separator separator(cells, scratch);
  if (separator.run(span)) return separator.parts(list_cells(scratch), {});
  advance_or_throw(scratch, static_cast<Generation>(span) - scratch.generation());
  return {list_cells(scratch)};
}

}  // namespace tilelife::driver
