#pragma once

#include <unordered_map>

#include "driver/analysis/cycle.hpp"
#include "driver/analysis/fate.hpp"

namespace tilelife::driver {

// Finds out how shapes behave alone on the plane, and remembers, since ash is made of few.
class CycleCache {
 public:
  explicit CycleCache(const tiles::EngineOptions& options);

  // Cycles already handed out become invalid.
  void begin_pattern(const tiles::Rule& rule);

  // Whether the rule lets objects have canonical apgcodes.
  [[nodiscard]] bool names_objects() const { return isotropic_; }
  // Empty if it has none under this rule.
  [[nodiscard]] std::string_view name_of(std::string_view apgcode) const;

  // The cycle of these cells, with the first of them at the origin; null if it takes longer than `longest`.
  const Cycle* find(const CellList& cells, Coord longest);

  // The objects that a cycle consists of.
  const std::vector<CensusEntry>& objects_in(const Cycle& cycle) { return split(cycle).objects; }
  // Whether another of its phases might be split in another way.
  bool split_had_choice(const Cycle& cycle) { return split(cycle).had_choice; }
  // Cycles that make up these cells, and run for `span` generations as each would alone; empty if there are
  // none.
  std::optional<std::vector<Piece>> pieces_among(const CellList& cells, Coord span);

  [[nodiscard]] const tiles::EngineOptions& options() const { return scratch_->options(); }

 private:
  struct ShapeHash {
    std::size_t operator()(const CellList& cells) const noexcept { return shape_hash(cells); }
  };

  struct Split {
    std::vector<CensusEntry> objects;
    bool had_choice = false;
  };

  const Split& split(const Cycle& cycle);
  const std::string& apgcode_of(const Cycle& object);

  std::unique_ptr<Engine> scratch_;
  bool isotropic_ = true;
  std::unordered_map<CellList, Cycle, ShapeHash> known_;
  std::unordered_map<const Cycle*, Split> splits_;
  std::unordered_map<const Cycle*, std::string> apgcodes_;
  std::size_t cells_known_ = 0;
  CellList shape_;
};

}  // namespace tilelife::driver
