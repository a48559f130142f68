#include "driver/support/text.hpp"

#include <algorithm>
#include <array>

namespace tilelife::driver {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> fields;
  for (std::size_t end = 0; (end = leading(text, separators, false)) < text.size();) {
    fields.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  fields.push_back(text);
  return fields;
}

std::vector<std::string_view> split_quoted(std::string_view row, char separator, std::string_view padding) {
  std::vector<std::string_view> fields;
  bool quoted = false;
  for (std::size_t start = 0, at = 0; at <= row.size(); ++at) {
    if (at < row.size() && row[at] == '"') quoted = !quoted;
    if (at < row.size() && (quoted || row[at] != separator)) continue;
    if (at > start || separator != ' ') fields.push_back(trim(row.substr(start, at - start), padding));
    start = at + 1;
  }
  return fields;
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> fields;
  fields.reserve(16);
  std::array<bool, 256> separates{};
  for (const char c : separators) separates[static_cast<unsigned char>(c)] = true;
  for (std::size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && !separates[static_cast<unsigned char>(text[at])]) continue;
    if (at > start) fields.emplace_back(text.data() + start, at - start);
    start = at + 1;
  }
  return fields;
}

bool has_prefix(std::string_view text, std::string_view prefix) {
  return std::ranges::equal(text.substr(0, prefix.size()), prefix, {}, to_lower);
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!has_prefix(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_run(std::string_view& text, std::string_view set) {
  const std::string_view run = text.substr(0, leading(text, set));
  text.remove_prefix(run.size());
  return run;
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

std::string name_key(std::string_view name) {
  std::string key = lower(name);
  std::erase_if(key, [](char c) { return is_one_of(c, " \t-_'"); });
  return key;
}

std::vector<std::string> wrap(std::string_view text, std::size_t width, std::string_view indent) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string line(lines.empty() ? "" : indent);
    const std::size_t room = width - line.size();
    const std::size_t end = text.size() <= room ? text.size() : std::min(text.rfind(' ', room), room);
    lines.push_back(line.append(trim_end(text.substr(0, end))));
    text = trim_start(text.substr(end));
  }
  return lines;
}

}  // namespace tilelife::driver
