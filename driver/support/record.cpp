#include "driver/support/record.hpp"

#include <fmt/format.h>

namespace tilelife::driver {

void Record::number(std::string_view key, Population value) {
  if (value >> 64 == 0) return number(key, static_cast<std::uint64_t>(value));
  literal(key, fmt::to_string(value));
}

}  // namespace tilelife::driver
