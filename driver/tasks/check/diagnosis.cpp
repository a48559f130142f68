#include "driver/tasks/check/diagnosis.hpp"

#include "driver/support/system/console.hpp"
#include "driver/tasks/check/cell_evidence.hpp"
#include "tiles/engines/make_engine.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::driver {
namespace {

constexpr double kSecondsToDiagnose = 10;
constexpr Coord kLongestSideExamined = 2048;

// A mistake must fit a second result too, if there is one.
std::vector<std::string> common_whole_mistakes(std::span<const Observation> observations, const Box& area,
                                               const RunTo& run, const tiles::EngineOptions& options) {
  std::vector<std::string> common;
  for (int tried = 0; const Observation& one : observations) {
    if (!one.difference || !one.difference->fits) continue;
    const auto found = find_whole_mistakes(one, one.difference->area.value_or(area), run, options);
    if (tried == 0) common = found;
    std::erase_if(common,
                  [&](const std::string& mistake) { return std::ranges::count(found, mistake) == 0; });
    if (common.empty() || ++tried == 2) break;
  }
  return common;
}

// The grid, or all that is alive; but of a vast one, only what is near the first wrong cell.
Box examined_area(const Observation& wrong, const Difference::Cells& cells, const CellSource& right) {
  const tiles::Topology& grid = wrong.start->rule().topology();
  Box area = grid.box();
  if (grid.width == 0 || grid.height == 0) {
    Box alive = right.summary().bounds;
    alive.include(cells.theirs->summary().bounds);
    area = area.overlap(alive.grown(2));
  }
  area = area.overlap(wrong.difference->area.value_or(area));
  const auto first = [](Coord least, Coord most, Coord focus) {
    return std::max(least, std::min(focus - kLongestSideExamined / 2, most + 1 - kLongestSideExamined));
  };
  return area.overlap(Box::at(
      {first(area.left, area.right, cells.first_wrong.x), first(area.top, area.bottom, cells.first_wrong.y)},
      kLongestSideExamined, kLongestSideExamined));
}

std::vector<std::string> examine_cells(std::span<const Observation> observations, const RunTo& run) {
  const auto has_cells = [](const Observation& one) { return one.difference && one.difference->cells; };
  const auto wrong = std::ranges::find_if(observations, has_cells);
  if (wrong == observations.end()) return {};
  const tiles::Rule& rule = wrong->start->rule();
  const Generation generation = wrong->generation;
  const Generation steps = generation - wrong->start->generation();
  CellEvidence evidence = {
      .area = examined_area(*wrong, *wrong->difference->cells, *run(wrong->start, generation)),
      .grid = rule.topology(),
      .table = rule.table_from(generation - 1),
      .shows_single_steps = steps != 0 && std::ranges::all_of(observations, &Observation::was_right_before)};
  if (evidence.area.empty()) return {};
  for (const Observation& one : observations) {
    if (one.difference && !one.difference->cells) continue;
    const Pattern earlier = run(one.start, generation - std::min<Generation>(steps, 2));
    const Pattern before = run(earlier, generation - std::min<Generation>(steps, 1));
    const Pattern right = run(before, generation);
    evidence.life.include(before->summary().bounds);
    evidence.add(steps >= 2 ? &*earlier : nullptr, *before, *right,
                 one.difference ? *one.difference->cells->theirs : *right);
  }
  std::vector<std::string> findings =
      evidence.shows_single_steps ? find_faults_of_rule(evidence) : std::vector<std::string>();
  return findings.empty() ? find_faults_of_place(evidence) : findings;
}

}  // namespace

bool is_small_enough_to_diagnose(const Engine& start, bool is_on_backend) {
  const double most_bytes = (is_on_backend ? 8 : 256) << 20;
  const auto tiles = static_cast<double>(start.tile_count());
  return tiles::TileMap::bytes_to_step(tiles, tiles / tiles::kTilesPerGroup) <=
         std::min(most_bytes, static_cast<double>(start.options().memory_limit) / 8);
}

std::vector<std::string> diagnose(std::span<const Observation> observations, const Box& area,
                                  const tiles::EngineOptions& options) try {
  tiles::EngineOptions own = options;
  own.method = tiles::Method::kAuto;
  own.memory_limit = std::min(own.memory_limit / 4, std::size_t{512} << 20);
  const Stopwatch stopwatch;
  const auto has_time = [&] { return stopwatch.seconds() < kSecondsToDiagnose && !own.interrupt.raised(); };
  const RunTo run = [&](const Pattern& from, Generation goal) {
    if (!has_time()) throw GivenUp();
    if (goal == from->generation()) return from;
    const std::unique_ptr<Engine> engine = tiles::make_engine(own);
    engine->load(from);
    if (engine->advance_to(goal, {.keep_going = has_time}) != tiles::Stop::kArrived) throw GivenUp();
    return engine->snapshot();
  };
  const std::vector<std::string> findings = common_whole_mistakes(observations, area, run, own);
  return findings.empty() ? examine_cells(observations, run) : findings;
} catch (const std::exception&) {
  // Whatever stops the search, the difference itself has been told.
  return {};
}

}  // namespace tilelife::driver
