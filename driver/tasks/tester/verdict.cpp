#include "driver/tasks/tester/verdict.hpp"

#include <fmt/format.h>

#include "driver/support/record.hpp"
#include "driver/support/text.hpp"
#include "driver/views/pictures/difference_picture.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kVerdictWidth = 100;

long count_kind(const Verdict& verdict, Outcome::Kind kind) {
  return std::ranges::count(verdict.outcomes, kind, &Outcome::kind);
}

std::string setting_of(const TestCase& test) {
  const tiles::Topology& grid = test.start->rule().topology();
  return fmt::format("{}, for {}",
                     !grid.is_board ? "on the plane"
                                    : fmt::format("on a {} of {}x{}", grid.wraps ? "torus" : "walled board",
                                                  grid.width, grid.height),
                     counted(test.generations, "generation"));
}

std::string title_of(const Verdict& verdict, std::size_t index) {
  return fmt::format("{}: {}, {}", index + 1, verdict.suite[index].name, setting_of(verdict.suite[index]));
}

std::string repeating_command(const Verdict& verdict, const TestCase& test) {
  const std::string start = verdict.kept_file("start");
  const auto as_argument = [](const std::string& path) { return path.starts_with('-') ? "./" + path : path; };
  return join(
             verdict.request.arguments_for(test, as_argument(start), as_argument(verdict.kept_file("again"))),
             " ", shell_word) +
         (verdict.request.mentions("{in}") ? "" : " < " + shell_path(start));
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

std::vector<std::string> picture_of(const FailingCase& failing) {
  const TestCase& test = failing.test;
  const std::optional<Difference>& difference = failing.outcome.difference;
  const CellList cells = list_cells(*test.start);
  std::vector<std::string> lines;
  if (!cells.empty() && cells.size() <= 12)
    lines = {"The live cells, as x y: " +
             join(cells, ", ", [](Point cell) { return fmt::format("{} {}", cell.x, cell.y); })};
  if (difference && !difference->cells)
    lines.insert(lines.end(), difference->lines.begin(), difference->lines.end());
  std::vector<std::string> panels;
  if (difference && difference->cells) {
    panels = difference_lines(&*test.start, &*test.right_result(), &*difference->cells->theirs,
                              difference->cells->first_wrong);
  } else if (!cells.empty()) {
    panels = difference_lines(&*test.start, nullptr, nullptr, cells[0]);
  }
  lines.insert(lines.end(), panels.begin(), panels.end());
  return lines;
}

std::vector<std::string> failure_lines(const Verdict& verdict, const FailingCase& failing) {
  std::vector<std::string> lines = {
      fmt::format("The smallest failing case is {} {}:",
                  counted(failing.test.start->summary().population, "cell"), setting_of(failing.test)),
      failing.outcome.reason + "."};
  const std::vector<std::string> picture = picture_of(failing);
  if (!picture.empty()) lines.emplace_back();
  lines.insert(lines.end(), picture.begin(), picture.end());
  if (!verdict.diagnosis.empty()) lines.insert(lines.end(), {"", "Diagnosis:"});
  for (const std::string& finding : verdict.diagnosis) {
    for (const std::string& line : wrap("- " + finding, kVerdictWidth, "  ")) lines.push_back("  " + line);
  }
  constexpr std::size_t kMostPrintedLines = 20;
  const std::vector<std::string_view> printed = words(failing.outcome.printed, "\r\n");
  if (!printed.empty())
    lines.insert(lines.end(),
                 {"", printed.size() > kMostPrintedLines ? "The last that it printed:" : "It printed:"});
  for (const std::string_view line : std::span(printed).last(std::min(printed.size(), kMostPrintedLines)))
    lines.push_back("  | " + std::string(line));
  lines.insert(lines.end(),
               {"", fmt::format("The case is kept in {}. To repeat it:", verdict.folder.string()),
                "  " + repeating_command(verdict, failing.test)});
  return lines;
}

}  // namespace

std::string Verdict::kept_file(std::string_view stem) const {
  return folder / fmt::format("{}.{}", stem, request.suffix);
}

std::string Verdict::text() const {
  std::vector<std::string> lines = {fmt::format("All {} cases pass.", suite.size())};
  if (smallest) {
    lines = {
        fmt::format("FAILED: {} of {} cases pass.", count_kind(*this, Outcome::Kind::kPassed), suite.size()),
        "The first that fails is " +
            title_of(*this, std::ranges::find_if(outcomes, &Outcome::failed) - outcomes.begin()) + "."};
  }
  std::ranges::copy(cautions_about(*this), std::back_inserter(lines));
  if (smallest)
    lines.emplace_back(), std::ranges::copy(failure_lines(*this, *smallest), std::back_inserter(lines));
  return join(lines, "\n", printable) + "\n";
}

std::string Verdict::json() const {
  std::string failure = "null";
  if (smallest) {
    const auto& [test, outcome, failures, runs] = *smallest;
    Record record(RowFormat::kJson, failure = "");
    record.text("kind", outcome.kind_name());
    record.number("width", test.size().width);
    record.number("height", test.size().height);
    record.number("generations", test.generations);
    record.number("population", test.start->summary().population);
    record.text("start", kept_file("start"));
    record.literal("diagnosis", "[" + join(diagnosis, ",", json_string) + "]");
    record.text("reason", outcome.reason);
    record.number("runs", runs);
    record.number("failures", failures);
    record.text("command", repeating_command(*this, test));
    record.literal("printed", json_string(outcome.printed));
    failure += "}";
  }
  std::string text;
  Record record(RowFormat::kJson, text);
  record.number("cases", suite.size());
  record.number("passed", count_kind(*this, Outcome::Kind::kPassed));
  record.number("skipped", count_kind(*this, Outcome::Kind::kNotRun));
  record.literal("cautions", "[" + join(cautions_about(*this), ",", json_string) + "]");
  record.literal("failure", failure);
  record.end();
  return text;
}

// The first failure carries the whole verdict.
std::string Verdict::junit() const {
  const auto lines_of = [](const std::string& text) { return join(split(text, "\n"), "\n", xml_text); };
  std::string cases;
  bool has_told_all = false;
  for (std::size_t i = 0; i < suite.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    std::string body = outcome.kind == Outcome::Kind::kNotRun ? "<skipped/>" : "";
    if (outcome.failed()) {
      body = fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", outcome.kind_name(),
                         xml_text(outcome.reason),
                         lines_of(std::exchange(has_told_all, true) ? outcome.printed : text()));
    }
    cases += fmt::format(R"(  <testcase classname="tilelife" name="{}" time="{:.3f}">{}</testcase>)"
                         "\n",
                         xml_text(title_of(*this, i)), outcome.seconds, body);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}">
{}</testsuite>
)",
                     xml_text(join(request.program, " ", shell_word)), suite.size(),
                     std::ranges::count_if(outcomes, &Outcome::failed),
                     count_kind(*this, Outcome::Kind::kNotRun), cases);
}

}  // namespace tilelife::driver
