#include "driver/support/escape.hpp"

#include <fmt/format.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

bool is_control(char32_t code) {
  const bool steers_direction = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || steers_direction || code == 0xfffe || code == 0xffff;
}

// Valid UTF-8, in which `escape` has replaced each character for which it gives some text.
template <class Escape>
std::string escaped(std::string_view text, const Escape& escape) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    const std::string other = code == U'\ufffd' ? "\ufffd" : escape(code);
    result += other.empty() ? text.substr(0, bytes) : other;
    text.remove_prefix(bytes);
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  return join(split(text, from), to);
}

}  // namespace

Character first_character(std::string_view text) {
  Character first = {};
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(text, first.bytes, text.size(), code);
  first.code = static_cast<char32_t>(code);
  return first;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  return escaped(text, [](char32_t code) { return code == '\t' ? " " : is_control(code) ? "?" : ""; });
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return "'" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string describe_character(std::string_view text) {
  const auto [code, bytes] = first_character(text);
  if (code == '\t') return "a tab";
  if (code == U'\ufffd') return "a byte that is not UTF-8 (save the file as UTF-8)";
  if (is_control(code)) return fmt::format("the control character U+{:04X}", static_cast<unsigned>(code));
  const std::string shown = in_quotes(text.substr(0, bytes));
  return code < 0x80 ? shown : fmt::format("{} (U+{:04X})", shown, static_cast<unsigned>(code));
}

std::string csv_field(std::string_view text) {
  std::string field = printable(text);
  if (has_any_of(trim_start(field).substr(0, 1), "=+-@")) field.insert(0, 1, '\'');
  return has_any_of(field, "\",;") ? '"' + replace_all(field, "\"", "\"\"") + '"' : field;
}

std::string json_string(std::string_view text) {
  const auto escape = [](char32_t code) {
    if (code == '"' || code == '\\') return std::string{'\\', static_cast<char>(code)};
    return is_control(code) ? fmt::format("\\u{:04x}", static_cast<unsigned>(code)) : "";
  };
  return '"' + escaped(text, escape) + '"';
}

std::string xml_text(std::string_view text) {
  const std::string safe = replace_all(replace_all(printable(text), "&", "&amp;"), "\"", "&quot;");
  return replace_all(replace_all(safe, "<", "&lt;"), ">", "&gt;");
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || is_one_of(c, "_-+./:,=%@"); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  if (printable(text) == text) return "'" + replace_all(text, "'", "'\\''") + "'";
  const auto spell = [&](char c) {
    return is_plain(c) ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  };
  return "$'" + join(text, "", spell) + "'";
}

std::string shell_path(const std::string& path) {
  return shell_word(path != "-" && path.starts_with('-') ? "./" + path : path);
}

}  // namespace tilelife::driver
