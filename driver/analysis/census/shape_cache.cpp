#include "driver/analysis/census/shape_cache.hpp"

#include <numeric>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/pattern_copy.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

// Bounds the memory of an endless batch; the common shapes are soon learnt again.
constexpr std::size_t kMostCellsKnown = 200'000;
// In the phases of one shape.
constexpr std::size_t kMostCellsKept = 4'000;
// Larger cells that fail to come back are seldom seen again.
constexpr std::size_t kMostCellsOfFailure = 64;

// Pieces that all keep their distance come back together, after the least common multiple of their periods.
Fate kind_of_whole(std::span<const ShapeCache::Copies> pieces) {
  if (pieces.empty()) return {.kind = Kind::kDies};
  const Shape& first = *pieces[0].first;
  Coord period = 1;  // 0 once it is too long to count
  for (const auto& [shape, copies] : pieces) {
    if (relative_velocity(shape->motion(), first.motion()) != Point{}) return {.kind = Kind::kAsh};
    if (period % shape->period() == 0) continue;
    const Coord factor = shape->period() / std::gcd(period, shape->period());
    period = period <= kNever / factor ? period * factor : 0;
  }
  if (period == 0) return {.kind = first.moves() ? Kind::kSpaceship : Kind::kOscillator};
  return Fate::recurring({period, first.motion().shift_in(period)});
}

}  // namespace

const CellList& Shape::phase_at(Coord time) const {
  const Coord phase = phase_number(time);
  const auto& [earlier, cells] = *std::prev(phases_.upper_bound(phase));
  if (earlier == phase) return cells;
  // An engine that carries on knows which cells sleep.
  if (scratch_->summary().population != cells.size() || list_cells(*scratch_) != cells)
    scratch_->load(pattern_of(cells, scratch_->rule()));
  advance_or_throw(*scratch_, phase - earlier);
  if (phases_.size() > 1 && phases_.size() * cells.size() > kMostCellsKept)
    phases_.erase(std::next(phases_.begin()));
  return phases_.emplace(phase, list_cells(*scratch_)).first->second;
}

ShapeCache::ShapeCache(const tiles::EngineOptions& options)
    : scratch_(tiles::make_engine(
          {options.kernel, 1, options.memory_limit, options.coasting, options.interrupt})) {}

void ShapeCache::begin_pattern(const tiles::Rule& rule) {
  const bool same_rule = rule.table() == scratch_->rule().table();
  if (same_rule && cells_known_ < kMostCellsKnown) return;
  cells_known_ = kMostCellsKnown;  // in case what follows throws
  if (!same_rule) scratch_->load(pattern_of({}, rule.on({})));
  isotropic_ = is_isotropic(rule.table());
  known_.clear();
  entries_.clear();
  cells_known_ = 0;
}

std::string_view ShapeCache::name_of(std::string_view apgcode) const {
  return scratch_->rule().table_from(0) == kernel::conway_table() ? common_name(apgcode) : "";
}

const Shape* ShapeCache::find(const CellList& cells, Coord longest) {
  if (const auto entry = known_.find(cells); entry != known_.end()) {
    const auto& [shape, longest_tried] = entry->second;
    if (shape) return shape->period() <= longest ? &*shape : nullptr;
    if (longest <= longest_tried) return nullptr;
  }
  const CellList first = moved(cells, Point{} - cells[0]);
  std::vector<tiles::Summary> phases;
  scratch_->load(pattern_of(first, scratch_->rule()));
  const auto motion =
      find_return(*scratch_, longest, [&](Generation, const tiles::Summary& now) { phases.push_back(now); });
  if (!motion && (cells.size() > kMostCellsOfFailure || cells_known_ > kMostCellsKnown)) return nullptr;
  Form& form = known_[first];
  form.longest_tried = longest;
  cells_known_ += cells.size();
  if (!motion) return nullptr;
  cells_known_ += phases.size() + std::min((phases.size() - 1) * cells.size(), kMostCellsKept);
  return &form.shape.emplace(tiles::Cycle(std::move(phases), motion->shift), first, *scratch_);
}

