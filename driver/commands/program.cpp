#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "driver/commands/command.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

int print_text(std::string_view text) {
  write_file("-", text);
  return kDone;
}

// A closed stream's number would go to the next file opened, and messages would land in it. Opened the
// wrong way round, standard input and output still fail as closed ones do.
void occupy_closed_streams() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDOUT_FILENO ? O_RDONLY : O_WRONLY);
  }
}

// A word with a dot or a slash is meant for a file, even if there is none.
bool names_a_pattern(const std::string& word) {
  std::error_code ignored;
  return word == "-" ||
         (!word.starts_with('-') && (has_any_of(word, "./") || open_built_in(word) != nullptr ||
                                     std::filesystem::is_regular_file(word, ignored)));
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
  if (std::ranges::count(all_commands(), typed[0], &Command::name) == 0 && names_a_pattern(typed[0]))
    typed.insert(typed.begin(), "run");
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
  occupy_closed_streams();
  // A closed pipe or a limit on file size should fail the write, so that part files are cleared away.
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));
  const StopWatcher watcher;
  try {
    return dispatch(program, commands, {argv + std::min(argc, 1), argv + argc});
  } catch (...) {
    return report_failure(program);
  }
}

}  // namespace tilelife::driver
