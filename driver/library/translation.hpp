// From the public header's terms to the driver's, and from its errors back.
#pragma once

#include <tilelife/tilelife.hpp>
#include "driver/patterns/start.hpp"

namespace tilelife::library {

// Inside a `catch`.
[[noreturn]] void rethrow_as_public();

template <class Act>
auto with_public_errors(const Act& act) {
  try {
    return act();
  } catch (const tiles::Interrupt::Raised&) {
    rethrow_as_public();
  } catch (const std::exception&) {
    rethrow_as_public();
  }
}

tiles::EngineOptions engine_options_for(const Options& options, Engine engine);
driver::LoadOptions load_options_for(const Setting& setting, const tiles::EngineOptions& engine = {});
driver::Soup soup_for(const Soup& soup);
// Throws unless it has cells, all on the plane.
tiles::Box box_for(const Bounds& window);

// Valid until this thread next asks.
const tiles::Rule& rule_for_array(const Setting& setting, tiles::Size size);
// Throws if the cells have several values and no 0.
void require_dead_value(std::span<const std::uint8_t> cells);

// A smaller array is not worth waking threads for, nor making an engine.
inline constexpr double kCellsOfSmallArray = 1 << 20;
inline bool is_small_array(const tiles::Box& box) {
  return static_cast<double>(box.width()) * static_cast<double>(box.height()) <= kCellsOfSmallArray;
}

}  // namespace tilelife::library
