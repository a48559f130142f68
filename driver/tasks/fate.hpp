#pragma once

#include "driver/analysis/fate_finder.hpp"

namespace tilelife::driver {

struct FateRequest {
  Generation limit = kDefaultFateLimit;
  std::optional<Generation> period;  // ask only whether the pattern has this one

  // Throws BadValue.
  void check() const;
};

// The request must have been checked. A pattern that is shared is left as it is.
Fate find_fate(const FateRequest& request, Pattern pattern, const tiles::EngineOptions& options);

}  // namespace tilelife::driver
