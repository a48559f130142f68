#include "driver/support/record.hpp"

#include <fmt/format.h>

#include "driver/support/escape.hpp"

namespace tilelife::driver {

void Record::text(std::string_view key, std::string_view value) {
  if (value.empty()) return null(key);
  literal(key, json_ ? json_string(value) : csv_field(value));
}

void Record::digest(std::string_view key, std::uint64_t value) {
  literal(key, fmt::format("{1}{0:016x}{1}", value, json_ ? "\"" : ""));
}

}  // namespace tilelife::driver
