// Measurements as text and as a picture.
#pragma once

#include <span>
#include <string>

#include "driver/tasks/bench/measurement.hpp"

namespace tilelife::driver {

// `format` is "table", "csv" or "json".
std::string bench_header(std::string_view format, const std::string& processor, bool weak);
std::string bench_row(std::string_view format, const std::string& processor, bool weak,
                      const Measurement& measurement);

// Measurements of one workload and kernel must stand together.
std::string scaling_svg(std::span<const Measurement> measurements, const std::string& processor, bool weak);

}  // namespace tilelife::driver
