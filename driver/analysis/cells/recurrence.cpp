#include "driver/analysis/cells/recurrence.hpp"

#include "tiles/store/tile_map.hpp"

namespace tilelife::driver {
namespace {

// Whole passes of the engine.
constexpr Generation kGiantStep = 63;

// What is quick to compare of a generation. The digest costs nothing for cells that sleep.
struct Outline {
  tiles::Summary summary;
  std::uint64_t digest;

  [[nodiscard]] bool may_be(const CellSource& cells, const tiles::Summary& now) const {
    return now.population == summary.population && now.bounds.width() == summary.bounds.width() &&
           now.bounds.height() == summary.bounds.height() &&
           (now.bounds != summary.bounds || cells.digest() == digest);
  }
};

// Waits for the cells that follow the baby steps to come back within `longest` generations. If a giant step
// ends on the outline of k generations before them, they may be back in k more.
std::optional<Motion> take_giant_steps(Engine& engine, Generation longest, const std::vector<Outline>& babies,
                                       const std::function<void(Generation)>& step_to) {
  const Pattern first = engine.snapshot();
  for (Generation age = 0; age < longest; age += kGiantStep) {
    step_to(first->generation() + age);
    const tiles::Summary now = engine.summary();
    Word likely = 0;
    for (Generation k = 1; k <= std::min(kGiantStep, longest - age); ++k)
      likely |= static_cast<Word>(babies[kGiantStep - k].may_be(engine, now)) << k;
    for (; likely != 0; likely &= likely - 1) {
      step_to(first->generation() + age + tiles::lowest_bit(likely));
      if (const auto motion = return_since(*first, engine)) return motion;
    }
  }
  return std::nullopt;
}

}  // namespace

void reload_as_tiles(Engine& engine) {
  if (engine.quadtree_level() == 0) return;
  auto map = std::make_shared<tiles::TileMap>(engine.options());
  map->assign(engine.cells(), engine.options().interrupt);
  engine.load(Pattern(std::move(map)));
}

// Baby steps and giant steps, so that a long wait costs no more than a plain run.
std::optional<Motion> find_return(Engine& engine, Generation longest,
                                  const tiles::Observer::OnGeneration& on_phase) {
  const Pattern first = engine.snapshot();
  const Generation end = first->generation() + longest;
  std::vector<Outline> babies;
  for (Generation age = 0; age < std::min(longest, kGiantStep); ++age) {
    if (on_phase) on_phase(engine.generation(), engine.summary());
    if (age == 0 || longest > kGiantStep) babies.push_back({engine.summary(), engine.digest()});
    advance_or_throw(engine, 1, {.cells_unread_until = end});
    if (!babies[0].may_be(engine, engine.summary())) continue;
    if (const auto motion = return_since(*first, engine)) return motion;
  }
  if (longest <= kGiantStep) return std::nullopt;

  // The giant steps may go a little past the end.
  std::optional<Pattern> at_end;
  const auto motion = take_giant_steps(engine, longest, babies, [&](Generation generation) {
    if (generation > end && !at_end) {
      advance_or_throw(engine, end - engine.generation());
      at_end = engine.snapshot();
    }
    advance_or_throw(engine, generation - engine.generation(), {.cells_unread_until = end});
  });
  if (const auto period = static_cast<Generation>(motion ? motion->period : 0); period > kGiantStep) {
    // The cycle may have been entered only during the baby steps.
    replay(first, engine, first->generation() + kGiantStep - 1);
    advance_or_throw(engine, period - kGiantStep, {.on_generation = on_phase});
    advance_or_throw(engine, 1);
    if (return_since(*first, engine)) return motion;
  }
  if (at_end) engine.load(std::move(*at_end));
  advance_or_throw(engine, end - engine.generation());
  return std::nullopt;
}

// Strides grow until one overshoots, so that an early answer is cheap however long the run.
Generation bisect_run(Pattern& before, Generation last, Engine& engine,
                      const std::function<bool(const CellSource&)>& holds) {
  for (Generation first = before->generation(), stride = 0; first < last;) {
    stride = std::min(stride, (last - first) / 2);
    replay(before, engine, first + stride);
    Pattern here = engine.snapshot();
    if (holds(*here)) {
      last = here->generation();
    } else {
      first = here->generation() + 1;
      before = std::move(here);
      stride = 4 * (stride + kGiantStep);
    }
  }
  return last;
}

}  // namespace tilelife::driver
