#include "tiles/engines/auto_engine.hpp"

#include <ctime>

namespace tilelife::tiles {
namespace {

constexpr unsigned kPassesPerLookAtClock = 8;
// Beside an engine that has filled the memory, the margin of the limit has room for a tree of this share.
constexpr std::size_t kShareForBareTree = 8;

// What hashing has lost on this thread, on any pattern, and not won back. Until it has, there is no more head
// start, which a batch could otherwise lose for each of its patterns.
thread_local double seconds_owed = 0;
constexpr double kTriflingDebt = 2e-3;

void note_loss(double seconds) { seconds_owed = std::max(seconds_owed + seconds, 0.0); }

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
  return static_cast<double>(std::max({goal, observer.cells_unread_until, observer.last}) - now);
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

class AutoEngine::Reading {
 public:
  explicit Reading(const AutoEngine& engine) : total_(engine.seconds_of_reading_) {}
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  ~Reading() { total_ += std::max(busy_seconds() - start_, 0.0); }

 private:
  std::atomic<double>& total_;
  double start_ = busy_seconds();
};

AutoEngine::AutoEngine(const EngineOptions& options)
    : tiles_(std::make_unique<TileEngine>(options)), options_(tiles_->options()) {}

// On tiles it often takes less time than to ask the clock, and never much more than a generation.
Summary AutoEngine::summary() const {
  if (tiles_) return tiles_->summary();
  const Reading reading(*this);
  return hash_->summary();
}

std::uint64_t AutoEngine::digest() const {
  const Reading reading(*this);
  return Engine::digest();
}

std::vector<TileView> AutoEngine::tiles_in(const Box& box) const {
  const Reading reading(*this);
  return Engine::tiles_in(box);
}

void AutoEngine::for_each_band(const Box& box, const VisitBand& visit) const {
  const Reading reading(*this);
  Engine::for_each_band(box, visit);
}

void AutoEngine::for_each_square(const VisitSquare& visit) const {
  const Reading reading(*this);
  Engine::for_each_square(visit);
}

void AutoEngine::count_cells(DensityMap& map) const {
  const Reading reading(*this);
  Engine::count_cells(map);
}

void AutoEngine::load(Pattern pattern) {
  ledger_ = Ledger(ThreadPool(options_.threads).most_threads(), seconds_owed < kTriflingDebt);
  leaper_ = {};
  seconds_of_reading_ = 0;
  chooses_ = true;
  wants_change_ = has_stepped_ = has_hashed_ = false;
  if (tree_of(*pattern) == nullptr || pattern->rule().topology().bounded()) {
    if (!tiles_) tiles_ = std::make_unique<TileEngine>(options_);
    hash_.reset();
    return tiles_->load(std::move(pattern));
  }
  if (!hash_) hash_ = std::make_unique<HashEngine>(options_);
  tiles_.reset();
  hash_->load(std::move(pattern));
  const auto tiles = static_cast<double>(tile_count());
  if (ledger_.is_too_small_to_try(tiles) && switch_to_tiles({})) return;
  if (const double bytes = hash_->tree().bytes_as_tiles();
      bytes <= static_cast<double>(options_.memory_limit))
    hash_->limit_table(room_beside_tiles(bytes, options_.memory_limit));
  ledger_.assume_tiles(tiles);
}

Engine& AutoEngine::to_be_edited() {
  if (is_checking()) end_trial();
  leaper_ = {};
  return active();
}

void AutoEngine::set_rule(const Rule& rule) {
  if (rule.topology().bounded() && !switch_to_tiles({})) throw MemoryLimitError();
  to_be_edited().set_rule(rule);
}

std::string_view AutoEngine::methods_used() const {
  if (has_stepped_ && has_hashed_) return "tiles and hashing";
  return has_hashed_ || (!tiles_ && !has_stepped_) ? "hashing" : "tiles";
}

bool AutoEngine::switch_for_good() {
  if (is_checking()) end_trial();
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

bool AutoEngine::copy_to_tiles(Interrupt interrupt) {
  return fits([&] {
    auto map = std::make_shared<TileMap>(options_);
    map->assign(cells(), interrupt);
    auto engine = std::make_unique<TileEngine>(options_);
    engine->load(Pattern(std::move(map)));
    tiles_ = std::move(engine);
  });
}

bool AutoEngine::switch_to_tiles(Interrupt interrupt) {
  const auto make_room = [&] {
    const double needed = hash_->tree().bytes_as_tiles();
    const auto limit = static_cast<double>(options_.memory_limit);
    if (needed > limit) throw MemoryLimitError();
    if (needed + static_cast<double>(hash_->table().bytes()) > limit + limit / kShareForBareTree)
      hash_ = std::make_unique<HashEngine>(options_, cells(), options_.memory_limit / kShareForBareTree,
                                           interrupt);
  };
  if (!tiles_ && !(fits(make_room) && copy_to_tiles(interrupt))) return false;
  hash_.reset();
  return true;
}

Stop AutoEngine::advance_to(Generation goal, const Observer& observer) {
  const Generation start = generation();
  while (true) {
    const Generation first = generation();
    bool& has_moved = tiles_ ? has_stepped_ : has_hashed_;
    const Stop stop = rule().topology().bounded() ? leaper_.advance_to(*tiles_, goal, observer)
                      : chooses_                  ? advance_watched(goal, observer)
                                                  : active().advance_to(goal, observer);
    has_moved = has_moved || generation() != first;
    const bool was_paused = std::exchange(wants_change_, false);
    if (!was_paused && (stop != Stop::kOutOfMemory || !chooses_)) return stop;
    if (is_checking()) {
      end_check(observer.on_generation ? generation() : start, observer);
    } else if (was_paused) {
      tiles_ ? begin_trial() : begin_check(generations_left(generation(), goal, observer));
    } else if (!switch_for_good() && !(hash_ && hash_->lift_limit())) {
      return stop;
    }
  }
}

Stop AutoEngine::advance_watched(Generation goal, const Observer& observer) {
  Meter meter(generation());
  const auto keep_going = [&] {
    if (observer.asks_to_stop()) return false;
    if (tiles_ && ++passes_ % kPassesPerLookAtClock != 0) return true;
    settle(meter, goal, observer);
    wants_change_ = wants_change(generations_left(generation(), goal, observer));
    return !wants_change_;
  };
  const Stop stop = active().advance_to(
      goal, {std::cref(keep_going),
             observer.on_generation ? std::cref(observer.on_generation) : Observer::OnGeneration(),
             observer.cells_unread_until, observer.digest});
  settle(meter, goal, observer);
  return stop;
}

void AutoEngine::settle(Meter& meter, Generation goal, const Observer& observer) {
  auto [seconds, generations] = meter.take(generation());
  if (seconds_of_reading_.load(std::memory_order_relaxed) != 0) seconds += seconds_of_reading_.exchange(0);
  if (tiles_) return ledger_.note_stepping(seconds, generations);
  const Generation jump = std::min(observer.on_generation ? 1 : hash_->longest_jump(), goal - generation());
  note_loss(ledger_.note_hashing(seconds, generations, static_cast<double>(jump)));
}

bool AutoEngine::wants_change(double generations_left) {
  if (is_checking()) return ledger_.is_check_over();
  if (tiles_) return ledger_.is_worth_a_trial(generations_left, tiles_->stepped_tiles());
  const auto wants_check = [&] { return ledger_.is_overdrawn(generations_left) || ledger_.is_check_due(); };
  if (wants_check()) fits([this] { ledger_.note_size(static_cast<double>(tile_count())); });
  return wants_check();
}

void AutoEngine::begin_trial() {
  Meter meter(generation());
  const double jump = ledger_.begin_trial(tiles_->stepped_tiles());
  if (switch_to_hashing()) hash_->allow_jumps_of(jump);
  note_loss(ledger_.note_hashing(meter.take(generation()).first, 0, 0));
  if (tiles_) ledger_.end_trial();
}

// With no room for both, only hashing that has lost all it may is given up.
void AutoEngine::begin_check(double generations_left) {
  Meter meter(generation());
  bool has_room = false;
  fits([&] {
    has_room = hash_->tree().bytes_as_tiles() + static_cast<double>(hash_->table().bytes()) <=
               static_cast<double>(options_.memory_limit);
  });
  if (!(has_room && copy_to_tiles(options_.interrupt)) && ledger_.is_overdrawn(generations_left))
    switch_to_tiles(options_.interrupt);
  ledger_.begin_check(meter.take(generation()).first, generations_left);
  if (!is_checking()) tiles_ ? ledger_.end_trial() : ledger_.resume_hashing();
}

// The tree must first catch up with what the caller has seen.
void AutoEngine::end_check(Generation last_seen, const Observer& observer) {
  if (!ledger_.keeps_hashing() || hash_->advance_to(last_seen, {observer.keep_going}) != Stop::kArrived)
    return end_trial();
  tiles_.reset();
  ledger_.resume_hashing();
}

void AutoEngine::end_trial() {
  hash_.reset();
  ledger_.end_trial();
}

}  // namespace tilelife::tiles
