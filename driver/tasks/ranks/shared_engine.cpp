#include "driver/tasks/ranks/shared_engine.hpp"

#include "driver/support/errors.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {

SharedEngine::SharedEngine(Team& team, const tiles::EngineOptions& options)
    : team_(team), options_(options), method_("tiles on " + counted(team.ranks_at_work(), "rank")) {
  if (options.method == tiles::Method::kHash)
    throw BadValue("--engine hash cannot be shared among ranks; use 'tilelife run' for it");
  if (options_.kernel == nullptr) options_.kernel = &kernel::best_kernel();
  cells_ = team.make_shared_cells();
}

void SharedEngine::load(Pattern pattern) {
  if (std::shared_ptr<SharedCells> dealt = pattern.sole_holder<SharedCells>()) {
    cells_ = std::move(dealt);
    return;
  }
  cells_ = team_.make_shared_cells();
  cells_->set_generation(pattern->generation());
  cells_->set_rule(pattern->rule());
  cells_->add(*pattern);
}

Pattern SharedEngine::snapshot() const {
  auto copy = std::make_shared<TileMap>(tiles::EngineOptions{options_.kernel});
  copy->assign(*cells_);
  return Pattern(std::move(copy));
}

void SharedEngine::set_cell(Point cell, bool alive) {
  if (!alive) return cells_->erase(cell);
  TileMap one;
  one.set_rule(rule());
  one.set_cell(cell);
  cells_->add(one);
}

tiles::Stop SharedEngine::advance_to(Generation goal, const tiles::Observer& observer) {
  while (generation() < goal) {
    if (observer.asks_to_stop(options_.interrupt)) return tiles::Stop::kAsked;
    if (asleep() && !observer.on_generation && goal - generation() >= 2) {
      cells_->set_generation(goal - (goal - generation()) % 2);
      continue;
    }
    if (!cells_->balance()) return tiles::Stop::kOutOfMemory;
    if (const tiles::Stop stop = cells_->step(goal, observer); stop != tiles::Stop::kArrived) return stop;
  }
  return tiles::Stop::kArrived;
}

}  // namespace tilelife::driver
