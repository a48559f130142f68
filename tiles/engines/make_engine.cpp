#include "tiles/engines/make_engine.hpp"

#include "tiles/engines/auto_engine.hpp"

namespace tilelife::tiles {

std::unique_ptr<Engine> make_engine(const EngineOptions& options) {
  if (options.method == Method::kAuto) return std::make_unique<AutoEngine>(options);
  if (options.method == Method::kHash) return std::make_unique<HashEngine>(options);
  return std::make_unique<TileEngine>(options);
}

}  // namespace tilelife::tiles
