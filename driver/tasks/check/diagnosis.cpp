#include "driver/tasks/check/diagnosis.hpp"

#include <fmt/format.h>

#include "driver/support/row_scan.hpp"
#include "driver/tasks/check/cell_evidence.hpp"
#include "tiles/engines/make_engine.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::driver {
namespace {

// A mistake must fit every wrong result that there is time to try.
Findings common_whole_mistakes(std::span<const Observation> observations, const Box& area,
                               const Allowance& allowance) {
  Findings common;
  for (const Observation& one : observations) {
    if (!one.difference || !one.difference->fits) continue;
    const Findings found = find_whole_mistakes(one, one.difference->area.value_or(area), allowance);
    if (common.empty()) common = found;
    if (!allowance.has_time()) break;
    std::erase_if(common, [&](const auto& mistake) { return std::ranges::count(found, mistake) == 0; });
    if (common.empty()) break;
  }
  return common;
}

// As much of the area as can be examined, around a cell.
Box part_around(Point focus, const Box& area) {
  constexpr Coord kSide = 2048;
  const Point corner = {std::max(area.left, std::min(focus.x - kSide / 2, area.right + 1 - kSide)),
                        std::max(area.top, std::min(focus.y - kSide / 2, area.bottom + 1 - kSide))};
  return area.overlap(Box::at(corner, kSide, kSide));
}

Findings examine_cells(std::span<const Observation> observations, const Allowance& allowance) {
  const auto has_cells = [](const Observation& one) { return one.difference && one.difference->cells; };
  const auto wrong = std::ranges::find_if(observations, has_cells);
  if (wrong == observations.end()) return {};
  const tiles::Topology& grid = wrong->start->rule().topology();
  CellEvidence evidence = {allowance, grid, wrong->start->rule().table_from(wrong->generation - 1),
                           std::ranges::all_of(observations, &Observation::was_right_before)};

  std::vector<std::array<Pattern, 4>> histories;
  Box alive;
  for (const Observation& one : observations) {
    if (one.difference && !one.difference->cells) continue;
    const Pattern earlier = allowance.run(one.start, one.before(2));
    const Pattern before = allowance.run(earlier, one.before(1));
    const Pattern right = allowance.run(before, one.generation);
    histories.push_back({earlier, before, right, one.difference ? one.difference->cells->theirs : right});
    evidence.life.include(before->summary().bounds);
    for (const Pattern& cells : histories.back()) alive.include(cells->summary().bounds);
  }
  // All the cells that could bear out a finding, or tell against one.
  Box telling = grid.box().overlap(wrong->difference->area.value_or(tiles::kWholePlane));
  if (grid.width == 0 || grid.height == 0) telling = telling.overlap(alive.grown(2));
  const Box& area = evidence.area = part_around(wrong->difference->cells->first_wrong, telling);
  if (area.empty()) return {};
  for (const auto& [earlier, before, right, theirs] : histories) {
    allowance.require_time();
    evidence.histories.push_back(
        {{*earlier, area, grid}, {*before, area, grid}, {*right, area, grid}, {*theirs, area, grid}});
  }

  Findings findings = evidence.shows_single_steps ? find_faults_of_rule(evidence) : Findings();
  if (findings.empty()) findings = find_faults_of_place(evidence);
  if (area == telling) return findings;
  for (std::string& finding : findings) {
    finding = fmt::format("in the part examined (x {} to {}, y {} to {}), {}", area.left, area.right,
                          area.top, area.bottom, finding);
  }
  return findings;
}

}  // namespace

Allowance::Allowance(const tiles::EngineOptions& options, double seconds)
    : options_(options), seconds_(seconds) {
  options_.method = tiles::Method::kAuto;
  options_.memory_limit = std::min(options.memory_limit / 4, std::size_t{512} << 20);
}

void Allowance::attempt(const std::function<void()>& search) const try {
  if (has_time()) search();
} catch (...) {
  return;
}

void Allowance::require_time() const {
  if (!has_time()) throw tiles::Interrupt::Raised();
}

Pattern Allowance::run(const Pattern& from, Generation goal) const {
  require_time();
  if (goal == from->generation()) return from;
  const std::unique_ptr<Engine> engine = tiles::make_engine(options_);
  engine->load(from);
  if (engine->advance_to(goal, {.keep_going = [this] { return has_time(); }}) != tiles::Stop::kArrived)
    throw tiles::Interrupt::Raised();
  return engine->snapshot();
}

CellGrid::CellGrid(const CellSource& cells, const Box& area, const tiles::Topology& grid)
    : box_(area.grown(1)), cells_(box_.width() * box_.height()) {
  for_each_cell({cells.tiles_in(box_)}, [&](Point cell) {
    if (box_.contains(cell)) cells_[index_of(cell)] = true;
  });
  // The ring may lie across a join.
  const auto copy = [&](Point place) { cells_[index_of(place)] = cells.cell(grid.cell_at(place)); };
  for (Coord x = box_.left; grid.wraps && x <= box_.right; ++x) copy({x, box_.top}), copy({x, box_.bottom});
  for (Coord y = box_.top; grid.wraps && y <= box_.bottom; ++y) copy({box_.left, y}), copy({box_.right, y});
}

bool is_small_enough_to_diagnose(const Engine& start, bool is_on_backend) {
  const double most_bytes = (is_on_backend ? 8 : 256) << 20;
  const auto tiles = static_cast<double>(start.tile_count());
  return tiles::TileMap::bytes_to_step(tiles, tiles / tiles::kTilesPerGroup) <=
         std::min(most_bytes, static_cast<double>(start.options().memory_limit) / 8);
}

Findings diagnose(std::span<const Observation> observations, const Box& area, const Allowance& allowance) {
  Findings findings = common_whole_mistakes(observations, area, allowance);
  if (findings.empty()) allowance.attempt([&] { findings = examine_cells(observations, allowance); });
  return findings;
}

}  // namespace tilelife::driver
