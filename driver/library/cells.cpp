// Cells by their coordinates.
#include "driver/library/internals.hpp"
#include "driver/patterns/pattern_copy.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/row_scan.hpp"

namespace tilelife {

namespace {

driver::Orientation orientation_for(int turn, bool flip) {
  if (turn != 0 && turn != 90 && turn != 180 && turn != 270)
    throw InputError(std::to_string(turn) + " is not a turn; write 90, 180 or 270, for degrees clockwise");
  return {turn == 90 || turn == 270, (turn == 90 || turn == 180) != flip, turn >= 180};
}

constexpr const char* kOutOfRange = "cells lie outside the range of coordinates, -2^61 to 2^61 - 1";

void require_in_world(const tiles::Box& cells, const tiles::Engine& engine) {
  if (!tiles::kWholePlane.contains(cells)) throw InputError(kOutOfRange);
  driver::require_on_grid(cells, engine.rule().topology());
}

}  // namespace

void World::set(Cell cell, bool alive) {
  with_public_errors([&] { state_->engine->set_cell({cell.x, cell.y}, alive); });
}

bool World::alive(Cell cell) const {
  return tiles::kWholePlane.contains(tiles::Point{cell.x, cell.y}) && state_->engine->cell({cell.x, cell.y});
}

void World::set_cells(const std::vector<Cell>& cells, bool alive) {
  with_public_errors([&] {
    tiles::Box box;
    for (const Cell cell : cells) box.include(tiles::Box{cell.x, cell.y, cell.x, cell.y});
    if (alive) require_in_world(box, *state_->engine);
    for (const Cell cell : cells) {
      state_->heed_stop_flag();
      state_->engine->set_cell({cell.x, cell.y}, alive);
    }
  });
}

tiles::Rule World::State::rule_for_placing(const State& other) const {
  const tiles::Rule& ours = engine->rule();
  const tiles::Rule& theirs = other.engine->rule();
  if (rule_origin == RuleOrigin::kCaller || other.rule_origin == RuleOrigin::kDefault ||
      ours.table() == theirs.table())
    return ours;
  if (rule_origin == RuleOrigin::kDefault && engine->generation() == 0) return theirs.on(ours.topology());
  throw InputError("the pattern is for the rule " + driver::rule_name(theirs.on({})) +
                   ", and the world has " + driver::rule_name(ours.on({})) +
                   "; set the world's rule first to choose one");
}

void World::place(const World& pattern, Cell corner, int turn, bool flip) {
  with_public_errors([&] {
    const driver::Orientation orientation = orientation_for(turn, flip);
    const tiles::Engine& source = *pattern.state_->engine;
    const tiles::Rule rule = state_->rule_for_placing(*pattern.state_);
    driver::require_room(state_->options(), static_cast<double>(source.tile_count()), 0);
    const driver::PatternCopy turned = driver::PatternCopy(source).turned(orientation);
    const tiles::Point at = {corner.x, corner.y};
    // Or the far corner could overflow.
    if (!tiles::kWholePlane.contains(at)) throw InputError(kOutOfRange);
    require_in_world(tiles::Box::at(at, turned.width(), turned.height()), *state_->engine);
    tiles::TileMap placed;
    turned.put(placed, at);
    if (rule != state_->engine->rule()) state_->engine->set_rule(rule);
    state_->rule_origin =
        std::max(state_->rule_origin, std::min(pattern.state_->rule_origin, State::RuleOrigin::kPattern));
    for (const tiles::TileView& view : placed.tiles()) {
      state_->heed_stop_flag();
      driver::for_each_cell({std::span(&view, 1)},
                            [&](tiles::Point cell) { state_->engine->set_cell(cell); });
    }
  });
}

void World::for_each_cell(const std::function<void(Cell)>& visit) const {
  // What `visit` throws is the caller's own, so it is called outside the translation of errors.
  std::vector<tiles::TileView> views;
  with_public_errors([&] {
    driver::list_tiles(*state_->engine, "one by one", [&](std::span<const tiles::TileView> band) {
      views.insert(views.end(), band.begin(), band.end());
    });
  });
  const tiles::Interrupt interrupt = state_->options().interrupt;
  driver::for_each_cell({views}, [&](tiles::Point cell) {
    if (interrupt.raised()) throw Interrupted("interrupted");
    visit({cell.x, cell.y});
  });
}

std::vector<Cell> World::cells() const {
  const tiles::Population population = state_->engine->summary().population;
  require_memory("a list of these cells", population, sizeof(Cell), state_->options());
  std::vector<Cell> all;
  all.reserve(static_cast<std::size_t>(population));
  for_each_cell([&](Cell cell) { all.push_back(cell); });
  return all;
}

std::vector<std::uint64_t> World::count_squares(const Bounds& window, std::int64_t side) const {
  return with_public_errors([&] {
    const tiles::Box box = box_for(window);
    driver::check_size({side, side});
    const auto squares = static_cast<tiles::Population>(tiles::divide_up(box.width(), side)) *
                         tiles::divide_up(box.height(), side);
    require_memory("a list of these squares", squares, 2 * sizeof(std::uint64_t), state_->options());
    tiles::DensityMap map(box, {side, side});
    state_->engine->count_cells(map);
    return std::vector<std::uint64_t>(map.counts().begin(), map.counts().end());
  });
}

}  // namespace tilelife
