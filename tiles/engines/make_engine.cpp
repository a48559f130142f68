#include "tiles/engines/make_engine.hpp"

#include "tiles/engines/tile_engine.hpp"

namespace tilelife::tiles {

std::unique_ptr<Engine> make_engine(const EngineOptions& options) {
  return std::make_unique<TileEngine>(options);
}

}  // namespace tilelife::tiles
