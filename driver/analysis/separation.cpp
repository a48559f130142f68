// Objects that merely lie close are told apart in two steps. Cells that touch, in one generation or
// from one to the next, belong together. Then, wherever a group would cause a birth that only other
// groups' cells prevent, it is joined with as few of them as will do.
#include <map>

#include "driver/analysis/cycle.hpp"

namespace tilelife::driver {
namespace {

// The live cells around a cell that is dead and stays dead: their numbers, and their bits in its block.
using Crowd = std::vector<std::pair<std::size_t, unsigned>>;

class Separator {
 public:
  Separator(const Cycle& cycle, const kernel::RuleTable& table)
      : cycle_(cycle), table_(table), sets_(number_cells()) {}

  std::vector<CellList> run() {
    for (Coord phase = 0; phase < cycle_.period(); ++phase) link_phase(phase);
    // Joins that leave no choice come first, as they often settle the others.
    while (join_where_needed(true) || join_where_needed(false)) {
    }
    std::map<std::size_t, CellList> objects;
    for (std::size_t i = 0; i < cycle_.phases[0].size(); ++i)
      objects[sets_.find(i)].push_back(cycle_.phases[0][i]);
    std::vector<CellList> lists;
    lists.reserve(objects.size());
    for (auto& [root, cells] : objects) lists.push_back(std::move(cells));
    return lists;
  }

 private:
  std::size_t number_cells() {
    std::size_t count = 0;
    for (const CellList& phase : cycle_.phases)
      first_numbers_.push_back(std::exchange(count, count + phase.size()));
    return count;
  }

  [[nodiscard]] std::optional<std::size_t> number_of(Coord time, Point cell) const {
    const CellList& cells = cycle_.phase_at(time);
    cell = cell - cycle_.offset_at(time);
    const auto found = std::lower_bound(cells.begin(), cells.end(), cell);
    if (found == cells.end() || *found != cell) return std::nullopt;
    return first_numbers_[time % cycle_.period()] + static_cast<std::size_t>(found - cells.begin());
  }

  void link_phase(Coord phase) {
    std::map<Point, Crowd> crowds;
    std::size_t number = first_numbers_[phase];
    for (const Point cell : cycle_.phases[phase]) {
      for (int i = 0; i < kernel::kBlockCells; ++i) {
        crowds[cell - Point{i % 3 - 1, i / 3 - 1}].emplace_back(number,
                                                                kernel::block_bit(i % 3 - 1, i / 3 - 1));
      }
      ++number;
    }
    for (auto& [place, crowd] : crowds) {
      const std::optional<std::size_t> now = number_of(phase, place);
      const std::optional<std::size_t> next = number_of(phase + 1, place);
      for (const auto& [neighbour, bit] : crowd) {
        if (now) sets_.join(neighbour, *now);
        if (next) sets_.join(neighbour, *next);
      }
      if (!now && !next && crowd.size() > 1) crowds_.push_back(std::move(crowd));
    }
  }

  bool join_where_needed(bool only_without_choice) {
    bool joined = false;
    for (const Crowd& crowd : crowds_) {
      std::map<std::size_t, unsigned> blocks;
      for (const auto& [number, bit] : crowd) blocks[sets_.find(number)] |= bit;
      const auto culprit =
          std::ranges::find_if(blocks, [this](const auto& group) { return table_[group.second]; });
      if (culprit == blocks.end() || (only_without_choice && blocks.size() > 2)) continue;
      const auto is_other = [&](const auto& group) { return group.first != culprit->first; };
      auto partner = std::ranges::find_if(blocks, [&](const auto& group) {
        return is_other(group) && !table_[group.second | culprit->second];
      });
      if (partner == blocks.end()) partner = std::ranges::find_if(blocks, is_other);
      if (partner == blocks.end()) throw std::logic_error("a cycle does not follow its rule");
      sets_.join(culprit->first, partner->first);
      if (!only_without_choice) return true;
      joined = true;
    }
    return joined;
  }

  const Cycle& cycle_;
  const kernel::RuleTable& table_;
  std::vector<std::size_t> first_numbers_;  // cells are numbered through all phases
  DisjointSets sets_;
  std::vector<Crowd> crowds_;
};

}  // namespace

std::vector<CellList> separate_objects(const Cycle& cycle, const kernel::RuleTable& table) {
  return Separator(cycle, table).run();
}

}  // namespace tilelife::driver
