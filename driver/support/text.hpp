// Small operations on text, in ASCII's sense of letters and blanks whatever the locale.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tilelife::driver {

inline constexpr std::string_view kBlanks = " \t\f\v";
inline constexpr std::string_view kDigits = "0123456789";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
// The sets are short and constant, for which a plain loop beats the library's call for each character.
constexpr bool is_one_of(char c, std::string_view set) {
  std::size_t at = 0;
  while (at < set.size() && set[at] != c) ++at;
  return at < set.size();
}
// How many characters at the start of `text` are in the set, or with `are_in` false, are not.
constexpr std::size_t leading(std::string_view text, std::string_view set, bool are_in = true) {
  std::size_t count = 0;
  while (count < text.size() && is_one_of(text[count], set) == are_in) ++count;
  return count;
}
constexpr bool has_any_of(std::string_view text, std::string_view set) {
  return leading(text, set, false) < text.size();
}
constexpr bool has_only(std::string_view text, std::string_view set) {
  return leading(text, set) == text.size();
}

// The results of these are views into `text`, so their place in it can be told.
constexpr std::string_view trim_start(std::string_view text, std::string_view set = kBlanks) {
  text.remove_prefix(leading(text, set));
  return text;
}
constexpr std::string_view trim_end(std::string_view text, std::string_view set = kBlanks) {
  while (!text.empty() && is_one_of(text.back(), set)) text.remove_suffix(1);
  return text;
}
constexpr std::string_view trim(std::string_view text, std::string_view set = kBlanks) {
  return trim_end(trim_start(text, set), set);
}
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

// Of UTF-8.
std::size_t count_characters(std::string_view text);

std::string lower(std::string_view text);

// The items, or what `text_of` makes of each, with the separator between them.
template <class TextOf = std::identity>
std::string join(const auto& items, std::string_view separator, const TextOf& text_of = {}) {
  std::string text;
  for (std::string_view between; const auto& item : items)
    text.append(std::exchange(between, separator)).append(std::invoke(text_of, item));
  return text;
}

// A lower-case form without blanks, hyphens and the like, for looking names up.
std::string name_key(std::string_view name);

// Breaks text at blanks into lines of at most `width`; later lines begin with `indent`.
std::vector<std::string> wrap(std::string_view text, std::size_t width, std::string_view indent = "");

}  // namespace tilelife::driver
