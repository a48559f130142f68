// Small operations on text, in ASCII's sense of letters and blanks whatever the locale.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilelife::driver {

inline constexpr std::string_view kBlanks = " \t\f\v";
inline constexpr std::string_view kDigits = "0123456789";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
constexpr bool has_any_of(std::string_view text, std::string_view set) {
  return text.find_first_of(set) != std::string_view::npos;
}
constexpr bool has_only(std::string_view text, std::string_view set) {
  return text.find_first_not_of(set) == std::string_view::npos;
}

// The results of these are views into `text`, so their place in it can be told.
std::string_view trim_start(std::string_view text, std::string_view set = kBlanks);
std::string_view trim_end(std::string_view text, std::string_view set = kBlanks);
std::string_view trim(std::string_view text, std::string_view set = kBlanks);
// Every field, empty ones too.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
// A table's row, in which double quotes hide separators and a run of blanks is one separator.
std::vector<std::string_view> split_quoted(std::string_view row, char separator,
                                           std::string_view padding = " \t\"");
// The fields that are not empty.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = kBlanks);

// Removes `prefix`, given in lower case, if `text` begins with it in any case.
bool take_prefix(std::string_view& text, std::string_view prefix);
bool has_prefix(std::string_view text, std::string_view prefix);
// Removes and returns the leading characters that are in `set`.
std::string_view take_run(std::string_view& text, std::string_view set);

std::string lower(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);

// A lower-case form without blanks, hyphens and the like, for looking names up.
std::string name_key(std::string_view name);

// Breaks text at blanks into lines of at most `width`; later lines begin with `indent`.
std::vector<std::string> wrap(std::string_view text, std::size_t width, std::string_view indent = "");

}  // namespace tilelife::driver
