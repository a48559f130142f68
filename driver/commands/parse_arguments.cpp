// Reads a command line with getopt_long, and holds it to stricter rules than that does.
#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>

#include "driver/commands/command.hpp"
#include "driver/support/escape.hpp"

namespace tilelife::driver {
namespace {

constexpr int kPositional = 1;
constexpr int kFirstLongOption = 256;

class ArgumentParser {
 public:
  explicit ArgumentParser(const Command& command) : command_(command) {
    for (const Option& known : command.options) {
      if (known.is_positional()) {
        positionals_.push_back(&known);
        continue;
      }
      if (known.names[1] != '-') letters_.append(1, known.names[1]).append(known.is_flag() ? "" : ":");
      table_.push_back({known.names.c_str() + known.names.find("--") + 2,
                        known.is_flag() ? optional_argument : required_argument, nullptr,
                        kFirstLongOption + static_cast<int>(&known - command.options.data())});
    }
    table_.push_back({"help", no_argument, nullptr, 'h'});
    table_.push_back({});
  }

  std::optional<Arguments> parse(std::vector<std::string> typed) {
    typed.insert(typed.begin(), command_.name);
    std::vector<char*> line(typed.size());
    std::ranges::transform(typed, line.begin(), [](std::string& word) { return word.data(); });
    if (std::ranges::any_of(typed.begin(), std::ranges::find(typed, "--"),
                            [](const std::string& word) { return word == "--help" || word == "-h"; }))
      return std::nullopt;
    const auto count = static_cast<int>(line.size());
    optind = 0;
    for (int at = 1;; at = optind) {
      // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread parses
      const int code = getopt_long(count, line.data(), letters_.c_str(), table_.data(), nullptr);
      if (code == -1) break;
      if (code == 'h') return std::nullopt;
      take(code, typed[at], optind == at + 2);
    }
    for (const std::string& word : std::span(typed).subspan(optind)) add_positional(word);
    return std::move(arguments_);
  }

 private:
  [[noreturn]] void refuse(std::string_view word, std::string_view relation) const {
    throw BadValue(
        fmt::format("{0} is {1} {2}; see 'tilelife {2} --help'", in_quotes(word), relation, command_.name));
  }

  [[nodiscard]] const Option* option_for(int code) const {
    if (code >= kFirstLongOption) return &command_.options[code - kFirstLongOption];
    const std::string start = {'-', static_cast<char>(code), ','};
    const auto found = std::ranges::find_if(
        command_.options, [&](const Option& known) { return known.names.starts_with(start); });
    return found == command_.options.end() ? nullptr : &*found;
  }

  void take(int code, std::string_view word, bool value_stands_apart) {
    if (code == kPositional) return add_positional(optarg);
    const Option* option = option_for(code == ':' ? optopt : code);
    // An abbreviation would stop working as soon as another option began the same way.
    if (option == nullptr || (word.starts_with("--") && word.substr(0, word.find('=')) != option->key()))
      refuse(word, "not an option of");
    if (option->is_flag()) {
      if (optarg != nullptr) throw BadValue(option->key() + " takes no value");
      return arguments_.set(option->key(), {});
    }
    const std::string_view value = code == ':' ? "" : optarg;
    if (value_stands_apart && value.starts_with('-') && value.size() > 1 &&
        (value[1] == '-' || option_for(value[1]) != nullptr)) {
      throw BadValue(
          fmt::format("{0} needs a value, and {1} looks like an option; if it is the value, write {0}={2}",
                      option->key(), in_quotes(value), shell_word(value)));
    }
    add_value(*option, value);
  }

  void add_positional(std::string_view word) {
    const auto next = std::ranges::find_if(positionals_, [this](const Option* known) {
      return known->repeats || !arguments_.has(known->key());
    });
    if (next == positionals_.end()) refuse(word, "one argument too many for");
    add_value(**next, word);
  }

  void add_value(const Option& option, std::string_view value) {
    if (value.empty() && !option.is_passed_on)
      throw BadValue(option.key() + " needs a value, and none was given");
    if (arguments_.has(option.key()) && !option.repeats)
      throw BadValue(option.key() + " is given more than once");
    arguments_.add(option.key(), std::string(value));
  }

  const Command& command_;
  // '-' keeps the arguments in order, and ':' leaves the messages to us.
  std::string letters_ = "-:h";
  std::vector<option> table_;
  std::vector<const Option*> positionals_;
  Arguments arguments_;
};

}  // namespace

std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> typed) {
  return ArgumentParser(command).parse(std::move(typed));
}

}  // namespace tilelife::driver
