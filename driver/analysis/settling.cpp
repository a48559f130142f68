#include "driver/analysis/final_state.hpp"
#include "driver/analysis/leap.hpp"
#include "driver/analysis/replay.hpp"

namespace tilelife::driver {

Generation FinalState::find_settling(const Pattern& start, Engine& engine, tiles::Method method) const {
  const Generation end = generation_;
  // Once the cells agree and no paths cross any more, they must agree for ever.
  const auto crossing_ago = static_cast<Generation>(first_meeting(false).value_or(tiles::kCoordinateLimit));
  const Generation paths_clear = end - std::min(crossing_ago, end - start->generation());
  if (paths_clear == start->generation() && matches(*start)) return paths_clear;

  // Go back until the cells differ, or to the start. Each try is a whole run, so there are few.
  for (const Generation back : {Generation{140}, Generation{560}, end}) {
    const Generation run = end - start->generation();
    engine.load(start);
    if (leap(engine, run - std::min(back, run), method) != tiles::Stop::kArrived)
      throw tiles::MemoryLimitError();
    if (engine.generation() == start->generation() || !matches(engine)) break;
  }
  // Populations are quick to compare, and wherever they differ the cells do.
  std::optional<Pattern> later;
  const Pattern& nearby =
      engine.generation() == start->generation() ? start : later.emplace(engine.snapshot());
  Generation settled = nearby->generation();
  advance_or_throw(engine, end - nearby->generation(),
                   {{}, [&](Generation generation, const tiles::Summary& summary) {
                      if (summary.population != population_at(generation)) settled = generation + 1;
                    }});
  for (replay(nearby, engine, settled); engine.generation() < end; advance_or_throw(engine, 1)) {
    if (!matches(engine)) settled = engine.generation() + 1;
    if (settled <= engine.generation() && engine.generation() >= paths_clear) break;
  }
  return settled;
}

}  // namespace tilelife::driver
