#pragma once

#include "tiles/model/engine.hpp"

namespace tilelife::tiles {

// The one place that knows which engines there are. It starts empty, under Conway's rule.
std::unique_ptr<Engine> make_engine(const EngineOptions& options);

}  // namespace tilelife::tiles
