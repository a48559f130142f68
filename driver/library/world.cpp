#include <fmt/format.h>

#include <tilelife/tilelife.hpp>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/row_scan.hpp"
#include "driver/support/system/machine.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife {
namespace {

template <class Act>
void with_public_errors(const Act& act) {
  try {
    act();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw Error(error.what());
  }
}

tiles::EngineOptions engine_options_for(const Options& options) {
  if (options.threads < 0 || options.threads > driver::kMostThreads)
    throw Error("the number of threads is out of range");
  const driver::CgroupLimits limits = driver::cgroup_limits();
  tiles::EngineOptions engine = {
      nullptr, options.threads != 0 ? options.threads : driver::default_threads(limits),
      options.memory_limit != 0 ? options.memory_limit : driver::default_memory_limit(limits)};
  engine.method = tiles::Method::kAuto;
  return engine;
}

}  // namespace

struct World::State {
  explicit State(const tiles::EngineOptions& options) : engine(tiles::make_engine(options)) {}

  [[nodiscard]] std::unique_ptr<State> loaded_from(std::unique_ptr<driver::ByteSource> source) const {
    auto fresh = std::make_unique<State>(engine->options());
    driver::PatternFile file = driver::read_pattern(std::move(source), {engine->options()});
    fresh->engine->load(std::move(file.pattern));
    fresh->info = std::move(file.info);
    return fresh;
  }

  std::unique_ptr<tiles::Engine> engine;
  driver::PatternInfo info;
};

World::World(const Options& options) : state_(std::make_unique<State>(engine_options_for(options))) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

void World::load(const std::string& pattern) {
  with_public_errors([&] { state_ = state_->loaded_from(driver::open_pattern(pattern)); });
}

void World::parse(const std::string& text) {
  with_public_errors([&] { state_ = state_->loaded_from(driver::open_memory("<text>", text)); });
}

void World::save(const std::string& path) const {
  const std::optional<driver::PatternFormat> format = driver::PatternFormat::of_path(path);
  if (!format) throw Error(driver::in_quotes(path) + " must end in " + std::string(driver::kPatternSuffixes));
  with_public_errors([&] { format->save(*state_->engine, state_->info, path); });
}

void World::set_rule(const std::string& rule) {
  with_public_errors([&] { state_->engine->set_rule(driver::parse_rule(rule)); });
}

std::string World::rule() const { return driver::rule_name(state_->engine->rule()); }

void World::set(Cell cell, bool alive) {
  with_public_errors([&] { state_->engine->set_cell({cell.x, cell.y}, alive); });
}

bool World::alive(Cell cell) const { return state_->engine->cell({cell.x, cell.y}); }

void World::for_each_cell(const std::function<void(Cell)>& visit) const {
  std::vector<tiles::TileView> views;
  with_public_errors([&] { views = driver::list_tiles(*state_->engine, "one by one"); });
  driver::for_each_cell(views, [&](tiles::Point cell) { visit({cell.x, cell.y}); });
}

void World::step(std::uint64_t generations) {
  if (generations > ~generation()) throw Error("that is beyond the last generation, 2^64 - 1");
  const tiles::Stop stop = state_->engine->advance(generations);
  if (stop != tiles::Stop::kArrived)
    throw Error("stopped " + driver::limit_reached(stop, state_->engine->options()));
}

std::uint64_t World::generation() const { return state_->engine->generation(); }

std::uint64_t World::population() const {
  const tiles::Population population = state_->engine->summary().population;
  if (population > std::numeric_limits<std::uint64_t>::max())
    throw Error("the population, " + population_text() +
                ", does not fit 64 bits; population_text() gives it");
  return static_cast<std::uint64_t>(population);
}

std::string World::population_text() const { return fmt::to_string(state_->engine->summary().population); }

std::optional<Bounds> World::bounds() const {
  const tiles::Box box = state_->engine->summary().bounds;
  return box.empty() ? std::nullopt : std::optional(Bounds{{box.left, box.top}, {box.right, box.bottom}});
}

std::uint64_t World::digest() const {
  std::uint64_t digest = 0;
  with_public_errors([&] { digest = driver::digest_of(*state_->engine); });
  return digest;
}

}  // namespace tilelife
