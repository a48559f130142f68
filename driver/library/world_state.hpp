#pragma once

#include "driver/library/translation.hpp"
#include "driver/support/io/byte_source.hpp"
#include "tiles/engines/make_engine.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife {

struct __attribute__((visibility("hidden"))) World::State {
  State(const tiles::EngineOptions& options, const StopFlag* flag)
      : engine(tiles::make_engine(options)), stop(flag), threads(options.threads) {}

  [[nodiscard]] const tiles::EngineOptions& options() const { return engine->options(); }
  void heed_stop_flag() const { options().interrupt.throw_if_raised(); }

  // The engine's own cells, for another to copy.
  [[nodiscard]] tiles::Pattern lend() const {
    return tiles::Pattern({std::shared_ptr<void>(), const_cast<tiles::CellSource*>(&engine->cells())});
  }

  // Changes nothing if it throws.
  void replace(driver::PatternFile file, const Setting& setting = {});
  void read(std::unique_ptr<driver::ByteSource> source, const Setting& setting);
  // The rule that this world must have to take in the other's cells. Throws if there is none.
  [[nodiscard]] tiles::Rule rule_for_placing(const State& other) const;

  std::unique_ptr<tiles::Engine> engine;
  const StopFlag* stop;
  // Where the rule came from, in rising order of authority.
  enum class RuleOrigin { kDefault, kPattern, kCaller } rule_origin = RuleOrigin::kDefault;
  driver::PatternInfo info;
  std::vector<std::string> warnings;
  tiles::ThreadPool threads;  // for arrays
};

}  // namespace tilelife
