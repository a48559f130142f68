#include "driver/support/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// What Windows puts at 0x80 to 0x9f, where Latin-1 has control codes.
constexpr std::u16string_view kWindowsExtras = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

bool is_control(char32_t code) {
  const bool steers_direction = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || steers_direction || code == 0xfffe || code == 0xffff;
}

template <class Append>
std::string map_characters(std::string_view text, const Append& append) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    append(result, character.code);
    text.remove_prefix(character.bytes);
  }
  return result;
}

std::string replace_all(std::string text, char from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, 1, to);
  return text;
}

}  // namespace

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return {lead, 1};
  const Character single_byte = {lead < 0xa0 ? char32_t{kWindowsExtras[lead - 0x80]} : char32_t{lead}, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return single_byte;
  char32_t code = lead & (0x7fU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xc0) != 0x80) return single_byte;
    code = (code << 6U) | (next & 0x3fU);
  }
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool valid = code >= kLeast[bytes] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
  return valid ? Character{code, bytes} : single_byte;
}

void append_utf8(std::string& text, char32_t code) {
  const int extra = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  constexpr char32_t kLead[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLead[extra] | (code >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

std::string printable(std::string_view text) {
  return map_characters(text, [](std::string& out, char32_t code) {
    if (code == '\t') code = ' ';
    append_utf8(out, is_control(code) ? U'?' : code);
  });
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return "'" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::string describe_character(std::string_view text) {
  const auto [code, bytes] = first_character(text);
  if (code == '\t') return "a tab";
  if (is_control(code)) return fmt::format("the control character U+{:04X}", static_cast<unsigned>(code));
  const std::string shown = in_quotes(text.substr(0, bytes));
  return code < 0x80 ? shown : fmt::format("{} (U+{:04X})", shown, static_cast<unsigned>(code));
}

std::string csv_field(std::string_view text) {
  std::string field = printable(text);
  if (has_any_of(trim_start(field).substr(0, 1), "=+-@")) field.insert(0, 1, '\'');
  return has_any_of(field, "\",;") ? '"' + replace_all(field, '"', "\"\"") + '"' : field;
}

std::string json_string(std::string_view text) {
  const auto append = [](std::string& out, char32_t code) {
    if (code == '"' || code == '\\') out += '\\';
    if (is_control(code)) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      append_utf8(out, code);
    }
  };
  return '"' + map_characters(text, append) + '"';
}

std::string xml_text(std::string_view text) {
  const std::string safe = replace_all(replace_all(printable(text), '&', "&amp;"), '"', "&quot;");
  return replace_all(replace_all(safe, '<', "&lt;"), '>', "&gt;");
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || is_one_of(c, "_-+./:,=%@"); };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  if (printable(text) == text) return "'" + replace_all(std::string(text), '\'', "'\\''") + "'";
  std::string word = "$'";
  for (const char c : text)
    word += is_plain(c) ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  return word + "'";
}

std::string shell_path(const std::string& path) {
  return shell_word(path != "-" && path.starts_with('-') ? "./" + path : path);
}

}  // namespace tilelife::driver
