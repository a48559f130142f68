#include "driver/analysis/catalogue.hpp"

#include <fmt/format.h>

#include "driver/formats/apgcode.hpp"
#include "driver/formats/known_patterns.hpp"
#include "driver/rules/rule_text.hpp"

namespace tilelife::driver {
namespace {

// Bounds the memory of an endless batch; the common shapes are soon learnt again.
constexpr std::size_t kMostCellsKnown = 200'000;
// An object with more cells than this is labelled oversized, as its code would be of no use.
constexpr std::size_t kMostCellsInCode = 5'000;

}  // namespace

std::string canonical_apgcode(const Cycle& cycle) {
  const char type = cycle.shift != Point{} ? 'q' : cycle.period() > 1 ? 'p' : 's';
  const std::size_t number = type == 's' ? cycle.phases[0].size() : cycle.phases.size();
  if (std::ranges::all_of(cycle.phases,
                          [](const CellList& phase) { return phase.size() > kMostCellsInCode; })) {
    return fmt::format("ov_{}{}", type, number);
  }
  std::string best;
  for (const CellList& phase : cycle.phases) {
    for (int turn = 0; turn < Orientation::kCount; ++turn) {
      CellList image = phase;
      for (Point& cell : image) cell = Orientation::numbered(turn).apply(cell, 0, 0);
      std::string text = wechsler_text(image);
      if (best.empty() || std::pair(text.size(), text) < std::pair(best.size(), best)) best = std::move(text);
    }
  }
  return fmt::format("x{}{}_{}", type, number, best);
}

std::size_t Catalogue::ShapeHash::operator()(const CellList& cells) const noexcept {
  std::uint64_t hash = 0;
  for (const Point cell : cells) hash = hash * 1'000'003 + static_cast<std::uint64_t>(cell.y * 1021 + cell.x);
  return hash;
}

Catalogue::Catalogue(const tiles::EngineOptions& engine) : scratch_({engine.kernel, 1}) {}

void Catalogue::begin_pattern(const tiles::Rule& rule) {
  const bool same_rule = rule.table() == scratch_.rule().table();
  if (same_rule && cells_known_ < kMostCellsKnown) return;
  known_.clear();
  cells_known_ = 0;
  if (same_rule) return;
  scratch_.set_rule({rule.table(), {}});
  isotropic_ = is_isotropic(rule.table());
}

std::optional<Cycle> Catalogue::follow(const CellList& cells, Coord longest) {
  scratch_.clear();
  for (const Point cell : cells) scratch_.set_cell(cell);
  for (Cycle cycle = {{cells}, {}, {}}; cycle.period() <= longest;) {
    scratch_.advance(1);
    CellList next = list_cells(scratch_.tiles());
    if (const std::optional<Point> shift = shift_between(cells, next)) {
      cycle.shift = *shift;
      return cycle;
    }
    cycle.phases.push_back(std::move(next));
  }
  return std::nullopt;
}

CensusEntry Catalogue::entry_for(const Cycle& cycle) const {
  CensusEntry entry = {canonical_apgcode(cycle), "", cycle.phases.size(), 1};
  if (scratch_.rule().table_from(0) == kernel::conway_table()) entry.name = common_name(entry.apgcode);
  return entry;
}

const Cycle* Catalogue::find(std::span<const Point> cells, Coord longest) {
  shape_.clear();
  for (const Point cell : cells) shape_.push_back(cell - cells[0]);
  if (const auto entry = known_.find(shape_); entry != known_.end())
    return entry->second.period() <= longest ? &entry->second : nullptr;

  std::optional<Cycle> cycle = follow(shape_, longest);
  if (!cycle) return nullptr;
  if (isotropic_) {
    const std::vector<CellList> parts = separate_objects(*cycle, scratch_.rule().table_from(0));
    for (const CellList& part : parts) {
      const std::optional<Cycle> alone = parts.size() == 1 ? cycle : follow(part, cycle->period());
      if (!alone) throw std::logic_error("an object that was split off does not recur");
      cycle->objects.push_back(entry_for(*alone));
    }
  }
  for (const CellList& phase : cycle->phases) cells_known_ += phase.size();
  return &known_.emplace(shape_, std::move(*cycle)).first->second;
}

}  // namespace tilelife::driver
