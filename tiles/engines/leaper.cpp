#include "tiles/engines/leaper.hpp"

#include "tiles/engines/comparison.hpp"

namespace tilelife::tiles {
namespace {

// A sample costs about as much as a dozen generations.
constexpr Generation kLeastGap = 2'048;
// Samples may take a sixteenth of the memory.
constexpr std::size_t kMemoryForEachSample = std::size_t{16} * 48;

}  // namespace

Stop Leaper::advance_to(TileEngine& engine, Generation goal, const Observer& observer) {
  if (observer.on_generation) return engine.advance_to(goal, observer);
  if (next_look_ <= engine.generation()) plan_sample(engine.generation());
  while (period_ == 0 && next_look_ <= goal && next_look_ > engine.generation() && !engine.asleep()) {
    // Taken in a pass, a digest leaves dense cells where they are.
    std::uint64_t digest = 0;
    Stop stop = engine.advance_to(next_look_ - 1, observer);
    if (stop == Stop::kArrived)
      stop = engine.advance(1, {observer.keep_going, [](Generation, const Summary&) {}, 0, &digest});
    if (stop == Stop::kOutOfMemory) {
      *this = {};
      break;
    }
    if (stop != Stop::kArrived) return stop;
    try {
      copy_ ? compare(engine, digest) : sample(engine, digest);
    } catch (const std::bad_alloc&) {
      *this = {};
    }
    if (next_look_ <= engine.generation()) plan_sample(engine.generation());
  }
  if (period_ != 0 && goal > engine.generation())
    engine.skip((goal - engine.generation()) / period_ * period_);
  return engine.advance_to(goal, observer);
}

// The gaps widen, so that samples stay few. They fall on even generations, for rules that alternate.
void Leaper::plan_sample(Generation now) {
  copy_.reset();
  next_look_ = (now + kLeastGap + samples_.size() + mix(now) % kLeastGap) & ~Generation{1};
}

void Leaper::sample(const TileEngine& engine, std::uint64_t digest) {
  const std::size_t memory = engine.options().memory_limit;
  if (samples_.size() > memory / kMemoryForEachSample) samples_.clear();
  const Generation earlier = std::exchange(samples_[digest], engine.generation());
  if (earlier == 0 || TileMap::bytes_to_step(2 * engine.stepped_tiles(), 0) > static_cast<double>(memory))
    return;
  distance_ = engine.generation() - earlier;
  copy_ = engine.snapshot();
  digest_of_copy_ = digest;
  next_look_ = engine.generation() + 1;
}

void Leaper::compare(const TileEngine& engine, std::uint64_t digest) {
  const CellSource& copy = **copy_;
  Generation age = engine.generation() - copy.generation();
  if (digest == digest_of_copy_ && return_since(copy, engine) == Motion{static_cast<Coord>(age), {}}) {
    *this = {};
    period_ = age;
  } else if (age < distance_) {
    for (++age; distance_ % age != 0;) ++age;
    next_look_ = copy.generation() + age;
  }
}

}  // namespace tilelife::tiles
