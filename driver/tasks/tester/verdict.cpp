#include "driver/tasks/tester/verdict.hpp"

#include <fmt/format.h>

#include "driver/support/record.hpp"
#include "driver/support/text.hpp"
#include "driver/views/pictures/difference_picture.hpp"

namespace tilelife::driver {
namespace {

long count_kind(const Verdict& verdict, Outcome::Kind kind) {
  return std::ranges::count(verdict.outcomes, kind, &Outcome::kind);
}

// With their line feeds.
std::string lines_text(const auto& lines, const std::string& indent = "") {
  return join(lines, "", [&](std::string_view line) { return indent + printable(line) + "\n"; });
}

std::string setting_of(const TestCase& test) {
  const tiles::Topology& grid = test.start->rule().topology();
  const std::string board =
      fmt::format("a {} of {}x{}", grid.wraps ? "torus" : "walled board", grid.width, grid.height);
  return fmt::format("on {}, for {}", grid.is_board ? board : "the plane",
                     counted(test.generations, "generation"));
}

std::string title_of(const Verdict& verdict, std::size_t index) {
  return fmt::format("{}: {}, {}", index + 1, verdict.suite[index].name, setting_of(verdict.suite[index]));
}

std::string repeating_command(const Verdict& verdict, const TestCase& test) {
  // So that a path is not taken for an option.
  const std::filesystem::path folder =
      verdict.folder.string().starts_with('-') ? "." / verdict.folder : verdict.folder;
  const std::string start = folder / verdict.request.file_name("start");
  return join(verdict.request.arguments_for(test, start, folder / verdict.request.file_name("again")), " ",
              shell_word) +
         (verdict.request.mentions("{in}") ? "" : " < " + shell_word(start));
}

std::vector<std::string> cautions_about(const Verdict& verdict) {
  std::vector<std::string> cautions;
  if (!verdict.request.mentions("{generations}")) {
    cautions.push_back(fmt::format("No argument has {{generations}}, so every case is for {}; -g sets that.",
                                   counted(verdict.suite[0].generations, "generation")));
  }
  if (std::ranges::any_of(verdict.outcomes, &Outcome::had_only_a_shape))
    cautions.emplace_back("The output does not say where its cells are, so only their shape was checked.");
  if (verdict.was_crowded)
    cautions.emplace_back(
        "A case ran out of time beside others, but never alone, so the rest ran one at a time.");
  if (const long skipped = count_kind(verdict, Outcome::Kind::kNotRun); skipped != 0)
    cautions.push_back(fmt::format("As the program had to be stopped, {} {} not run.",
                                   counted(skipped, "case"), skipped == 1 ? "was" : "were"));
  return cautions;
}

std::string picture_of(const TestCase& test, const std::optional<Difference>& difference) {
  const CellList cells = list_cells(*test.start);
  const auto place_of = [](Point cell) { return fmt::format("{} {}", cell.x, cell.y); };
  std::string text;
  if (!cells.empty() && cells.size() <= 12)
    text = "The live cells, as x y: " + join(cells, ", ", place_of) + "\n";
  if (difference && difference->cells) {
    return text + lines_text(difference_lines(&*test.start, &*test.right_result(),
                                              &*difference->cells->theirs, difference->cells->first_wrong));
  }
  if (difference) text += lines_text(difference->lines);
  return cells.empty() ? text : text + lines_text(difference_lines(&*test.start, nullptr, nullptr, cells[0]));
}

std::string verdict_text(const Verdict& verdict) {
  constexpr std::size_t kWidth = 100;
  constexpr std::size_t kMostPrintedLines = 20;
  const std::string cautions = lines_text(cautions_about(verdict));
  if (!verdict.smallest) return fmt::format("All {} cases pass.\n{}", verdict.suite.size(), cautions);
  const auto& [test, outcome, failures, runs] = *verdict.smallest;
  std::string text = fmt::format("FAILED: {} of {} cases pass.\nThe first that fails is {}.\n{}",
                                 count_kind(verdict, Outcome::Kind::kPassed), verdict.suite.size(),
                                 title_of(verdict, verdict.first_failure()), cautions);
  text += fmt::format("\nThe smallest failing case is {} {}:\n{}.\n",
                      counted(test.start->summary().population, "cell"), setting_of(test),
                      printable(outcome.reason));
  if (const std::string picture = picture_of(test, outcome.difference); !picture.empty())
    text += "\n" + picture;
  if (!verdict.diagnosis.empty()) text += "\nDiagnosis:\n";
  for (const std::string& finding : verdict.diagnosis)
    text += lines_text(wrap("- " + finding, kWidth, "  "), "  ");
  const std::vector<std::string_view> printed = words(outcome.printed, "\r\n");
  if (!printed.empty())
    text += printed.size() > kMostPrintedLines ? "\nThe last that it printed:\n" : "\nIt printed:\n";
  text += lines_text(std::span(printed).last(std::min(printed.size(), kMostPrintedLines)), "  | ");
  return text + fmt::format("\nThe case is kept in {}. To repeat it:\n  {}\n",
                            printable(verdict.folder.string()), printable(repeating_command(verdict, test)));
}

std::string failure_json(const Verdict& verdict, const FailingCase& failing) {
  const auto& [test, outcome, failures, runs] = failing;
  std::string text;
  Record record(RowFormat::kJson, text);
  record.text("kind", outcome.kind_name());
  record.number("width", test.size().width);
  record.number("height", test.size().height);
  record.number("generations", test.generations);
  record.number("population", test.start->summary().population);
  record.text("start", (verdict.folder / verdict.request.file_name("start")).string());
  record.literal("diagnosis", "[" + join(verdict.diagnosis, ",", json_string) + "]");
  record.text("reason", outcome.reason);
  record.number("runs", runs);
  record.number("failures", failures);
  record.text("command", repeating_command(verdict, test));
  record.literal("printed", json_string(outcome.printed));
  return text + "}";
}

// The first failure carries the whole verdict.
std::string verdict_junit(const Verdict& verdict) {
  std::string xml = fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}">)",
      xml_text(join(verdict.request.program, " ", shell_word)), verdict.suite.size(),
      std::ranges::count_if(verdict.outcomes, &Outcome::failed), count_kind(verdict, Outcome::Kind::kNotRun));
  for (std::size_t i = 0; i < verdict.suite.size(); ++i) {
    const Outcome& outcome = verdict.outcomes[i];
    std::string body = outcome.kind == Outcome::Kind::kNotRun ? "<skipped/>" : "";
    if (outcome.failed()) {
      const std::string text = i == verdict.first_failure() ? verdict_text(verdict) : outcome.printed;
      body = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", outcome.kind_name(),
                         xml_text(outcome.reason), join(split(text, "\n"), "\n", xml_text));
    }
    xml += "\n  " + fmt::format(R"(<testcase classname="tilelife" name="{}" time="{:.3f}">{}</testcase>)",
                                xml_text(title_of(verdict, i)), outcome.seconds, body);
  }
  return xml + "\n</testsuite>\n";
}

}  // namespace

std::string Verdict::told_as(std::string_view format) const {
  if (format != "json") return format == "junit" ? verdict_junit(*this) : verdict_text(*this);
  return fmt::format(R"({{"cases":{},"passed":{},"skipped":{},"cautions":[{}],"failure":{}}})", suite.size(),
                     count_kind(*this, Outcome::Kind::kPassed), count_kind(*this, Outcome::Kind::kNotRun),
                     join(cautions_about(*this), ",", json_string),
                     smallest ? failure_json(*this, *smallest) : "null") +
         "\n";
}

}  // namespace tilelife::driver
