#include "driver/support/record.hpp"

#include <fmt/format.h>

#include <cmath>

namespace tilelife::driver {

void Record::number(std::string_view key, Population value) {
  if (value >> 64 == 0) return number(key, static_cast<std::uint64_t>(value));
  literal(key, fmt::to_string(value));
}

void Record::figure(std::string_view key, std::optional<double> value) {
  value&& std::isfinite(*value) ? literal(key, fmt::format("{:.5g}", *value)) : null(key);
}

}  // namespace tilelife::driver
