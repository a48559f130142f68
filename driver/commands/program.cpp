// The one file that knows CLI11.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "driver/base/escape.hpp"
#include "driver/base/text.hpp"
#include "driver/commands/command.hpp"
#include "driver/commands/help.hpp"
#include "driver/io/output.hpp"
#include "driver/system/console.hpp"
#include "driver/system/signals.hpp"

namespace tilelife::driver {
namespace {

int print_text(std::string_view text) {
  write_file("-", text);
  return kDone;
}

// Empty if help was asked for.
std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> typed) {
  CLI::App app;
  app.allow_extras();
  std::vector<CLI::Option*> parsed;
  for (const Option& option : command.options) {
    if (option.value_name.empty() && !option.is_positional()) {
      parsed.push_back(app.add_flag(option.names)->disable_flag_override());
      continue;
    }
    parsed.push_back(app.add_option(option.names));
    if (!option.is_positional()) parsed.back()->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (option.is_positional() && option.repeats)
      parsed.back()->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
  }
  try {
    std::ranges::reverse(typed);
    app.parse(typed);
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw BadValue(error.what());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    throw BadValue(fmt::format("{} is {} {}; see 'tilelife {} --help'", in_quotes(extra),
                               extra.starts_with('-') ? "not an option of" : "one argument too many for",
                               command.name, command.name));
  }

  Arguments arguments;
  for (std::size_t i = 0; i < parsed.size(); ++i) {
    const Option& option = command.options[i];
    const bool is_flag = option.value_name.empty() && !option.is_positional();
    if (parsed[i]->count() > 1 && !option.repeats && !is_flag)
      throw BadValue(option.key() + " is given more than once");
    if (parsed[i]->count() != 0)
      arguments.set(option.key(), is_flag ? std::vector<std::string>() : parsed[i]->results());
  }
  return arguments;
}

int dispatch(const std::string& program, const std::vector<Command>& commands,
             std::vector<std::string> typed) {
  if (typed.size() > 1 && typed[0] == "help") typed = {typed[1], "--help"};
  if (typed.empty()) {
    Console console(false);
    const std::string help = program_help(program, commands);
    for (const std::string_view line : split(trim_end(help, "\n"), "\n")) console.warn(line);
    return kBadInput;
  }
  if (typed[0] == "--help" || typed[0] == "-h" || typed[0] == "help")
    return print_text(program_help(program, commands));
  if (typed[0] == "--version" || typed[0] == "-V") return print_text(version_text(program));
  const auto command = std::ranges::find(commands, typed[0], &Command::name);
  if (command == commands.end()) {
    throw BadValue(fmt::format("{} is not a command; try '{} {} ...', or see '{} --help'",
                               in_quotes(typed[0]), program, commands[0].name, program));
  }
  const std::optional<Arguments> arguments = parse_arguments(*command, {typed.begin() + 1, typed.end()});
  return arguments ? command->run(*arguments) : print_text(command_help(program, *command));
}

}  // namespace

int run_program(const std::string& program, const std::vector<Command>& commands, int argc, char** argv) {
  report_write_signals_as_errors();
  try {
    return dispatch(program, commands, {argv + std::min(argc, 1), argv + argc});
  } catch (...) {
    return report_failure(program);
  }
}

}  // namespace tilelife::driver
