#include "driver/analysis/cycle_cache.hpp"

#include "driver/analysis/separation.hpp"
#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

// Bounds the memory of an endless batch; the common shapes are soon learnt again.
constexpr std::size_t kMostCellsKnown = 200'000;

}  // namespace

CycleCache::CycleCache(const tiles::EngineOptions& options)
    : scratch_(tiles::make_engine(
          {options.kernel, 1, options.memory_limit, options.coasting, options.interrupt})) {}

void CycleCache::begin_pattern(const tiles::Rule& rule) {
  const bool same_rule = rule.table() == scratch_->rule().table();
  if (same_rule && cells_known_ < kMostCellsKnown) return;
  splits_.clear();
  apgcodes_.clear();
  known_.clear();
  cells_known_ = 0;
  if (same_rule) return;
  const bool isotropic = is_isotropic(rule.table());
  scratch_->load(pattern_of({}, rule.on({})));
  isotropic_ = isotropic;
}

const Cycle* CycleCache::find(const CellList& cells, Coord longest) {
  shape_.clear();
  for (const Point cell : cells) shape_.push_back(cell - cells[0]);
  if (const auto entry = known_.find(shape_); entry != known_.end())
    return entry->second.period() <= longest ? &entry->second : nullptr;

  std::optional<Cycle> cycle = Cycle::follow(shape_, longest, *scratch_);
  if (!cycle) return nullptr;
  cells_known_ += cycle->cells_kept() + static_cast<std::size_t>(cycle->period());
  return &known_.emplace(shape_, std::move(*cycle)).first->second;
}

// The parts are told apart at the end of the span, when sparks have died, and then run backwards.
std::optional<std::vector<Piece>> CycleCache::pieces_among(const CellList& cells, Coord span) {
  std::vector<Piece> pieces;
  if (cells.empty()) return pieces;
  CellList explained;
  for (const CellList& part : separate_descendants(cells, span, *scratch_)) {
    const Cycle* later = part.empty() ? nullptr : find(part, span);
    if (later == nullptr) return std::nullopt;
    const CellList piece = later->cells_at(-span, part[0]);
    pieces.push_back({find(piece, span), piece[0]});
    explained.insert(explained.end(), piece.begin(), piece.end());
  }
  std::sort(explained.begin(), explained.end());
  return explained == cells ? std::optional(std::move(pieces)) : std::nullopt;
}

std::string_view CycleCache::name_of(std::string_view apgcode) const {
  return scratch_->rule().table_from(0) == kernel::conway_table() ? common_name(apgcode) : "";
}

const CycleCache::Split& CycleCache::split(const Cycle& cycle) {
  if (const auto entry = splits_.find(&cycle); entry != splits_.end()) return entry->second;
  std::unordered_map<const Cycle*, std::uint64_t> counts;
  const tiles::Motion motion = {static_cast<Generation>(cycle.period()), cycle.shift()};
  Split result;
  for (const CellList& part : separate_objects(cycle.phase_at(0), motion, *scratch_, &result.had_choice))
    ++counts[find(part, cycle.period())];
  for (const auto& [object, count] : counts) {
    if (object == nullptr) throw std::logic_error("an object that was split off does not recur");
    const std::string& apgcode = apgcode_of(*object);
    result.objects.push_back({apgcode, name_of(apgcode), static_cast<Generation>(object->period()), count});
  }
  return splits_.emplace(&cycle, std::move(result)).first->second;
}

const std::string& CycleCache::apgcode_of(const Cycle& object) {
  const auto entry = apgcodes_.find(&object);
  return (entry != apgcodes_.end() ? entry : apgcodes_.emplace(&object, canonical_apgcode(object)).first)
      ->second;
}

}  // namespace tilelife::driver
