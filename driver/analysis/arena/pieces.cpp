#include "driver/analysis/arena/pieces.hpp"

namespace tilelife::driver::arena {
namespace {

// Bounds the memory of an endless batch; the common pieces are soon learnt again.
constexpr std::size_t kMostPhasesKnown = 20'000;

}  // namespace

Placed::Cells Placed::at(Coord generation) const {
  const Coord periods = divide_down(generation - seen_at, piece->period());
  const Phase& phase = piece->phases[generation - seen_at - periods * piece->period()];
  return {phase.shape, phase.box.moved(corner + times(piece->shift, periods))};
}

Course Placed::course() const {
  const auto& [box, speed] = piece->course;
  return {box.moved(times(corner, kCommonPeriod) - times(speed, seen_at)), speed};
}

std::size_t PieceBook::ShapeHash::operator()(const Shape& shape) const {
  std::uint64_t hash = 0;
  for (const Word cells : shape) hash = hash * 1'000'003 + cells;
  return hash;
}

void PieceBook::begin_pattern(const tiles::Rule& rule) {
  cycles_.begin_pattern(rule);
  if (table_ == rule.table() && phases_known_ < kMostPhasesKnown) return;
  table_ = rule.table();
  objects_.clear();
  known_.clear();
  ships_.clear();
  refused_.clear();
  phases_known_ = 0;
}

const Piece* PieceBook::find_ship(const Shape& shape) const {
  const auto entry = ships_.find(shape);
  return entry == ships_.end() ? nullptr : entry->second;
}

const Piece* PieceBook::learn(const Shape& shape, Coord longest) {
  if (const auto entry = known_.find(shape); entry != known_.end())
    return entry->second.period() <= longest ? &entry->second : nullptr;
  if (const auto entry = refused_.find(shape); entry != refused_.end() && entry->second >= longest)
    return nullptr;
  std::optional<Piece> studied = study(shape, longest);
  if (!studied) {
    refused_[shape] = longest;
    ++phases_known_;
    return nullptr;
  }
  const Piece& piece = known_.emplace(shape, std::move(*studied)).first->second;
  phases_known_ += piece.phases.size();
  if (piece.moves()) ships_.emplace(shape, &piece);
  return &piece;
}

std::optional<Piece> PieceBook::study(const Shape& shape, Coord longest) {
  CellList cells;
  for (Coord y = 0; y < std::ssize(shape); ++y)
    for_each_bit(shape[y], [&](int x) { cells.push_back({x, y}); });
  const Point origin = cells[0];
  const Cycle* cycle = cycles_.find(cells, longest);
  if (cycle == nullptr || kCommonPeriod % cycle->period() != 0) return std::nullopt;

  Piece piece = {.shift = cycle->shift(), .course = {.speed = cycle->offset_at(kCommonPeriod)}};
  if (names_objects()) piece.objects = objects_of(*cycle);
  for (Coord time = 0; time < cycle->period(); ++time) {
    cells = cycle->phase_at(time);
    const Box box = driver::box_around(cells);
    if (box.width() > kBandWidth) return std::nullopt;
    Phase& phase = piece.phases.emplace_back(Phase{Shape(box.height()), box.moved(origin)});
    for (const Point cell : cells) phase.shape[cell.y - box.top] |= Word{1} << (cell.x - box.left);
    piece.course.box.include(Course::standing(phase.box).box.moved(times(piece.course.speed, -time)));
    // Where separation has a choice, the phase may decide it, and FateFinder's is not known here.
    if (names_objects() && cycles_.split_had_choice(*cycle) &&
        objects_of(*cycles_.find(cells, kCommonPeriod)) != piece.objects)
      return std::nullopt;
  }
  return piece;
}

std::vector<Object> PieceBook::objects_of(const Cycle& cycle) {
  std::vector<Object> objects;
  for (const CensusEntry& object : cycles_.objects_in(cycle))
    objects.insert(objects.end(), object.count, &objects_.try_emplace(object.apgcode, object).first->second);
  std::ranges::sort(objects);
  return objects;
}

}  // namespace tilelife::driver::arena
