#include "tiles/engines/tile_engine.hpp"

namespace tilelife::tiles {
namespace {

constexpr Generation kSleepingGenerationsPerStopCheck = 4'096;
// A smaller pattern is copied, which costs less than making workers anew.
constexpr std::size_t kBytesWorthTakingOver = std::size_t{64} << 10;

// What saving a pattern takes: a list of its tiles, and some buffers.
constexpr std::size_t kBytesToSave = std::size_t{1} << 20;
constexpr std::size_t kShareToSave = 24;

}  // namespace

TileEngine::TileEngine(const EngineOptions& options)
    : parts_(std::make_unique<Parts>(std::make_shared<TileMap>(options), options.interrupt)),
      options_(parts_->map->options()) {}

void TileEngine::load(Pattern pattern) {
  std::shared_ptr<TileMap> map = pattern.sole_holder<TileMap>();
  if (map && map->store().used_bytes() >= kBytesWorthTakingOver &&
      map->options().can_share_cells_with(options_)) {
    parts_ = std::make_unique<Parts>(std::move(map), options_.interrupt);
  } else {
    parts_->ships.clear();
    parts_->stepper.clear();
    parts_->map->assign(*pattern);
  }
  parts_->stepper.sheets().set_use(sheet_use_);
  // Loading has woken only what is near life.
  if (rule().fills_empty_space()) parts_->stepper.start_over();
}

Pattern TileEngine::snapshot() const {
  auto copy = std::make_shared<TileMap>(TileMap::options_for_copy(*this));
  copy->assign(cells());
  return Pattern(std::move(copy));
}

void TileEngine::set_rule(const Rule& rule) {
  if (rule == this->rule()) return;
  landed().set_rule(rule);
  parts_->stepper.start_over();
  parts_->map->note_store_written();
}

void TileEngine::use_sheets(SheetUse use) { parts_->stepper.sheets().set_use(sheet_use_ = use); }

// The store holds two generations, but only one of a sheet.
double TileEngine::stepped_tiles() const {
  const std::uint64_t in_sheets = parts_->stepper.sheets().cells() / kTileSide / kTileSide;
  return static_cast<double>(store().tile_count() + in_sheets) / 2;
}

void TileEngine::land_ships() const {
  auto& [map, stepper, ships] = *parts_;
  if (ships.empty()) return;
  map->note_store_written();
  map->store().leave_free(0);
  ships.land_all(generation());
}

const CellSource& TileEngine::cells() const {
  parts_->stepper.sheets().write_tiles();
  land_ships();
  return *parts_->map;
}

TileMap& TileEngine::landed() const {
  parts_->stepper.sheets().land();
  land_ships();
  return *parts_->map;
}

std::vector<TileView> TileEngine::read_rows(const Box& rows) const {
  parts_->stepper.sheets().write_tiles(rows);
  land_ships();
  return parts_->map->tiles_in(rows);
}

void TileEngine::replace_rows(std::span<const Box> rows, std::span<const TileRecord> records) {
  land_ships();
  TileMap& map = *parts_->map;
  parts_->stepper.sheets().replace_rows(rows, [&] {
    for (const Box& box : rows) {
      for (const TileView& view : map.tiles_in(box)) map.erase_tile(view.tile);
    }
    for (const auto& [tile, cells] : records) map.add_tile(tile, cells);
  });
}

Summary TileEngine::summary() const {
  Summary total = parts_->ships.summary(generation());
  total.include(parts_->stepper.sheets().summary());
  return total;
}

// For whatever writes to the store.
template <class Work>
Stop TileEngine::attempt(const Work& work) {
  const std::chrono::nanoseconds shared_before = parts_->map->threads().shared_time();
  Stop stop = Stop::kOutOfMemory;
  try {
    stop = work();
  } catch (const Interrupt::Raised&) {
    stop = Stop::kAsked;
    parts_->stepper.start_over();
  } catch (const std::bad_alloc&) {
    parts_->stepper.start_over();
  }
  parts_->map->note_store_written();
  parts_->stepper.note_shared_time(parts_->map->threads().shared_time() - shared_before);
  return stop;
}

Stop TileEngine::advance_to(Generation goal, const Observer& observer) {
  if (observer.digest != nullptr) land_ships();
  const std::uint64_t lifts = parts_->stepper.sheets().lifts();
  Stop stop = coast(goal, observer);
  if (stop == Stop::kArrived) stop = step_tiles(goal, observer);
  const bool has_lifted = has_sheets() || parts_->stepper.sheets().lifts() != lifts;
  if (stop != Stop::kOutOfMemory || (parts_->ships.empty() && !has_lifted)) return stop;
  // Ships and sheets have memory kept back for them, and plain tiles may need less.
  stop = attempt([this] {
    parts_->stepper.sheets().set_use(SheetUse::kNowhere);
    land_ships();
    return Stop::kArrived;
  });
  return stop == Stop::kArrived ? step_tiles(goal, observer) : stop;
}

// Goes on in intervals for as long as ships coast, or there is time for any that are found to repay it.
Stop TileEngine::coast(Generation goal, const Observer& observer) {
  CoastingShips& ships = parts_->ships;
  const auto may_lift = [&] {
    return options_.coasting && observer.digest == nullptr && !rule().topology().bounded() &&
           std::max(goal, observer.cells_unread_until) - generation() >= CoastingShips::kShortestCoast;
  };
  Stop stop = Stop::kArrived;
  while (stop == Stop::kArrived && generation() < goal && !asleep() && (!ships.empty() || may_lift())) {
    if (observer.asks_to_stop(options_.interrupt)) return Stop::kAsked;
    const Generation interval_end = generation() + std::min(goal - generation(), CoastingShips::kInterval);
    stop = attempt([&] {
      if (interval_end > ships.interval_end()) {
        if (may_lift()) ships.lift(generation(), options_.memory_limit);
        ships.begin_interval(generation());
      }
      if (observer.on_generation) ships.summary(generation());  // here, it may fail harmlessly
      return Stop::kArrived;
    });
    if (stop == Stop::kArrived) stop = step_tiles(interval_end, observer);
  }
  return stop;
}

Stop TileEngine::step_tiles(Generation goal, const Observer& observer) {
  TileMap& map = *parts_->map;
  Stepper& stepper = parts_->stepper;
  CoastingShips& ships = parts_->ships;
  PassTallies tallies;
  while (generation() < goal && !stepper.asleep()) {
    if (observer.asks_to_stop(options_.interrupt)) return Stop::kAsked;
    const Generation first = generation();
    int steps = 0;
    bool tallied = false;
    map.store().leave_free(kBytesToSave + map.store().reserved_bytes() / kShareToSave + ships.bytes());
    const Stop stop = attempt([&] {
      const Stop ready =
          stepper.prepare(rule(), options_.memory_limit - ships.bytes(), [this] { land_ships(); });
      if (ready != Stop::kArrived) return ready;
      const int most = stepper.longest_pass(observer.on_generation != nullptr);
      steps = (static_cast<int>(std::min<Generation>(goal - first, most)) - 1) | 1;
      // After one generation, the tiles' memos serve as well.
      tallied = observer.on_generation && (steps > 1 || has_sheets());
      stepper.run_pass(rule(), first, steps, tallied ? &tallies : nullptr,
                       tallied && observer.digest != nullptr);
      return ready;
    });
    if (stop != Stop::kArrived) return stop;
    map.set_generation(first + steps);
    if (observer.on_generation && !tallied) tell_present(observer);
    for (int i = 0; tallied && i < steps; ++i) {
      tallies[i].summary.include(ships.summary(first + i + 1));
      if (observer.digest != nullptr) *observer.digest = tallies[i].digest;
      observer.on_generation(first + i + 1, tallies[i].summary);
    }
  }
  return stepper.asleep() ? repeat_sleeping(goal, observer) : Stop::kArrived;
}

void TileEngine::tell_present(const Observer& observer) const {
  if (observer.digest != nullptr) *observer.digest = digest();
  observer.on_generation(generation(), summary());
}

Stop TileEngine::repeat_sleeping(Generation goal, const Observer& observer) {
  TileMap& map = *parts_->map;
  try {
    parts_->stepper.retire_idle_groups();
  } catch (const std::bad_alloc&) {
    parts_->stepper.start_over();
    return Stop::kOutOfMemory;
  }
  if (!observer.on_generation) {
    if ((goal - generation()) % 2 == 1) map.store().flip();
    map.set_generation(goal);
  }
  while (generation() < goal) {
    if (generation() % kSleepingGenerationsPerStopCheck == 0 && observer.asks_to_stop(options_.interrupt))
      return Stop::kAsked;
    map.store().flip();
    map.set_generation(generation() + 1);
    tell_present(observer);
  }
  return Stop::kArrived;
}

}  // namespace tilelife::tiles
