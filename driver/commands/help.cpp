#include "driver/commands/command.hpp"

#include <fmt/format.h>

#include "driver/support/text.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kHelpWidth = 80;

std::string help_entry(const std::string& term, const std::string& meaning, std::size_t indent) {
  std::string text = "  " + term;
  if (text.size() + 2 > indent) text += "\n";
  for (const std::string& line : wrap(meaning, kHelpWidth - indent)) {
    text.append(indent - (text.size() - (text.rfind('\n') + 1)), ' ').append(line).append("\n");
  }
  return text;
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

}  // namespace tilelife::driver
