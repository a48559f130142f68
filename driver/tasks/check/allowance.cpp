#include "driver/tasks/check/allowance.hpp"

#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {

Allowance::Allowance(const tiles::EngineOptions& options, double seconds)
    : options_(options), seconds_(seconds) {
  options_.method = tiles::Method::kAuto;
  options_.memory_limit = std::min(options.memory_limit / 4, std::size_t{512} << 20);
}

void Allowance::require_time() const {
  if (!has_time()) throw tiles::Interrupt::Raised();
}

Pattern Allowance::run(const Pattern& from, Generation goal) const {
  require_time();
  if (goal == from->generation()) return from;
  const std::unique_ptr<Engine> engine = tiles::make_engine(options_);
  engine->load(from);
  if (engine->advance_to(goal, {.keep_going = [this] { return has_time(); }}) != tiles::Stop::kArrived)
    throw tiles::Interrupt::Raised();
  return engine->snapshot();
}

}  // namespace tilelife::driver
