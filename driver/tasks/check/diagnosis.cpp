#include "driver/tasks/check/diagnosis.hpp"

#include <fmt/format.h>

#include "driver/tasks/check/cell_evidence.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kLongestSideExamined = 2048;

// A mistake must fit every wrong result that there is time to try.
std::vector<std::string> common_whole_mistakes(std::span<const Observation> observations, const Box& area,
                                               const Allowance& allowance) {
  std::vector<std::string> common;
  for (const Observation& one : observations) {
    if (!one.difference || !one.difference->fits) continue;
    const auto found =
        find_whole_mistakes(one.start, *one.difference, one.difference->area.value_or(area), allowance);
    if (common.empty()) common = found;
    if (!allowance.has_time()) break;
    std::erase_if(common,
                  [&](const std::string& mistake) { return std::ranges::count(found, mistake) == 0; });
    if (common.empty()) break;
  }
  return common;
}

// As much of the area as can be examined, around a cell.
Box part_around(Point focus, const Box& area) {
  const auto first = [](Coord least, Coord most, Coord middle) {
    return std::max(least, std::min(middle - kLongestSideExamined / 2, most + 1 - kLongestSideExamined));
  };
  return area.overlap(Box::at({first(area.left, area.right, focus.x), first(area.top, area.bottom, focus.y)},
                              kLongestSideExamined, kLongestSideExamined));
}

std::vector<std::string> examine_cells(std::span<const Observation> observations,
                                       const Allowance& allowance) {
  const auto has_cells = [](const Observation& one) { return one.difference && one.difference->cells; };
  const auto wrong = std::ranges::find_if(observations, has_cells);
  if (wrong == observations.end()) return {};
  const tiles::Rule& rule = wrong->start->rule();
  const Generation generation = wrong->generation;
  const Generation steps = generation - wrong->start->generation();
  CellEvidence evidence = {
      .allowance = allowance,
      .grid = rule.topology(),
      .table = rule.table_from(generation - 1),
      .shows_single_steps = steps != 0 && std::ranges::all_of(observations, &Observation::was_right_before)};

  std::vector<std::array<Pattern, 4>> histories;
  Box alive;
  for (const Observation& one : observations) {
    if (one.difference && !one.difference->cells) continue;
    const Pattern earlier = allowance.run(one.start, generation - std::min<Generation>(steps, 2));
    const Pattern before = allowance.run(earlier, generation - std::min<Generation>(steps, 1));
    const Pattern right = allowance.run(before, generation);
    histories.push_back({earlier, before, right, one.difference ? one.difference->cells->theirs : right});
    evidence.life.include(before->summary().bounds);
    for (const Pattern& cells : histories.back()) alive.include(cells->summary().bounds);
  }
  // All the cells that could bear out a finding, or tell against one.
  Box telling = evidence.grid.box().overlap(wrong->difference->area.value_or(tiles::kWholePlane));
  if (evidence.grid.width == 0 || evidence.grid.height == 0) telling = telling.overlap(alive.grown(2));
  const Box& area = evidence.area = part_around(wrong->difference->cells->first_wrong, telling);
  if (area.empty()) return {};
  for (const auto& [earlier, before, right, theirs] : histories)
    evidence.add(steps >= 2 ? &*earlier : nullptr, *before, *right, *theirs);

  std::vector<std::string> findings;
  if (evidence.shows_single_steps) findings = find_faults_of_rule(evidence);
  if (findings.empty()) findings = find_faults_of_place(evidence);
  if (area == telling) return findings;
  for (std::string& finding : findings) {
    finding = fmt::format("in the part examined (x {} to {}, y {} to {}), {}", area.left, area.right,
                          area.top, area.bottom, finding);
  }
  return findings;
}

}  // namespace

bool is_small_enough_to_diagnose(const Engine& start, bool is_on_backend) {
  const double most_bytes = (is_on_backend ? 8 : 256) << 20;
  const auto tiles = static_cast<double>(start.tile_count());
  return tiles::TileMap::bytes_to_step(tiles, tiles / tiles::kTilesPerGroup) <=
         std::min(most_bytes, static_cast<double>(start.options().memory_limit) / 8);
}

std::vector<std::string> diagnose(std::span<const Observation> observations, const Box& area,
                                  const Allowance& allowance) {
  std::vector<std::string> findings = common_whole_mistakes(observations, area, allowance);
  if (findings.empty()) allowance.attempt([&] { findings = examine_cells(observations, allowance); });
  return findings;
}

}  // namespace tilelife::driver
