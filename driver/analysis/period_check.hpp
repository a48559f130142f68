#pragma once

#include "driver/analysis/fate.hpp"

namespace tilelife::driver {

// Whether the engine's pattern is itself again after `span` generations, moved or not. If so, the fate has
// the least period and no census; if not, it is `unknown`. The engine ends at some other generation.
Fate check_period(Engine& engine, Generation span);

}  // namespace tilelife::driver
