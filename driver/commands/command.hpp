// A command's options are plain data, from which the parser, the help and the manual page are all made.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/support/errors.hpp"

namespace tilelife::driver {

struct Option {
  std::string names;       // "-g,--generations", or "PATTERN" for a positional argument
  std::string value_name;  // empty for a flag
  std::string help;
  bool repeats = false;
  bool is_passed_on = false;  // to another program, so it comes last and may be empty

  // The long name, by which its value is looked up.
  [[nodiscard]] std::string key() const { return names.substr(names.find(',') + 1); }
  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
  [[nodiscard]] bool is_flag() const { return value_name.empty(); }
};

using Options = std::vector<Option>;

// What the user typed. A flag that was given has no values.
class Arguments {
 public:
  void set(const std::string& key, std::vector<std::string> values) { values_[key] = std::move(values); }
  void erase(const std::string& key) { values_.erase(key); }
  void add(const std::string& key, std::string value) { values_[key].push_back(std::move(value)); }

  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }
  [[nodiscard]] std::vector<std::string> all(const std::string& key) const {
    return has(key) ? values_.at(key) : std::vector<std::string>();
  }
  [[nodiscard]] std::optional<std::string> text(const std::string& key) const {
    return has(key) ? std::optional(values_.at(key).at(0)) : std::nullopt;
  }

  // Parses the value, if there is one, and names the option in any error.
  template <class Parser>
  [[nodiscard]] auto get(const std::string& key, const Parser& parser) const
      -> std::optional<decltype(parser(std::string_view()))> {
    if (!has(key)) return std::nullopt;
    try {
      return parser(values_.at(key).at(0));
    } catch (const BadValue& error) {
      throw BadValue(key + ": " + error.what());
    }
  }
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& key, std::uint64_t least = 0,
                                                   std::uint64_t most = ~std::uint64_t{0}) const;
  // One of `choices`, in lower case; the first if the option is absent.
  [[nodiscard]] std::string choice(const std::string& key, const std::vector<std::string>& choices) const;

  // Refuses any of `keys` that was given, saying "<key> <reason>".
  void forbid(const std::vector<std::string>& keys, const std::string& reason) const;
  // Those of the options that were given, as they could be typed again, each after a blank.
  [[nodiscard]] std::string retyped(const Options& options) const;
  // All of them, as a shell would need them, each after a blank.
  [[nodiscard]] std::string command_line() const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

struct Command {
  std::string name;
  std::string summary;
  Options options;
  std::string examples;
  std::function<int(const Arguments&)> run;
};

Command run_command();
Command convert_command();
Command fate_command();
Command batch_command();
Command merge_command();
Command test_command();
Command bench_command(bool on_ranks = false);

// For tilelife-mpi, which gives the tasks their ranks.
struct RunRequest;
struct BatchRequest;
struct BenchRequest;
RunRequest parse_run_request(const Arguments& arguments, bool on_ranks = false);
BenchRequest parse_bench_request(const Arguments& arguments, std::optional<int> ranks = {});
// Those of --rule, and then those in the file of --rules.
std::vector<std::string> listed_rules(const Arguments& arguments);
// Reads no file.
BatchRequest parse_batch_request(const Arguments& arguments, const std::vector<std::string>& rules);

inline std::vector<Command> all_commands() {
  return {run_command(),   convert_command(), fate_command(), batch_command(),
          merge_command(), test_command(),    bench_command()};
}

// Empty if help was asked for. Throws BadValue.
std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> typed);

// Parses the command line, runs the command, reports any failure and returns the exit status.
int run_program(const std::string& program, const std::vector<Command>& commands, int argc, char** argv);

inline constexpr std::string_view kProgramSummary =
    "run Conway's Game of Life and other two-state rules, fast and exactly";
inline constexpr std::string_view kStatusHelp =
    "0 done; 1 a failure to read or write; 2 a bad option or bad input; 3 stopped at a limit; 4 a check "
    "differs; 128+n ended by signal n.";

// "-g, --generations N"
std::string option_term(const Option& option);
// "run [PATTERN] [options]"
std::string command_synopsis(const Command& command);

}  // namespace tilelife::driver
