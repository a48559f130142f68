#include "driver/commands/command.hpp"

#include <algorithm>

#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

std::optional<std::uint64_t> Arguments::count(const std::string& key, std::uint64_t least,
                                              std::uint64_t most) const {
  return get(key, [&](std::string_view number) { return parse_count(number, least, most); });
}

std::string Arguments::choice(const std::string& key, const std::vector<std::string>& choices) const {
  const auto parse = [&](std::string_view typed) {
    if (std::ranges::count(choices, lower(typed)) == 0)
      throw BadValue(in_quotes(typed) + " is not one of " + join(choices, ", "));
    return lower(typed);
  };
  return get(key, parse).value_or(choices.at(0));
}

void Arguments::forbid(const std::vector<std::string>& keys, const std::string& reason) const {
  const auto given = std::ranges::find_if(keys, [this](const std::string& key) { return has(key); });
  if (given != keys.end()) throw BadValue(*given + " " + reason);
}

std::string Arguments::retyped(const std::vector<Option>& options) const {
  std::string line;
  for (const Option& option : options) {
    const std::string key = option.key();
    if (has(key) && all(key).empty()) line.append(" ").append(key);
    for (const std::string& value : all(key))
      line.append(" ").append(key).append(" ").append(shell_word(value));
  }
  return line;
}

std::string Arguments::command_line() const {
  std::string positionals;
  std::string options;
  for (const auto& [key, values] : values_) {
    if (values.empty()) options += " " + key;
    for (const std::string& value : values) {
      if (!key.starts_with('-')) positionals += " " + shell_path(value);
      if (key.starts_with('-'))
        options += " " + key + (value.starts_with('-') ? "=" : " ") + shell_word(value);
    }
  }
  return positionals + options;
}

}  // namespace tilelife::driver
