// Making, stepping and asking. The other files here have the rest of World.
#include <fmt/format.h>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/library/internals.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/listing.hpp"
#include "tiles/store/measure.hpp"

namespace tilelife {

World::World(const Options& options, Engine engine)
    : state_(with_public_errors([&] {
        return new State{tiles::make_engine(engine_options_for(options, engine)), options.stop};
      })) {}

World::World(const World& other)
    : World(other.options(), static_cast<Engine>(other.state_->options().method)) {
  load_copy(other);
}

World& World::operator=(const World& other) {
  if (this != &other) *this = World(other);
  return *this;
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

bool World::operator==(const World& other) const {
  const tiles::Engine& ours = *state_->engine;
  const tiles::Engine& theirs = *other.state_->engine;
  return with_public_errors([&] {
    return this == &other || (ours.generation() == theirs.generation() && ours.rule() == theirs.rule() &&
                              ours.summary().population == theirs.summary().population &&
                              driver::has_same_cells(ours, theirs, {}));
  });
}

void World::set_rule(const std::string& rule) {
  with_public_errors([&] {
    const tiles::Topology grid = state_->engine->rule().topology();
    const tiles::Rule parsed = driver::parse_rule(rule);
    if (grid.is_board) driver::check_board({.rule = parsed, .board = driver::BoardRequest::of(grid)});
    state_->engine->set_rule(grid.is_board ? parsed.on(grid) : parsed);
    state_->rule_origin = State::RuleOrigin::kCaller;
  });
}

std::string World::rule() const {
  const std::string name = driver::rule_name(state_->engine->rule());
  return state_->engine->rule().topology().is_board ? name.substr(0, name.find(':')) : name;
}

std::string World::board() const {
  const tiles::Topology& grid = state_->engine->rule().topology();
  return grid.is_board ? driver::BoardRequest::of(grid).text() : "";
}

void World::step(std::uint64_t generations) { step_while(generations, {}); }

bool World::step_while(std::uint64_t generations, const std::function<bool()>& keep_going) {
  if (generations > ~generation()) throw LimitError("that is beyond the last generation, 2^64 - 1");
  // The engine would take some exceptions for its own.
  std::exception_ptr thrown;
  bool refused = false;
  const auto ask = [&] {
    try {
      refused = refused || (keep_going && !keep_going());
    } catch (...) {
      thrown = std::current_exception();
      refused = true;
    }
    return !refused;
  };
  const tiles::Stop stop = state_->engine->advance(generations, {std::cref(ask)});
  if (thrown) std::rethrow_exception(thrown);
  if (!refused || stop != tiles::Stop::kAsked) require_arrival(stop, *state_->engine);
  return stop == tiles::Stop::kArrived;
}

std::uint64_t World::generation() const { return state_->engine->generation(); }

std::uint64_t World::population() const {
  const tiles::Population population = state_->engine->summary().population;
  if (population > std::numeric_limits<std::uint64_t>::max())
    throw LimitError("the population, " + population_text() +
                     ", does not fit 64 bits; population_text() gives it");
  return static_cast<std::uint64_t>(population);
}

std::string World::population_text() const { return fmt::to_string(state_->engine->summary().population); }

std::optional<Bounds> World::bounds() const {
  const tiles::Box box = state_->engine->summary().bounds;
  return box.empty() ? std::nullopt : std::optional(Bounds{{box.left, box.top}, {box.right, box.bottom}});
}

std::uint64_t World::digest() const {
  return with_public_errors([&] {
    const tiles::Engine& engine = *state_->engine;
    if (engine.quadtree_level() == 0 || !driver::is_listable(engine)) return driver::digest_of(engine);
    // A walk over a tree may take minutes.
    std::uint64_t sum = 0;
    engine.for_each_square([&](tiles::Point corner, const tiles::TileRows& rows) {
      state_->heed_stop_flag();
      sum += tiles::digest_square(corner, rows);
    });
    return sum;
  });
}

Options World::options() const {
  return {state_->options().threads, state_->options().memory_limit, state_->stop};
}

}  // namespace tilelife
