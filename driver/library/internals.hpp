// What the files here share: the state of a World, and the way from the public header's terms to the
// driver's, and from its errors back.
#pragma once

#include <tilelife/tilelife.hpp>
#include "driver/patterns/start.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife {

// Inside a `catch`.
[[noreturn]] void rethrow_as_public();

template <class Act>
auto with_public_errors(const Act& act) try {
  return act();
} catch (...) {
  rethrow_as_public();
}

// Throws unless the engine has arrived.
void require_arrival(tiles::Stop stop, const tiles::Engine& engine);
// Throws LimitError if so many items would pass the memory limit.
void require_memory(std::string_view what, tiles::Population items, std::uint64_t bytes_each,
                    const tiles::EngineOptions& options, std::string_view advice = "");

tiles::EngineOptions engine_options_for(const Options& options, Engine engine = Engine::kAuto);
driver::LoadOptions load_options_for(const Setting& setting, const tiles::EngineOptions& engine = {});
driver::Soup soup_for(const Soup& soup);
// Throws unless it has cells, all on the plane.
tiles::Box box_for(const Bounds& window);

struct __attribute__((visibility("hidden"))) World::State {
  [[nodiscard]] const tiles::EngineOptions& options() const { return engine->options(); }
  void heed_stop_flag() const { options().interrupt.throw_if_raised(); }

  // The engine's own cells, for another to copy.
  [[nodiscard]] tiles::Pattern lend() const {
    return tiles::Pattern({std::shared_ptr<void>(), const_cast<tiles::CellSource*>(&engine->cells())});
  }

  // Takes the pattern that `make` gives under the setting. Changes nothing if it throws.
  void replace(const Setting& setting,
               const std::function<driver::PatternFile(const driver::LoadOptions&)>& make);
  // The rule that this world must have to take in the other's cells. Throws if there is none.
  [[nodiscard]] tiles::Rule rule_for_placing(const State& other) const;

  std::unique_ptr<tiles::Engine> engine;
  const StopFlag* stop;
  // Where the rule came from, in rising order of authority.
  enum class RuleOrigin { kDefault, kPattern, kCaller } rule_origin = RuleOrigin::kDefault;
  driver::PatternInfo info;
  std::vector<std::string> warnings;
};

}  // namespace tilelife
