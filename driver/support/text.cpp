#include "driver/support/text.hpp"

#include <algorithm>

namespace tilelife::driver {

std::string_view trim_start(std::string_view text, std::string_view set) {
  take_run(text, set);
  return text;
}

std::string_view trim_end(std::string_view text, std::string_view set) {
  return text.substr(0, text.find_last_not_of(set) + 1);
}

std::string_view trim(std::string_view text, std::string_view set) {
  return trim_end(trim_start(text, set), set);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> fields;
  for (std::size_t end = 0; (end = text.find_first_of(separators)) != std::string_view::npos;) {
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
  std::vector<std::string_view> fields = split(text, separators);
  std::erase_if(fields, [](std::string_view field) { return field.empty(); });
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
  const std::string_view run = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(run.size());
  return run;
}

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), to_lower);
  return result;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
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
