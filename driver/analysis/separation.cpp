// Objects that merely lie close are told apart in two steps. Cells that touch, in one generation or
// from one to the next, belong together. Then, wherever a group would cause a birth that only other
// groups' cells prevent, it is joined with as few of them as will do.
#include <map>
#include <numeric>
#include <set>

#include "driver/analysis/cycle.hpp"

namespace tilelife::driver {
namespace {

// The groups around a cell that is dead and stays dead, with their bits in its block.
using Crowd = std::map<std::size_t, unsigned>;

// Finds the cells of a list that are near each of a series of places in reading order.
class NearbyCells {
 public:
  explicit NearbyCells(const CellList& cells) : cells_(cells) {}

  template <Coord kRange, class Visit>
  void visit(Point place, const Visit& visit) {
    for (Coord dy = -kRange; dy <= kRange; ++dy) {
      std::size_t i = firsts_[dy + kRange];
      const Point start = place + Point{-kRange, dy};
      while (i + kLeap < cells_.size() && cells_[i + kLeap] < start) i += kLeap;
      while (i < cells_.size() && cells_[i] < start) ++i;
      firsts_[dy + kRange] = i;
      for (; i < cells_.size() && cells_[i].y == place.y + dy && cells_[i].x <= place.x + kRange; ++i)
        visit(i);
    }
  }

 private:
  static constexpr std::size_t kLeap = 8;

  const CellList& cells_;
  std::array<std::size_t, 2 * kInteractionRange + 1> firsts_{};  // by row
};

// A coarse map of whose cells are where, which spares most cells a closer look. Squares that share
// a slot only seem more mixed than they are.
class Territories {
 public:
  Territories(const CellList& cells, const std::vector<std::size_t>& groups)
      : owners_(std::bit_ceil(2 * cells.size()), kNobody) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      std::size_t& owner = owners_[slot_of(cells[i])];
      owner = owner == kNobody || owner == groups[i] ? groups[i] : kMixed;
    }
  }

  // The group that has all the cells within three of a place, if one is known to.
  [[nodiscard]] std::optional<std::size_t> sole_group_near(Point place) const {
    std::size_t least = kNobody;
    std::size_t most = 0;  // plus one, which makes nobody 0
    for (const Point corner : {Point{-3, -3}, Point{3, -3}, Point{-3, 3}, Point{3, 3}}) {
      const std::size_t owner = owners_[slot_of(place + corner)];
      least = std::min(least, owner);
      most = std::max(most, owner + 1);
    }
    return least + 1 == most && least < kMixed ? std::optional(least) : std::nullopt;
  }

 private:
  static constexpr std::size_t kNobody = ~std::size_t{0};
  static constexpr std::size_t kMixed = kNobody - 1;

  [[nodiscard]] std::size_t slot_of(Point cell) const {
    return static_cast<std::size_t>((cell.y >> 3) * 1'181 + (cell.x >> 3)) & (owners_.size() - 1);
  }

  std::vector<std::size_t> owners_;
};

// Goes through the phases holding two at a time. Every cell descends from one of phase 0, so a group
// goes by the number of its first cell there.
class Separator {
 public:
  Separator(const Cycle& cycle, const kernel::RuleTable& table)
      : cycle_(cycle),
        table_(table),
        now_(cycle.phase_at(0)),
        parents_(now_.size()),
        group_count_(now_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    groups_ = parents_;
    newborn_ = parents_;
  }

  std::vector<CellList> run() {
    for (Coord time = 1; time <= cycle_.period() && group_count_ > 1; ++time) step_to(time);
    // The cells of phase 0 have come round again.
    for (std::size_t i = 0; i < groups_.size() && group_count_ > 1; ++i) join(i, groups_[i]);
    // Joins that leave no choice come first, as they often settle the others.
    while (join_where_needed(true) || join_where_needed(false)) {
    }
    std::vector<CellList> objects(parents_.size());
    for (std::size_t i = 0; i < parents_.size(); ++i) objects[root(i)].push_back(cycle_.phase_at(0)[i]);
    std::erase(objects, CellList());
    return objects;
  }

 private:
  std::size_t root(std::size_t group) {
    while (parents_[group] != group) group = parents_[group] = parents_[parents_[group]];
    return group;
  }

  void join(std::size_t a, std::size_t b) {
    a = root(a);
    b = root(b);
    group_count_ -= a != b ? 1 : 0;
    parents_[std::max(a, b)] = std::min(a, b);
  }

