// What the user typed. It is read with getopt_long, and held to stricter rules than that has.
#include <fmt/format.h>
#include <getopt.h>

#include "driver/commands/command.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// What getopt_long returns, besides letters.
constexpr int kPositional = 1;
constexpr int kLongOption = 2;

[[noreturn]] void refuse_word(std::string_view word, std::string_view relation, const Command& command) {
  throw BadValue(fmt::format("{0} is {1} {2}; '{2} --help' lists what it takes", in_quotes(word), relation,
                             command.name));
}

// By a name such as "-g" or "--generations"; null if there is none. An abbreviation will not do, as it would
// stop working as soon as another option began the same way.
const Option* option_named(const std::string& name, const Command& command) {
  const auto found = std::ranges::find_if(command.options, [&](const Option& known) {
    return known.key() == name || known.names.starts_with(name + ",");
  });
  return found == command.options.end() ? nullptr : &*found;
}

void add_value(const Option& option, const std::string& value, Arguments& arguments) {
  if (value.empty() && !option.is_passed_on)
    throw BadValue(option.key() + " needs a value, and none was given");
  if (arguments.has(option.key()) && !option.repeats)
    throw BadValue(option.key() + " is given more than once");
  arguments.add(option.key(), value);
}

void add_positional(const std::string& word, const Command& command, Arguments& arguments) {
  for (const Option& known : command.options) {
    if (known.is_positional() && (known.repeats || !arguments.has(known.key())))
      return add_value(known, word, arguments);
  }
  refuse_word(word, "one argument too many for", command);
}

// Takes what getopt_long has just found in `word`.
void add_option(int code, const std::string& word, bool value_stands_apart, const Command& command,
                Arguments& arguments) {
  const std::string letter = {'-', static_cast<char>(code == ':' ? optopt : code)};
  const Option* option =
      option_named(word.starts_with("--") ? word.substr(0, word.find('=')) : letter, command);
  if (option == nullptr) refuse_word(word, "not an option of", command);
  if (option->is_flag() && optarg != nullptr) throw BadValue(option->key() + " takes no value");
  if (option->is_flag()) return arguments.set(option->key(), {});
  const std::string value = code == ':' || optarg == nullptr ? "" : optarg;
  if (value_stands_apart &&
      (value.starts_with("--") ||
       (value.starts_with('-') && option_named(value.substr(0, 2), command) != nullptr))) {
    throw BadValue(
        fmt::format("{0} needs a value, and {1} looks like an option; if it is the value, write {0}={2}",
                    option->key(), in_quotes(value), shell_word(value)));
  }
  add_value(*option, value, arguments);
}

}  // namespace

std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> typed) {
  const auto asks_for_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (std::ranges::any_of(typed.begin(), std::ranges::find(typed, "--"), asks_for_help)) return std::nullopt;
  // '-' keeps the arguments in order, and ':' leaves the messages to us.
  std::string letters = "-:h";
  std::vector<option> table;
  for (const Option& known : command.options) {
    if (known.is_positional()) continue;
    if (known.names[1] != '-') letters.append(1, known.names[1]).append(known.is_flag() ? "" : ":");
    table.push_back({known.names.c_str() + known.names.find("--") + 2,
                     known.is_flag() ? optional_argument : required_argument, nullptr, kLongOption});
  }
  table.emplace_back();
  typed.insert(typed.begin(), command.name);
  std::vector<char*> line(typed.size());
  std::ranges::transform(typed, line.begin(), [](std::string& word) { return word.data(); });
  Arguments arguments;
  optind = 0;
  for (int at = 1;; at = optind) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread parses
    const int code = getopt_long(std::ssize(line), line.data(), letters.c_str(), table.data(), nullptr);
    if (code == -1) break;
    if (code == 'h') return std::nullopt;
    code == kPositional ? add_positional(optarg, command, arguments)
                        : add_option(code, typed[at], optind == at + 2, command, arguments);
  }
  for (const std::string& word : std::span(typed).subspan(optind)) add_positional(word, command, arguments);
  return arguments;
}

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

std::string Arguments::retyped(const Options& options) const {
  std::string line;
  for (const Option& option : options) {
    if (has(option.key()) && option.is_flag()) line += " " + option.key();
    for (const std::string& value : all(option.key())) line += " " + option.key() + " " + shell_word(value);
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
