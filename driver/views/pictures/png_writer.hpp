#pragma once

#include <optional>
#include <string>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// A picture of the whole pattern, or of the window, scaled to fit.
void save_png(const CellSource& pattern, const std::optional<Box>& window, const std::string& path);

}  // namespace tilelife::driver