  void step_to(Coord time) {
    CellList next = cycle_.phase_at(time);
    const Point offset = cycle_.offset_at(time);
    for (Point& cell : next) cell = cell + offset;
    meet_neighbours();
    note_crowds(next);
    pass_groups_to(next);
    now_ = std::move(next);
  }

  // Only a birth can bring two groups together, or near.
  void meet_neighbours() {
    NearbyCells nearby(now_);
    for (const std::size_t own : newborn_) {
      nearby.visit<kInteractionRange>(now_[own], [&](std::size_t other) {
        if (groups_[other] == groups_[own]) return;
        Box around_both = Box::at(now_[own], 1, 1).grown(1);
        if (around_both.contains(now_[other])) return join(groups_[own], groups_[other]);
        around_both = around_both.overlap(Box::at(now_[other], 1, 1).grown(1));
        for (Coord y = around_both.top; y <= around_both.bottom; ++y) {
          for (Coord x = around_both.left; x <= around_both.right; ++x) contested_.push_back({x, y});
        }
      });
    }
    std::sort(contested_.begin(), contested_.end());
    contested_.erase(std::unique(contested_.begin(), contested_.end()), contested_.end());
  }

  void note_crowds(const CellList& next) {
    NearbyCells nearby(now_);
    for (const Point place : std::exchange(contested_, {})) {
      Crowd crowd;
      nearby.visit<1>(place, [&](std::size_t i) {
        crowd[root(groups_[i])] |= kernel::neighbour_bit(now_[i].x - place.x, now_[i].y - place.y);
      });
      if (crowd.size() < 2 || std::binary_search(next.begin(), next.end(), place)) continue;
      contested_.push_back(place);
      if (const auto [kept, is_new] = distinct_crowds_.insert(std::move(crowd)); is_new)
        crowds_.push_back(&*kept);
    }
  }

  void pass_groups_to(const CellList& next) {
    std::vector<std::size_t> groups(next.size());
    NearbyCells nearby(now_);
    const Territories territories(now_, groups_);
    newborn_.clear();
    for (std::size_t i = 0, before = 0; i < next.size(); ++i) {
      if (const std::optional<std::size_t> sole = territories.sole_group_near(next[i])) {
        groups[i] = root(*sole);
        continue;
      }
      while (before + 1 < now_.size() && now_[before] < next[i]) ++before;
      std::optional<std::size_t> group;
      if (now_[before] != next[i]) {
        newborn_.push_back(i);
        nearby.visit<1>(next[i], [&](std::size_t parent) {
          if (group && *group != groups_[parent]) join(*group, groups_[parent]);
          group = groups_[parent];
        });
      }
      groups[i] = root(group.value_or(groups_[before]));
    }
    groups_ = std::move(groups);
  }

  bool join_where_needed(bool only_without_choice) {
    bool joined = false;
    for (const Crowd* crowd : crowds_) {
      Crowd blocks;
      for (const auto& [group, bits] : *crowd) blocks[root(group)] |= bits;
      const auto culprit =
          std::ranges::find_if(blocks, [this](const auto& group) { return table_[group.second]; });
      if (culprit == blocks.end() || (only_without_choice && blocks.size() > 2)) continue;
      const auto is_other = [&](const auto& group) { return group.first != culprit->first; };
      auto partner = std::ranges::find_if(blocks, [&](const auto& group) {
        return is_other(group) && !table_[group.second | culprit->second];
      });
      if (partner == blocks.end()) partner = std::ranges::find_if(blocks, is_other);
      if (partner == blocks.end()) throw std::logic_error("a cycle does not follow its rule");
      join(culprit->first, partner->first);
      if (!only_without_choice) return true;
      joined = true;
    }
    return joined;
  }

  const Cycle& cycle_;
  const kernel::RuleTable& table_;
  CellList now_;
  std::vector<std::size_t> groups_;   // of each cell now
  std::vector<std::size_t> newborn_;  // the cells just born that may be near another group
  CellList contested_;                // places that may have two groups around them
  std::vector<std::size_t> parents_;  // a forest of the groups that have been joined
  std::size_t group_count_;
  std::set<Crowd> distinct_crowds_;
  std::vector<const Crowd*> crowds_;  // in the order seen
};

}  // namespace

std::vector<CellList> separate_objects(const Cycle& cycle, const kernel::RuleTable& table) {
  return Separator(cycle, table).run();
}

}  // namespace tilelife::driver
