#include "tiles/engines/auto_engine.hpp"

#include <ctime>

namespace tilelife::tiles {
namespace {

// A smaller tree is expanded sooner than it could show whether hashing pays.
constexpr std::size_t kTilesToStartAsTree = 2'000;
constexpr unsigned kPassesPerLookAtClock = 8;
// Beside an engine that has filled the memory, the margin of the limit has room for a tree of this share.
constexpr std::size_t kShareForBareTree = 8;

// A table cannot give memory back, so it leaves room to return to the tiles, and for them to have grown.
std::size_t room_beside_tiles(double tile_bytes, std::size_t limit) {
  const double kept = 1.25 * tile_bytes;
  const std::size_t most_kept = limit - limit / kShareForBareTree;
  return limit - (kept < static_cast<double>(most_kept) ? static_cast<std::size_t>(kept) : most_kept);
}

// The processor time of this thread, which works for as long as the others do. On a busy machine the wall
// clock would charge a wait to whichever engine met it. Asking takes a system call, so it is done seldom.
double busy_seconds() {
  constexpr double kSecondsBetweenCalls = 2e-4;
  thread_local std::chrono::steady_clock::time_point asked;
  thread_local timespec answer;
  const auto now = std::chrono::steady_clock::now();
  double since = std::chrono::duration<double>(now - asked).count();
  if (since > kSecondsBetweenCalls) {
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &answer);
    asked = now;
    since = 0;
  }
  return static_cast<double>(answer.tv_sec) + static_cast<double>(answer.tv_nsec) * 1e-9 + since;
}

// Within the memory, and before any interrupt.
template <class Work>
bool fits(const Work& work) {
  try {
    work();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const Interrupt::Raised&) {
    return false;
  }
}

double generations_left(Generation now, Generation goal, const Observer& observer) {
  return static_cast<double>(std::max(goal, observer.cells_unread_until) - now);
}

}  // namespace

// Seconds and generations since it was last asked.
class AutoEngine::Meter {
 public:
  explicit Meter(Generation generation) : generation_(generation) {}

  std::pair<double, double> take(Generation generation) {
    const double earlier = std::exchange(time_, std::max(time_, busy_seconds()));
    return {time_ - earlier, static_cast<double>(generation - std::exchange(generation_, generation))};
  }

 private:
  double time_ = busy_seconds();
  Generation generation_;
};

AutoEngine::AutoEngine(const EngineOptions& options)
    : tiles_(std::make_unique<TileEngine>(options)), options_(tiles_->options()) {}

void AutoEngine::load(Pattern pattern) {
  ledger_ = Ledger(ThreadPool(options_.threads).most_threads());
  chooses_ = true;
  wants_switch_ = has_stepped_ = has_hashed_ = false;
  if (tree_of(*pattern) == nullptr || pattern->rule().topology().bounded()) {
    if (!tiles_) tiles_ = std::make_unique<TileEngine>(options_);
    hash_.reset();
    return tiles_->load(std::move(pattern));
  }
  if (!hash_) hash_ = std::make_unique<HashEngine>(options_);
  tiles_.reset();
  hash_->load(std::move(pattern));
  if (tile_count() < kTilesToStartAsTree && switch_to_tiles({})) return;
  if (const double bytes = hash_->tree().bytes_as_tiles();
      bytes <= static_cast<double>(options_.memory_limit))
    hash_->limit_table(room_beside_tiles(bytes, options_.memory_limit));
  ledger_.assume_tiles(static_cast<double>(tile_count()));
  ledger_.begin_trial(static_cast<double>(tile_count()));
}

void AutoEngine::set_rule(const Rule& rule) {
  if (rule.topology().bounded() && !switch_to_tiles({})) throw MemoryLimitError();
  active().set_rule(rule);
}

std::string_view AutoEngine::methods_used() const {
  if (has_stepped_ && has_hashed_) return "tiles and hashing";
  return has_hashed_ || (hash_ && !has_stepped_) ? "hashing" : "tiles";
}

bool AutoEngine::switch_for_good() {
  if (!(hash_ ? switch_to_tiles(options_.interrupt) : switch_to_hashing())) return false;
  if (hash_) hash_->lift_limit();
  chooses_ = false;
  return true;
}

