#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "driver/support/escape.hpp"
#include "driver/support/types.hpp"

namespace tilelife::driver {

// The last gives the keys, where kCsv would give the values.
enum class RowFormat { kCsv, kJson, kCsvHeader };

// Appends one row of CSV, or one JSON object on a line, to a string.
class Record {
 public:
  Record(RowFormat format, std::string& row)
      : json_(format == RowFormat::kJson), is_header_(format == RowFormat::kCsvHeader), row_(row) {}

  [[nodiscard]] bool is_json() const { return json_; }

  // `value` is written as it is.
  void literal(std::string_view key, std::string_view value) {
    if (json_) row_.append(first_ ? "{\"" : ",\"").append(key).append("\":");
    if (!json_ && !first_) row_ += ',';
    first_ = false;
    row_.append(is_header_ ? key : value);
  }

  void null(std::string_view key) { literal(key, json_ ? "null" : ""); }

  template <class Number>
  void number(std::string_view key, Number value) {
    std::array<char, 24> digits;
    literal(key, {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
  }
  void number(std::string_view key, Population value);
  template <class Number>
  void number(std::string_view key, const std::optional<Number>& value) {
    if (!value) return null(key);
    number(key, *value);
  }

  // A measurement, to five digits.
  void figure(std::string_view key, std::optional<double> value);
  void flag(std::string_view key, bool value) { literal(key, value ? "true" : "false"); }

  // Empty text is null.
  void text(std::string_view key, std::string_view value) {
    if (value.empty()) return null(key);
    literal(key, json_ ? json_string(value) : csv_field(value));
  }
  void digest(std::string_view key, std::uint64_t value) {
    std::string hex(16, '0');
    for (auto digit = hex.rbegin(); value != 0; value /= 16) *digit++ = "0123456789abcdef"[value % 16];
    literal(key, json_ ? '"' + hex + '"' : hex);
  }

  void end() { row_.append(json_ ? "}\n" : "\n"); }

 private:
  bool json_;
  bool is_header_;
  bool first_ = true;
  std::string& row_;
};

}  // namespace tilelife::driver
