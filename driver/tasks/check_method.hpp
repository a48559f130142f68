#pragma once

#include "driver/support/errors.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {

// Throws BadValue, with the engine's reason, if the one that was asked for cannot run this rule.
inline void check_method(tiles::EngineOptions options, const tiles::Rule& rule) try {
  if (options.method != tiles::Method::kHash || !rule.topology().bounded()) return;
  options.threads = 1;
  tiles::make_engine(options)->set_rule(rule);
} catch (const std::invalid_argument& error) {
  throw BadValue(std::string("--engine hash: ") + error.what() + "; use --engine auto or tiles");
}

}  // namespace tilelife::driver
