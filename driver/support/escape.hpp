// Keeps users' text as text, whatever it is written into.
#pragma once

#include <string>
#include <string_view>

namespace tilelife::driver {

struct Character {
  char32_t code;
  std::size_t bytes;
};

// The first character of non-empty text. A byte that is not UTF-8 is U+FFFD.
Character first_character(std::string_view text);

// Valid UTF-8 with a `?` for each character that could steer a terminal, and a blank for a tab.
std::string printable(std::string_view text);

// For messages: printable, in single quotes, and cut short if long.
std::string in_quotes(std::string_view text);
// For messages: the first character of `text`, with its code if it is not plain ASCII.
std::string describe_character(std::string_view text);

// Quoted where needed, and led by an apostrophe where a spreadsheet would take it for a formula.
std::string csv_field(std::string_view text);
std::string json_string(std::string_view text);
std::string xml_text(std::string_view text);
std::string shell_word(std::string_view text);
// Also keeps a path from being taken for an option.
std::string shell_path(const std::string& path);

}  // namespace tilelife::driver