bool AutoEngine::switch_to_hashing() {
  if (rule().topology().bounded()) return false;
  return fits([this] {
    const CellSource& map = cells();
    const std::size_t room =
        room_beside_tiles(static_cast<double>(tiles_->store().reserved_bytes()), options_.memory_limit);
    hash_ = std::make_unique<HashEngine>(options_, map, room, options_.interrupt);
    tiles_.reset();
  });
}

bool AutoEngine::switch_to_tiles(Interrupt interrupt) {
  return tiles_ || fits([&] {
           const double needed = hash_->tree().bytes_as_tiles();
           const auto limit = static_cast<double>(options_.memory_limit);
           if (needed > limit) throw MemoryLimitError();
           if (needed + static_cast<double>(hash_->table().bytes()) > limit + limit / kShareForBareTree)
             hash_ = std::make_unique<HashEngine>(options_, cells(),
                                                  options_.memory_limit / kShareForBareTree, interrupt);
           auto map = std::make_shared<TileMap>(options_);
           map->assign(cells(), interrupt);
           auto engine = std::make_unique<TileEngine>(options_);
           engine->load(Pattern(std::move(map)));
           tiles_ = std::move(engine);
           hash_.reset();
         });
}

Stop AutoEngine::advance_to(Generation goal, const Observer& observer) {
  while (true) {
    const Generation first = generation();
    bool& has_moved = hash_ ? has_hashed_ : has_stepped_;
    const Stop stop = hash_ ? hash(goal, observer) : step(goal, observer);
    has_moved = has_moved || generation() != first;
    if (std::exchange(wants_switch_, false)) {
      change_method();
    } else if (stop != Stop::kOutOfMemory || !chooses_ ||
               !(switch_for_good() || (hash_ && hash_->lift_limit()))) {
      return stop;
    }
  }
}

void AutoEngine::change_method() {
  Meter meter(generation());
  if (hash_)
    return switch_to_tiles(options_.interrupt) ? ledger_.end_trial(meter.take(generation()).first)
                                               : ledger_.forgive();
  // Ships count, as they will in the tree, or it would seem to have grown.
  double tiles = tiles_->stepped_tiles();
  fits([&] { tiles = static_cast<double>(tile_count()); });
  ledger_.begin_trial(tiles);
  const bool switched = switch_to_hashing();
  ledger_.note_hashing(meter.take(generation()).first, 0);
  if (!switched) ledger_.end_trial(0);
}

void AutoEngine::settle(Meter& meter) {
  const auto [seconds, generations] = meter.take(generation());
  hash_ ? ledger_.note_hashing(seconds, generations) : ledger_.note_stepping(seconds, generations);
}

Stop AutoEngine::step(Generation goal, const Observer& observer) {
  // Every generation is seen sooner by stepping.
  if (observer.on_generation || !chooses_ || rule().topology().bounded())
    return tiles_->advance_to(goal, observer);
  Meter meter(generation());
  unsigned passes = 0;
  const auto keep_going = [&] {
    if (observer.asks_to_stop()) return false;
    if (passes++ % kPassesPerLookAtClock != 0) return true;
    if (passes > 1) settle(meter);
    wants_switch_ =
        ledger_.is_worth_a_trial(generations_left(generation(), goal, observer), tiles_->stepped_tiles());
    return !wants_switch_;
  };
  const Stop stop = tiles_->advance_to(goal, {std::cref(keep_going), {}, observer.cells_unread_until});
  settle(meter);
  return stop;
}

Stop AutoEngine::hash(Generation goal, const Observer& observer) {
  if (!chooses_) return hash_->advance_to(goal, observer);
  Meter meter(generation());
  const auto is_overdrawn = [&] {
    const Generation jump = observer.on_generation ? 1 : std::min(hash_->longest_jump(), goal - generation());
    return ledger_.is_overdrawn(generations_left(generation(), goal, observer), static_cast<double>(jump));
  };
  Observer watching = observer;
  watching.keep_going = [&] {
    if (observer.asks_to_stop()) return false;
    settle(meter);
    if (is_overdrawn()) fits([this] { ledger_.note_size(static_cast<double>(tile_count())); });
    wants_switch_ = is_overdrawn();
    return !wants_switch_;
  };
  const Stop stop = hash_->advance_to(goal, watching);
  settle(meter);
  return stop;
}

}  // namespace tilelife::tiles
