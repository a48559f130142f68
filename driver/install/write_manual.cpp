// Writes the manual page from the commands' own descriptions, at build time.
#include <fmt/format.h>

#include "driver/commands/command.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text)
    escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string(1, c);
  return escaped;
}

std::string command_section(const Command& command) {
  std::string text = fmt::format(".SS \"tilelife {}\"\n{}.\n", command.name, roff(command.summary));
  for (const Option& option : command.options)
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option_term(option)), roff(option.help));
  text += ".PP\nExamples:\n.RS\n.nf\n";
  for (const std::string_view example : words(command.examples, "\n")) text += roff(example) + "\n";
  return text + ".fi\n.RE\n";
}

std::string manual_page() {
  std::string synopsis;
  std::string sections;
  for (const Command& command : all_commands()) {
    synopsis += fmt::format("\\fBtilelife\\fR {}\n", roff(command_synopsis(command)));
    sections += command_section(command);
  }
  return fmt::format(
      ".TH TILELIFE 1 \"\" \"tilelife {}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\ntilelife \\- {}\n.SH "
      "SYNOPSIS\n.nf\n{}.fi\n"
      ".SH DESCRIPTION\nA place is x then y; x grows rightward and y downward. Results go to standard "
      "output, and progress,\n"
      "warnings and the closing summary to standard error. Under mpirun, \\fBtilelife\\-mpi\\fR takes the\n"
      "commands run, batch and bench with the same options, and gives the same bytes.\n.SH COMMANDS\n{}.SH "
      "\"EXIT STATUS\"\n{}\n"
      ".SH FILES\nThe guide, the reference pages and example jobs are in share/doc/tilelife under the "
      "installation prefix.\n",
      TILELIFE_VERSION, kProgramSummary, synopsis, sections, roff(kStatusHelp));
}

}  // namespace
}  // namespace tilelife::driver

int main(int argc, char** argv) try {
  tilelife::driver::write_file(argc > 1 ? argv[1] : "-", tilelife::driver::manual_page());
  return 0;
} catch (...) {
  return tilelife::driver::report_failure("write_manual");
}
