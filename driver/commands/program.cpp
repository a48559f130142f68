// Chooses the command, and answers calls for help.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "driver/commands/command.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kHelpWidth = 80;

std::string help_entry(const std::string& term, const std::string& meaning, std::size_t indent) {
  std::string text = "  " + term;
  if (text.size() + 2 > indent) text += "\n";
  for (const std::string& line : wrap(meaning, kHelpWidth - indent))
    text.append(indent - (text.size() - (text.rfind('\n') + 1)), ' ').append(line).append("\n");
  return text;
}

std::string program_help(const std::string& program, const std::vector<Command>& commands) {
  std::string text = fmt::format("{0}: {1}\n\nUsage: {0} COMMAND [options]\n\n", program, kProgramSummary);
  for (const Command& command : commands) text += help_entry(command.name, command.summary, 12);
  const std::vector<std::string> status = wrap("Exit status: " + std::string(kStatusHelp), kHelpWidth);
  return text + fmt::format(
                    "\nTry: {1}\n'{0} COMMAND --help' lists a command's options, and '{0} --version' the "
                    "kernels.\n\n{2}\n",
                    program, split(commands[0].examples, "\n")[0], join(status, "\n"));
}

std::string command_help(const std::string& program, const Command& command) {
  std::string text =
      fmt::format("Usage: {} {}\n{}.\n\n", program, command_synopsis(command), command.summary);
  for (const Option& option : command.options) text += help_entry(option_term(option), option.help, 24);
  text += "\nExamples:\n";
  for (const std::string_view example : words(command.examples, "\n")) text += fmt::format("  {}\n", example);
  return text;
}

std::string version_text(const std::string& program) {
  return fmt::format("{} {}\nkernels on this processor: {} (default {})\n", program, TILELIFE_VERSION,
                     join(kernel::usable_kernels(), ", ", &kernel::Kernel::name), kernel::best_kernel().name);
}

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
    static_cast<void>(std::fputs(program_help(program, commands).c_str(), stderr));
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

std::string option_term(const Option& option) {
  std::string term = option.names;
  if (const std::size_t comma = term.find(','); comma != std::string::npos) term.insert(comma + 1, " ");
  return option.is_positional() || option.value_name.empty() ? term : term + " " + option.value_name;
}

std::string command_synopsis(const Command& command) {
  std::string synopsis = command.name;
  std::string passed_on;
  for (const Option& option : command.options) {
    if (option.is_positional()) (option.is_passed_on ? passed_on : synopsis) += " " + option.value_name;
  }
  return synopsis + " [options]" + passed_on;
}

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
