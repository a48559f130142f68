// The formats of standard output, and of --rows.
#include <fmt/format.h>

#include "driver/tasks/run/run_plan.hpp"

namespace tilelife::driver {
namespace {

Report page_report(const RunPlan& plan) {
  PageOptions options = plan.request.pages;
  options.window = plan.job.window;
  if (const auto terminal = terminal_size())
    options.size = {std::max<Coord>(terminal->width, 20), std::max<Coord>(terminal->height, 8)};
  options.size = plan.job.page.value_or(options.size);
  const auto printer = std::make_shared<PagePrinter>(options, *plan.output);
  return {[printer](const Frame& frame) { printer->print(*frame.pattern, frame.digest, frame.earlier); },
          [printer] { printer->finish(); }};
}

Report row_report(RowFormat format, const RunPlan& plan) {
  const auto show = [format, &plan, row = std::string()](const Frame& frame) mutable {
    row.clear();
    Record record(format, row);
    add_figure_fields(frame, record);
    record.end();
    plan.output->write(row);
  };
  return {.show = show, .needs_cells = false, .may_take_long = !plan.has_row_file};
}

// The comments are written once; the name goes with every frame.
Report pattern_report(PatternFormat format, RunPlan& plan) {
  return {[format, &plan, info = plan.info, is_first = true](const Frame& frame) mutable {
    const CellSource& pattern = *frame.pattern;
    const std::optional<Box>& window = plan.job.window;
    const bool is_board = pattern.rule().topology().is_board;
    Output& output = *plan.output;
    // A matrix has no heading to part it from the one before, and single rows with one blank line between
    // would be one board, spaced out.
    if (!std::exchange(is_first, false) && format.write == nullptr)
      output.write(array_box(pattern, window).height() == 1 ? "\n\n" : "\n");
    if (frame.digest) info.comments.push_back(fmt::format("digest {:016x}", *frame.digest));
    if (window && !is_board && format.write == write_plaintext) {
      write_plaintext_array(pattern, info, window, output);
    } else if (window && !is_board && format.write == write_life_106) {
      const auto part = part_of(pattern, *window);
      part->set_rule(pattern.rule());
      part->set_generation(pattern.generation());
      write_life_106(*part, info, output);
    } else {
      format.write_to(pattern, info, window, output);
    }
    format.tell_caveats(pattern, info, "-", plan.console);
    info.comments.clear();
  }};
}

}  // namespace

void add_printed_report(RunPlan& plan) {
  const std::string& format = plan.request.format;
  const std::string path = plan.request.rows.value_or("-");
  plan.has_row_file = is_plain_file(path);
  const std::string options = "-f " + format + (plan.job.every ? " -e " + plan.job.every->text() : "") +
                              (plan.request.shows_digest ? " --digest" : "");
  FilePrefix& kept = plan.checkpoint ? plan.checkpoint->claim_rows(plan.has_row_file ? path : "", options)
                                     : plan.rows_written;
  plan.output = plan.has_row_file ? continue_file(path, kept) : create_file(path);
  if (format == "none") return;
  if (format == "csv" && kept.bytes == 0) plan.output->write_line(figure_columns(plan.request.shows_digest));
  plan.reports.push_back(format == "pages"  ? page_report(plan)
                         : format == "csv"  ? row_report(RowFormat::kCsv, plan)
                         : format == "json" ? row_report(RowFormat::kJson, plan)
                                            : pattern_report(parse_format(format), plan));
  plan.reports.back().schedule = plan.schedule;
}

}  // namespace tilelife::driver