const Shape* ShapeCache::recall(const CellList& cells) const {
  const auto entry = known_.find(cells);
  if (entry == known_.end()) return nullptr;
  const std::optional<Shape>& shape = entry->second.shape;
  return shape ? &*shape : nullptr;
}

// The parts are told apart at the end of the span, when sparks have died, and then run backwards.
std::optional<std::vector<Piece>> ShapeCache::pieces_among(const CellList& cells, Coord span) {
  std::vector<Piece> pieces;
  if (cells.empty()) return pieces;
  CellList explained;
  for (const CellList& part : separate_descendants(cells, span, *scratch_)) {
    const Shape* later = part.empty() ? nullptr : find(part, span);
    if (later == nullptr) return std::nullopt;
    const CellList piece = Piece{later, part[0], span}.cells_at(0);
    pieces.push_back({find(piece, span), piece[0]});
    explained.insert(explained.end(), piece.begin(), piece.end());
  }
  std::sort(explained.begin(), explained.end());
  return explained == cells ? std::optional(std::move(pieces)) : std::nullopt;
}

// The same for all its phases and orientations: of those with the fewest cells, the first in order.
const Shape& ShapeCache::standard_form(const Shape& shape) {
  CellList best = shape.phase_at(0);
  for (Coord time = 0; time < shape.period(); ++time) {
    for (int turn = 0; turn < Orientation::kCount && shape.summary_at(time).population <= best.size();
         ++turn) {
      CellList cells = shape.phase_at(time);
      for (Point& cell : cells) cell = Orientation::numbered(turn).apply(cell, 0, 0);
      std::sort(cells.begin(), cells.end());
      cells = moved(cells, Point{} - cells[0]);
      if (cells.size() < best.size() || cells < best) best = std::move(cells);
    }
  }
  return *find(best, shape.period());
}

const CensusEntry* ShapeCache::entry_of(const Shape* object) {
  if (object == nullptr) throw std::logic_error("an object that was split off does not recur");
  if (object->entry_ != nullptr) return object->entry_;
  const std::string apgcode = canonical_apgcode(*object);
  const CensusEntry entry = {apgcode, name_of(apgcode), static_cast<Generation>(object->period())};
  return object->entry_ = &entries_.try_emplace(apgcode, entry).first->second;
}

// Where there is a choice of splits, it must not depend on how and when the shape was seen.
const std::vector<const CensusEntry*>& ShapeCache::objects_in(const Shape& shape) {
  if (!shape.objects_.empty()) return shape.objects_;
  bool had_choice = false;
  std::vector<CellList> parts = separate_objects(shape.phase_at(0), shape.motion(), *scratch_, &had_choice);
  if (had_choice) {
    const Shape& standard = standard_form(shape);
    parts = separate_objects(standard.phase_at(0), standard.motion(), *scratch_);
  }
  std::vector<const CensusEntry*> objects(parts.size());
  std::ranges::transform(parts, objects.begin(),
                         [&](const CellList& part) { return entry_of(find(part, shape.period())); });
  return shape.objects_ = std::move(objects);
}

Fate ShapeCache::fate_of(std::span<const Copies> pieces) {
  Fate fate = kind_of_whole(pieces);
  if (!names_objects() && !pieces.empty()) return fate;
  std::map<const CensusEntry*, std::uint64_t> counts;
  for (const auto& [shape, copies] : pieces) {
    for (const CensusEntry* object : objects_in(*shape)) counts[object] += copies;
  }
  fate.census.emplace().reserve(counts.size());
  for (const auto& [object, count] : counts) fate.census->emplace_back(*object).count = count;
  std::ranges::sort(*fate.census, &CensusEntry::comes_before);
  return fate;
}

}  // namespace tilelife::driver
